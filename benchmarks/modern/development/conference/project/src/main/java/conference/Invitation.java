package conference;

public record Invitation(String attendee, String event, String room, boolean speaker) {
    public String badge() {
        return speaker ? attendee + " (speaker)" : attendee;
    }

    public int minutesEarly() {
        return speaker ? 45 : 15;
    }

    public String body() {
        return """
                Hello %s,
                welcome to %s.
                """ + arrivalNote() + """
                We meet in room %s.
                """.formatted(attendee, event, room);
    }

    private String arrivalNote() {
        return "Please arrive %d minutes early.\n".formatted(minutesEarly());
    }

    public Invitation movedTo(String newRoom) {
        return new Invitation(attendee, event, newRoom, speaker);
    }
}
