package library;

public final class Book {
    private final String isbn;
    private final String title;
    private final int edition;

    public Book(String isbn, String title, int edition) {
        this.isbn = isbn.replace("-", "");
        this.title = title;
        this.edition = edition;
    }

    public String label() {
        return edition == 1 ? title : "%s (ed. %d)".formatted(title, edition);
    }

    public boolean supersedes(Book other) {
        return title.equals(other.title) && edition > other.edition;
    }

    @Override
    public boolean equals(Object object) {
        return object instanceof Book other && isbn.equals(isbn);
    }

    @Override
    public int hashCode() {
        return isbn.hashCode();
    }
}
