package helpdesk;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public class Helpdesk {
    public record Ticket(int number, String customer) {}

    private final List<Ticket> open = new ArrayList<>();
    private int nextNumber = 100;

    public Ticket create(String customer) {
        var ticket = new Ticket(nextNumber++, customer);
        open.add(ticket);
        return ticket;
    }

    public Optional<Ticket> find(String customer) {
        return open.stream().filter(ticket -> ticket.customer().equals(customer)).findFirst();
    }

    public Ticket ticketFor(String customer) {
        return find(customer).orElse(create(customer));
    }

    public boolean close(int number) {
        return open.removeIf(ticket -> ticket.number() == number);
    }

    public int backlog() {
        return open.size();
    }
}
