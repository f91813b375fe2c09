package itinerary;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

public record Itinerary(String traveller, List<String> stops) {
    public Itinerary {
        Objects.requireNonNull(traveller, "traveller");
        if (stops.isEmpty()) {
            throw new IllegalArgumentException("An itinerary needs a stop");
        }
        stops = Collections.unmodifiableList(stops);
    }

    public String destination() {
        return stops.get(stops.size() - 1);
    }

    public boolean isRoundTrip() {
        return stops.size() > 1 && stops.get(0).equals(destination());
    }

    public Itinerary then(String stop) {
        return new Itinerary(traveller, Stream.concat(stops.stream(), Stream.of(stop)).toList());
    }

    public String route() {
        return String.join(" > ", stops);
    }
}
