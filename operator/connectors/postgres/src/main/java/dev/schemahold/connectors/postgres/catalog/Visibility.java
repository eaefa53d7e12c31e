package dev.schemahold.connectors.postgres.catalog;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.postgres.session.Session;
import java.util.Arrays;
import java.util.Set;

/** Which transactions a snapshot sees. Transaction ids have all their 64 bits. */
public record Visibility(long horizon, Set<Long> running) {
    /** The session's snapshot, as the text that {@link #parse} reads. */
    public static String mark(Session session) {
        return session.one("SELECT pg_current_snapshot()::text", row -> row.getString(1));
    }

    public static Visibility parse(String snapshot) {
        String[] parts = snapshot.split(":", -1);
        return new Visibility(
                Long.parseLong(parts[1]),
                Arrays.stream(parts[2].split(",", -1))
                        .filter(id -> !id.isEmpty())
                        .map(Long::valueOf)
                        .collect(toSet()));
    }

    /** The full id that ends in these 32 bits and is nearest to a known one. */
    public static long widen(int transaction, long near) {
        int distance = transaction - (int) near;
        return near + distance;
    }

    /** Whether it sees a transaction that is known to have committed. */
    public boolean sees(long transaction) {
        return transaction < horizon && !running.contains(transaction);
    }
}
