package uploads;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class UploadTest {
    @Test
    void recognisesDocuments() {
        assertEquals("application/pdf", new Upload("report.final.pdf", 900).contentType());
    }

    @Test
    void recognisesCameraPhotos() {
        assertEquals("image/jpeg", new Upload("DSC_0042.JPG", 900).contentType());
    }

    @Test
    void unknownFilesAreBinary() {
        assertEquals("application/octet-stream", new Upload("Makefile", 900).contentType());
    }

    @Test
    void imagesHaveASmallerQuota() {
        assertFalse(new Upload("scan.png", 6_000_000).fitsQuota());
        assertTrue(new Upload("scan.pdf", 6_000_000).fitsQuota());
    }

    @Test
    void renamingKeepsTheExtension() {
        assertEquals("beach.JPG", new Upload("DSC_0042.JPG", 900).renamed("beach").fileName());
    }
}
