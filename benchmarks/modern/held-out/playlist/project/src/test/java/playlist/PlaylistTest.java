package playlist;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import playlist.Playlist.Track;

class PlaylistTest {
    private final Playlist playlist = new Playlist();

    @BeforeEach
    void fill() {
        playlist.add(new Track("Harbour", "Mira", 200));
        playlist.add(new Track("Static", "The Owls", 160));
    }

    @Test
    void addsUpTheLength() {
        assertEquals(Duration.ofMinutes(6), playlist.length());
    }

    @Test
    void dropsAnArtist() {
        playlist.dropArtist("mira");
        assertEquals(List.of("Static"), playlist.titles());
    }

    @Test
    void keepsOrderThroughEdits() {
        playlist.dropArtist("The Owls");
        playlist.add(new Track("Embers", "Juno", 180));
        assertEquals(List.of("Harbour", "Embers"), playlist.titles());
    }
}
