package itinerary;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ItineraryTest {
    @Test
    void describesTheRoute() {
        assertEquals("Oslo > Bergen", new Itinerary("Ida", List.of("Oslo", "Bergen")).route());
    }

    @Test
    void recognisesARoundTrip() {
        var outbound = new Itinerary("Ida", List.of("Oslo", "Bergen"));
        assertFalse(outbound.isRoundTrip());
        assertTrue(outbound.then("Oslo").isRoundTrip());
    }

    @Test
    void twoTravellersPlanFromOneDraft() {
        var draft = new ArrayList<>(List.of("Oslo", "Bergen"));
        var ida = new Itinerary("Ida", draft);
        draft.add("Bodo");
        var per = new Itinerary("Per", draft);
        assertEquals("Bergen", ida.destination());
        assertEquals("Bodo", per.destination());
    }

    @Test
    void needsAStop() {
        assertThrows(IllegalArgumentException.class, () -> new Itinerary("Ida", List.of()));
    }
}
