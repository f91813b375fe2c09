package clinic;

import clinic.billing.Billing;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Desk {
    private final Billing billing;

    Desk(Billing billing) {
        this.billing = billing;
    }

    @GetMapping("/visits/{id}/charge")
    int charge(@PathVariable long id) {
        return billing.charge(id);
    }
}
