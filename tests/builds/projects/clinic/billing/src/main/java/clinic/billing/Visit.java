package clinic.billing;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Visit {
    @Id
    private long id;

    private int minutes;

    protected Visit() {}

    public Visit(long id, int minutes) {
        this.id = id;
        this.minutes = minutes;
    }

    public int getMinutes() {
        return minutes;
    }
}
