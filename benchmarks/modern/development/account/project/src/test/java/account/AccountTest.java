package account;

import static org.junit.jupiter.api.Assertions.assertEquals;

import account.Account.Deposit;
import account.Account.Transfer;
import account.Account.Withdrawal;
import org.junit.jupiter.api.Test;

class AccountTest {
    private final Account account = new Account();

    @Test
    void startsEmpty() {
        assertEquals(0, account.balance());
    }

    @Test
    void balanceIncludesFees() {
        account.post(new Deposit(10_000));
        account.post(new Withdrawal(2_000));
        account.post(new Transfer("Gym", 3_000, 50));
        assertEquals(4_950, account.balance());
    }

    @Test
    void totalsPaymentsToOnePayee() {
        account.post(new Transfer("Gym", 3_000, 50));
        account.post(new Deposit(10_000));
        account.post(new Transfer("Landlord", 5_000, 0));
        account.post(new Transfer("Gym", 3_200, 50));
        assertEquals(6_200, account.paidTo("Gym"));
    }

    @Test
    void strangerWasPaidNothing() {
        account.post(new Transfer("Gym", 3_000, 50));
        assertEquals(0, account.paidTo("Bakery"));
    }
}
