package clinic;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.ActiveProfiles;
import org.springframework.test.web.servlet.MockMvc;

@SpringBootTest
@AutoConfigureMockMvc
@ActiveProfiles("demo")
class DeskTest {
    @Autowired
    MockMvc desk;

    @Test
    void aQuarterOfAnHourIsFree() throws Exception {
        desk.perform(get("/visits/1/charge")).andExpect(content().string("0"));
    }

    @Test
    void aLongerVisitIsCharged() throws Exception {
        desk.perform(get("/visits/2/charge")).andExpect(content().string("32"));
    }
}
