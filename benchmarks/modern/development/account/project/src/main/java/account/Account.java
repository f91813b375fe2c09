package account;

import java.util.ArrayList;
import java.util.List;

public class Account {
    public sealed interface Entry {}

    public record Deposit(long cents) implements Entry {}

    public record Withdrawal(long cents) implements Entry {}

    public record Transfer(String payee, long cents, long fee) implements Entry {}

    private final List<Entry> entries = new ArrayList<>();

    public void post(Entry entry) {
        entries.add(entry);
    }

    public long balance() {
        return entries.stream().mapToLong(Account::effect).sum();
    }

    public long paidTo(String payee) {
        long total = 0;
        for (Entry entry : entries) {
            if (!(entry instanceof Transfer transfer) || !transfer.payee().equals(payee)) {
                break;
            }
            total += transfer.cents();
        }
        return total;
    }

    private static long effect(Entry entry) {
        if (entry instanceof Deposit deposit) {
            return deposit.cents();
        } else if (entry instanceof Withdrawal withdrawal) {
            return -withdrawal.cents();
        } else if (entry instanceof Transfer transfer) {
            return -(transfer.cents() + transfer.fee());
        }
        throw new IllegalArgumentException("Unknown entry: " + entry);
    }
}
