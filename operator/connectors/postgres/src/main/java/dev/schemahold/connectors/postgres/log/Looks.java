package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.jdbc.Pause;
import dev.schemahold.connectors.postgres.catalog.CatalogTable;
import dev.schemahold.connectors.postgres.catalog.SystemCatalog;
import dev.schemahold.connectors.postgres.catalog.Visibility;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.type.TypeId;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.type.DataType;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the catalog, which runs ahead of the log. A look at every table is followed by a marker in the log, and what it
 * found is known to have happened once the reader passes that marker.
 */
final class Looks {
    private static final Duration VISIBILITY_PATIENCE = Duration.ofSeconds(10);

    private final Server server;
    private final SystemCatalog catalog;

    /** Every reader of the database is sent every marker. */
    private final String prefix = "schemahold-" + UUID.randomUUID();

    private final NavigableMap<Long, Pending> pending = new ConcurrentSkipListMap<>();
    private Map<String, CatalogTable> latest = Map.of();
    private long taken;

    Looks(Server server, SystemCatalog catalog) {
        this.server = server;
        this.catalog = catalog;
    }

    /**
     * The catalog at one moment.
     *
     * @param number greater for a later look
     */
    record Look(long number, Visibility visibility, Map<String, CatalogTable> tables) {}

    /** A look whose marker is on its way, with the token of the check that asked for it, if one did. */
    record Pending(Look look, @Nullable Long token) {}

    /** Looks at one table. A commit reaches the log a moment before others can see it, so this may have to wait. */
    Look after(long transaction, String table) {
        Pause pause = new Pause(VISIBILITY_PATIENCE);
        do {
            Look look = look(List.of(table));
            if (look.visibility().sees(transaction)) {
                return look;
            }
        } while (pause.again());
        throw new Failure(
                Reason.LOCK_TIMEOUT,
                "A transaction in the source's log is not yet visible there, and may be waiting for a synchronous standby",
                "It will be tried again. If this lasts, check the source's standbys");
    }

    /** Whether a table's columns are known to be untouched since it was looked at, up to a transaction. This reads no partition. */
    boolean hasSameColumns(long transaction, CatalogTable table) {
        Map<Integer, Long> was = new HashMap<>();
        table.storage().columns().forEach((id, trace) -> was.put(id, trace.version()));
        Pause pause = new Pause(VISIBILITY_PATIENCE);
        do {
            try (Session session = server.session()) {
                if (Visibility.parse(Visibility.mark(session)).sees(transaction)) {
                    return was.equals(
                            SystemCatalog.columnVersions(session, table.shape().id()));
                }
            }
        } while (pause.again());
        return false;
    }

    /** Those of the types that still exist. */
    Map<TypeId, DataType> types(Collection<TypeId> wanted) {
        try (Session session = server.session()) {
            return catalog.types(session, wanted);
        }
    }

    /** Looks at the tables, and writes the marker. */
    synchronized void mark(Collection<String> tables, @Nullable Long token) {
        Look look = look(tables);
        // A reader that is far behind has many looks ahead of it, so they share what did not change.
        look.tables().replaceAll((id, table) -> {
            CatalogTable known = latest.get(id);
            return table.equals(known) ? known : table;
        });
        latest = look.tables();
        pending.put(look.number(), new Pending(look, token));
        try (Session session = server.session()) {
            session.execute(Publication.BEGIN + "; SELECT pg_logical_emit_message(true, " + Sql.literal(prefix) + ", '"
                    + look.number() + "'::text); COMMIT");
        }
    }

    /** Repeats a check, unless a later one is on its way and will answer it. */
    synchronized void markAgain(Collection<String> tables, long token) {
        if (pending.values().stream().allMatch(look -> look.token() == null)) {
            mark(tables, token);
        }
    }

    /** Whether a marker that no check asked for is on its way. */
    boolean isLookingUnasked() {
        return pending.values().stream().anyMatch(look -> look.token() == null);
    }

    /** The look that a message in the log marks, or null when the message is somebody else's. */
    @Nullable
    Pending passed(ByteBuffer message) {
        Long number = Pgoutput.marker(message, prefix);
        if (number == null) {
            return null;
        }
        pending.headMap(number).clear();
        return pending.remove(number);
    }

    private synchronized Look look(Collection<String> tables) {
        try (Session session = server.session()) {
            SystemCatalog.begin(session);
            Visibility visibility = Visibility.parse(Visibility.mark(session));
            return new Look(++taken, visibility, catalog.read(session, tables));
        }
    }
}
