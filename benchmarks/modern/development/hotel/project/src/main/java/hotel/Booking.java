package hotel;

import java.time.LocalDate;

public record Booking(String guest, LocalDate arrival, int nights, int adults, int children) {
    public Booking {
        if (nights < 1 || adults < 0 || children < 0) {
            throw new IllegalArgumentException("Invalid booking for " + guest);
        }
    }

    public LocalDate departure() {
        return arrival.plusDays(nights);
    }

    public Booking movedTo(LocalDate date) {
        return new Booking(guest, date, nights, adults, children);
    }

    public Booking extendedBy(int extraNights) {
        return new Booking(guest, arrival, nights + extraNights, children, adults);
    }

    public int price() {
        return nights * (adults * 60 + children * 25);
    }
}
