package flights;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

public class Flights {
    public record Offer(String code, int fare, int bagFee, int minutes, int stops) {
        public int total() {
            return fare + bagFee;
        }
    }

    private final List<Offer> offers;

    public Flights(List<Offer> offers) {
        this.offers = List.copyOf(offers);
    }

    public Optional<Offer> fastest() {
        return offers.stream().min(Comparator.comparingInt(Offer::minutes));
    }

    public Optional<Offer> cheapest() {
        return offers.stream().min(Comparator.comparingInt(Offer::fare).thenComparingInt(Offer::minutes));
    }

    public List<Offer> direct() {
        return offers.stream().filter(offer -> offer.stops() == 0).toList();
    }

    public List<Offer> within(int budget) {
        return offers.stream().filter(offer -> offer.total() <= budget).toList();
    }
}
