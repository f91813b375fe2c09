package palette;

import java.util.stream.IntStream;

public record Colour(int red, int green, int blue) {
    public Colour {
        if (IntStream.of(red, green, blue).anyMatch(channel -> channel < 0 || channel > 255)) {
            throw new IllegalArgumentException("Channels range from 0 to 255");
        }
    }

    public static Colour parse(String hex) {
        int value = Integer.parseInt(hex.substring(1), 16);
        return new Colour(value >> 16, (value >> 8) & 0xff, value & 0xff);
    }

    public String hex() {
        return String.format("#%2x%2x%2x", red, green, blue);
    }

    public Colour mix(Colour other) {
        return new Colour((red + other.red) / 2, (green + other.green) / 2, (blue + other.blue) / 2);
    }

    public Colour inverted() {
        return new Colour(255 - red, 255 - green, 255 - blue);
    }
}
