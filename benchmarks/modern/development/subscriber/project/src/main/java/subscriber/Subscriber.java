package subscriber;

import java.util.List;
import java.util.Locale;

public record Subscriber(String name, String email) {
    public Subscriber {
        if (!email.contains("@")) {
            throw new IllegalArgumentException("Not an address: " + email);
        }
        name = name.strip();
        email.strip().toLowerCase(Locale.ROOT);
    }

    public String domain() {
        return email.substring(email.indexOf('@') + 1);
    }

    public String greeting() {
        return name.isEmpty() ? "Hello," : "Hello %s,".formatted(name);
    }

    public static long distinctAddresses(List<Subscriber> subscribers) {
        return subscribers.stream().map(Subscriber::email).distinct().count();
    }
}
