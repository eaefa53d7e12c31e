package dev.schemahold.connectors.postgres.wal;

import dev.schemahold.connectors.jdbc.Pause;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.time.Duration;
import java.util.List;

/** The standbys in {@code synchronized_standby_slots}. A failover slot sends only what they have, and a snapshot must do the same. */
public final class SynchronizedStandbys {
    /** The first version with failover slots. */
    public static final int SINCE = 17;

    /** An expression for the names of their slots. */
    public static final String SLOTS = """
            array_remove(regexp_split_to_array(
                lower(translate(current_setting('synchronized_standby_slots', true), '"', '')), '[\\s,]+'), '')
            """;

    private static final String BEHIND = "SELECT name FROM unnest(" + SLOTS + ") name WHERE NOT EXISTS"
            + " (SELECT FROM pg_replication_slots WHERE slot_name = name AND restart_lsn >= ?::pg_lsn) ORDER BY 1";

    /** A standby is sent only what is flushed, and an idle server is in no hurry. This takes no transaction id. */
    private static final String FLUSH = """
            SELECT pg_logical_emit_message(false, 'schemahold', ''::text, true) WHERE pg_current_wal_flush_lsn() < ?::pg_lsn
            """;

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private SynchronizedStandbys() {}

    /** Returns once they all have the primary's log up to there. */
    static void await(Session primary, WalPoint point) {
        String place = point.place().asString();
        if (primary.majorVersion() < SINCE || behind(primary, place).isEmpty()) {
            return;
        }
        primary.query(FLUSH, row -> true, place);
        Pause pause = new Pause(PATIENCE);
        for (List<String> behind = behind(primary, place); !behind.isEmpty(); behind = behind(primary, place)) {
            if (!pause.again()) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT,
                        "The rows that were read have not reached the standby of the slot " + behind.get(0)
                                + ", so a failover could undo them",
                        "They will be read again. If that standby is gone, take its slot out of synchronized_standby_slots");
            }
        }
    }

    private static List<String> behind(Session primary, String place) {
        return primary.query(Session.repeated(BEHIND), row -> row.getString(1), place);
    }
}
