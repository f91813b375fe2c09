package playlist;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

public class Playlist {
    public record Track(String title, String artist, int seconds) {}

    private List<Track> tracks = new ArrayList<>();

    public void add(Track track) {
        tracks.add(track);
    }

    public void dropArtist(String artist) {
        tracks = tracks.stream()
                .filter(track -> !track.artist().equalsIgnoreCase(artist))
                .toList();
    }

    public List<String> titles() {
        return tracks.stream().map(Track::title).toList();
    }

    public Duration length() {
        return Duration.ofSeconds(tracks.stream().mapToLong(Track::seconds).sum());
    }
}
