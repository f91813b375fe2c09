package clinic.billing;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Billing {
    private final Visits visits;
    private final int rate;
    private int goodwill;

    Billing(Visits visits, @Value("${clinic.hourly-rate}") int hourlyRate) {
        this.visits = visits;
        this.rate = hourlyRate / 60;
    }

    @Transactional
    public int charge(long id) {
        int minutes = visits.findById(id).orElseThrow().getMinutes();
        if (minutes < 15) {
            return 0;
        }
        return minutes * rate - goodwill;
    }
}
