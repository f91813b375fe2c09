package helpdesk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import helpdesk.Helpdesk.Ticket;
import org.junit.jupiter.api.Test;

class HelpdeskTest {
    private final Helpdesk desk = new Helpdesk();

    @Test
    void numbersTicketsInOrder() {
        assertEquals(100, desk.create("ana").number());
        assertEquals(101, desk.create("ben").number());
    }

    @Test
    void newCustomerGetsATicket() {
        assertEquals(new Ticket(100, "ana"), desk.ticketFor("ana"));
        assertEquals(1, desk.backlog());
    }

    @Test
    void returningCustomerKeepsTheTicket() {
        var first = desk.create("ana");
        assertEquals(first, desk.ticketFor("ana"));
        assertEquals(1, desk.backlog());
    }

    @Test
    void closedTicketIsGone() {
        assertTrue(desk.close(desk.create("ana").number()));
        assertTrue(desk.find("ana").isEmpty());
    }
}
