package orders;

import static org.junit.jupiter.api.Assertions.fail;

import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void excludedByName() {
        fail();
    }
}
