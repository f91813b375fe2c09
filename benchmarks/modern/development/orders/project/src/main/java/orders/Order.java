package orders;

public record Order(String id, Status status, int cents) {
    public enum Status { PLACED, PAID, PACKED, SHIPPED, DELIVERED, CANCELLED }

    public Order advance() {
        Status next = switch (status) {
            case PLACED -> Status.PAID;
            case PAID -> Status.PACKED;
            case PACKED -> Status.SHIPPED;
            case SHIPPED -> Status.DELIVERED;
            case DELIVERED, CANCELLED -> throw new IllegalStateException("Order " + id + " is closed");
        };
        return new Order(id, next, cents);
    }

    public boolean canCancel() {
        return status.compareTo(Status.SHIPPED) < 0;
    }

    public int refundOnCancel() {
        return switch (status) {
            case PAID -> cents;
            default -> 0;
        };
    }
}
