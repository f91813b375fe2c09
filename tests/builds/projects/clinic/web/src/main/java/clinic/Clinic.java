package clinic;

import clinic.billing.Visit;
import clinic.billing.Visits;
import java.util.List;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;

@SpringBootApplication
public class Clinic {
    @Bean
    @Profile("demo")
    ApplicationRunner demoVisits(Visits visits) {
        return arguments -> visits.saveAll(List.of(new Visit(1, 15), new Visit(2, 16), new Visit(3, 14)));
    }
}
