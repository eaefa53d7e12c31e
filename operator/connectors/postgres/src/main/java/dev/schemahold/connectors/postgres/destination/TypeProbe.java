package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.type.DataType;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tries whether a user's type takes a value. Only the server can run a domain's checks, and asking it takes a round trip. So a type is
 * trusted until a write fails for it, and that write's values are tried one by one when it is repeated.
 */
final class TypeProbe {
    private static final Duration DOUBT = Duration.ofMinutes(1);
    private static final int MOST_REMEMBERED = 10_000;
    private static final int LONGEST_REMEMBERED = 200;

    /** What the server says of a value that is not one of its type. */
    private static final String[] REFUSALS = {
        "23502", "23514", "22P02", "22001", "22003", "22007", "22008", "22000", "22023", "22012"
    };

    private final Server server;
    private final Map<DataType, Doubt> doubted = new ConcurrentHashMap<>();

    TypeProbe(Server server) {
        this.server = server;
    }

    private static final class Doubt {
        private final Map<String, Boolean> verdicts = new ConcurrentHashMap<>();
        private volatile long refusedAt = System.nanoTime();
    }

    boolean takes(DataType type, String value) {
        Doubt doubt = doubted.isEmpty() ? null : doubted.get(type);
        if (doubt == null) {
            return true;
        }
        Boolean taken = doubt.verdicts.get(value);
        if (taken == null) {
            taken = ask(type, value);
            if (value.length() <= LONGEST_REMEMBERED && doubt.verdicts.size() < MOST_REMEMBERED) {
                doubt.verdicts.put(value, taken);
            }
        }
        if (!taken) {
            doubt.refusedAt = System.nanoTime();
        }
        return taken;
    }

    private boolean ask(DataType type, String value) {
        try (Session session = server.session()) {
            session.execute("BEGIN READ ONLY");
            return session.one(
                    "SELECT num_nulls(?::text::" + type.declaration() + ") = 0", row -> row.getBoolean(1), value);
        } catch (Failure failure) {
            if (Errors.is(failure, REFUSALS)) {
                return false;
            }
            // The transaction that asks may be the one that makes the type.
            if (Errors.is(failure, Errors.UNDEFINED_OBJECT, Errors.UNDEFINED_SCHEMA)) {
                return true;
            }
            throw failure;
        }
    }

    /** Hears of a write of these types that failed, and says whether repeating it may now go otherwise. */
    boolean doubts(Failure failure, Collection<DataType> types) {
        boolean news = false;
        if (Errors.is(failure, REFUSALS)) {
            for (DataType type : types) {
                news |= doubted.putIfAbsent(type, new Doubt()) == null;
            }
        }
        return news;
    }

    /** Hears of a write of these types that was committed. */
    void trusts(Collection<DataType> types) {
        types.forEach(type -> doubted.computeIfPresent(
                type, (key, doubt) -> System.nanoTime() - doubt.refusedAt > DOUBT.toNanos() ? null : doubt));
    }
}
