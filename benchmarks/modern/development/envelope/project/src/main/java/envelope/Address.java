package envelope;

import java.util.Locale;

public record Address(String name, String street, String postcode, String city, String country) {
    private static final String HOME = "Germany";

    public boolean isDomestic() {
        return country.equals(HOME);
    }

    public String oneLine() {
        return "%s, %s, %s %s".formatted(name, street, postcode, city);
    }

    public String label() {
        String lines = """
                %s
                %s
                %s %s
                """.formatted(name, street, postcode, city);
        return isDomestic() ? lines : lines + "\n" + country.toUpperCase(Locale.ROOT);
    }

    public int postage() {
        return isDomestic() ? 85 : 110;
    }
}
