package dev.schemahold.connectors.mysql.catalog;

import java.util.Comparator;

/** A place in a server's binary log. */
public record Place(String file, long offset) implements Comparable<Place> {
    private static final Comparator<Place> ORDER =
            Comparator.comparingLong(Place::number).thenComparingLong(Place::offset);

    public static Place parse(String text) {
        int colon = text.lastIndexOf(':');
        return new Place(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
    }

    private long number() {
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
    }

    public boolean isBefore(Place other) {
        return compareTo(other) < 0;
    }

    @Override
    public int compareTo(Place other) {
        return ORDER.compare(this, other);
    }

    public String text() {
        return file + ":" + offset;
    }
}
