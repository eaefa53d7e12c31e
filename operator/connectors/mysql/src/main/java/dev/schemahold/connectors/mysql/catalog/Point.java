package dev.schemahold.connectors.mysql.catalog;

import java.util.function.Predicate;

/**
 * A point in a source's history: exact on the server where it was taken, and known by its GTIDs on any other. Its text is
 * part of the stored format.
 *
 * @param gtids at the start of a transaction, its own; elsewhere, those that came before. Empty when there are none.
 */
public record Point(String server, String gtids, Place place) {
    public static Point parse(String text) {
        String[] parts = text.split(" ", 3);
        return new Point(parts[0], parts[1], Place.parse(parts[2]));
    }

    /** Tells whether the transaction that starts at a point came before this one. */
    public Predicate<Point> past() {
        Gtids before = Gtids.parse(gtids);
        return start -> start.server.equals(server)
                ? start.place.isBefore(place)
                : !start.gtids.isEmpty() && before.containsAll(Gtids.parse(start.gtids));
    }

    public String text() {
        return server + " " + gtids + " " + place.text();
    }
}
