package pharmacy;

import java.time.LocalDate;

public record Prescription(String patient, String medicine, int tablets, int perDay, LocalDate filled) {
    public int daysOfSupply() {
        return tablets / perDay;
    }

    public LocalDate runsOut() {
        return filled.plusDays(daysOfSupply());
    }

    public boolean needsReminder(LocalDate today) {
        return !today.isBefore(runsOut().minusDays(5));
    }

    public String subject() {
        return "Refill for %s".formatted(medicine);
    }

    public String reminder() {
        return """
                Dear %s,
                your supply of %s runs out on\
                %s. Please order a refill.
                """.formatted(patient, medicine, runsOut());
    }
}
