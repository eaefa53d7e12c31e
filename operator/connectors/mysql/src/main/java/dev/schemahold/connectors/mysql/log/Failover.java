package dev.schemahold.connectors.mysql.log;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.mysql.binlog.Dump;
import dev.schemahold.connectors.mysql.binlog.Event;
import dev.schemahold.connectors.mysql.binlog.Gtid;
import dev.schemahold.connectors.mysql.catalog.Executed;
import dev.schemahold.connectors.mysql.catalog.Gtids;
import dev.schemahold.connectors.mysql.catalog.LogEnd;
import dev.schemahold.connectors.mysql.catalog.Place;
import dev.schemahold.connectors.mysql.session.MySqlSession;
import dev.schemahold.core.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a position in the log of another server than the one that it was taken on. */
final class Failover {
    private static final long FIRST_EVENT = 4;

    private Failover() {}

    /**
     * The place before which that log has all that was delivered and nothing else. Anything that it has in between, such
     * as a replica's own write, could not be applied in its order any more, so there is then no such place.
     */
    static Resume find(Resume saved, MySqlSession session, List<Place> files, Function<Place, Dump> dumps) {
        if (saved.gtids().isEmpty()) {
            throw Losses.log("the source is another server now, and the earlier one gave no GTIDs to go on from");
        }
        Gtids delivered = Gtids.parse(saved.gtids());
        for (int i = files.size() - 1; i >= 0; i--) {
            Gtids before = Executed.before(session, files.get(i).file());
            if (delivered.containsAll(before.proof())) {
                Place end = LogEnd.now(session);
                Place start = new Place(files.get(i).file(), FIRST_EVENT);
                Trail trail = new Trail(
                        new Resume(session.server(), start, 0, before.text(), Map.of()),
                        file -> Optional.of(before),
                        file -> Optional.empty());
                Gtid next;
                try (Dump dump = dumps.apply(start)) {
                    next = passDelivered(dump, trail, delivered, end);
                }
                Resume found = trail.resume(Map.of());
                Gtids had = Gtids.parse(found.gtids() + "," + seeded(session, delivered, next));
                if (!had.containsAll(delivered.proof())) {
                    throw Losses.log("the source is another server now, and at "
                            + found.place().text() + " its log parts from what was delivered");
                }
                return new Resume(
                        found.server(), found.place(), found.born(), saved.gtids(), saved.prepared(), found.last());
            }
        }
        throw purged();
    }

    /** Fails if no file of that log begins within what was delivered. With no GTIDs, nothing can be said. */
    static void requireUnpurged(Resume saved, MySqlSession session, List<Place> files) {
        if (!saved.gtids().isEmpty()
                && !Gtids.parse(saved.gtids())
                        .containsAll(
                                Executed.before(session, files.get(0).file()).proof())) {
            throw purged();
        }
    }

    private static Failure purged() {
        return Losses.log("the source is another server now, which has purged transactions that were not delivered");
    }

    /**
     * MariaDB's log does not say what a replica was seeded with. It was seeded with what was delivered if it has replicated
     * nothing more, or if its log goes on with the very next number.
     */
    private static String seeded(MySqlSession session, Gtids delivered, @Nullable Gtid next) {
        if (next != null) {
            return delivered.justBefore(next.origin(), next.number());
        }
        Gtids replicated = Executed.replicated(session);
        return delivered.containsAll(replicated) ? replicated.text() : "";
    }

    /** Gives the first transaction that was not delivered, if the log has one with an id. */
    private static @Nullable Gtid passDelivered(Dump dump, Trail trail, Gtids delivered, Place end) {
        while (trail.place().isBefore(end) || !trail.isInAFile()) {
            Event event = dump.next();
            if (event.type() == Event.Type.GTID || event.type() == Event.Type.MARIADB_GTID) {
                Gtid gtid = Gtid.of(event);
                if (gtid == null || !delivered.containsAll(Gtids.parse(gtid.text()))) {
                    return gtid;
                }
            }
            trail.pass(event);
        }
        return null;
    }
}
