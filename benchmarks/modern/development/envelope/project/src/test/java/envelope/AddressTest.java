package envelope;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class AddressTest {
    private final Address home = new Address("Eva Roth", "Ringweg 4", "50667", "Cologne", "Germany");
    private final Address abroad = new Address("Luc Petit", "8 Rue Haute", "59000", "Lille", "France");

    @Test
    void fitsOnOneLine() {
        assertEquals("Eva Roth, Ringweg 4, 50667 Cologne", home.oneLine());
    }

    @Test
    void domesticLabelHasNoCountry() {
        assertEquals(List.of("Eva Roth", "Ringweg 4", "50667 Cologne"), home.label().lines().toList());
    }

    @Test
    void foreignLabelEndsWithTheCountry() {
        assertEquals(List.of("Luc Petit", "8 Rue Haute", "59000 Lille", "FRANCE"), abroad.label().lines().toList());
    }

    @Test
    void abroadCostsMore() {
        assertEquals(85, home.postage());
        assertEquals(110, abroad.postage());
    }
}
