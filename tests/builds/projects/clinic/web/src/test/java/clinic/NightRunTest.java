package clinic;

import static org.junit.jupiter.api.Assertions.assertEquals;

import clinic.billing.Billing;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.ActiveProfiles;

@SpringBootTest
@AutoConfigureMockMvc
@ActiveProfiles("demo")
class NightRunTest {
    @Test
    void chargesOnAnotherThread(@Autowired Billing billing) {
        assertEquals(0, CompletableFuture.supplyAsync(() -> billing.charge(3)).join());
    }

    @Test
    void hasTheTeamsSettings() {
        assertEquals("Northside EUR", System.getenv("CLINIC_NAME") + " " + System.getProperty("clinic.currency"));
    }
}
