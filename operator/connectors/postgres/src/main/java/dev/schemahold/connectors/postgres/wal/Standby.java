package dev.schemahold.connectors.postgres.wal;

import dev.schemahold.connectors.jdbc.Pause;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.time.Duration;
import org.postgresql.replication.LogSequenceNumber;

/** How far a standby has followed its primary. */
public final class Standby {
    /** Why a server that is one cannot do what the primary must. */
    public static final Problem NO_PRIMARY = new Problem(
            Reason.SERVER_NOT_PREPARED,
            "The server is a standby, and cdc needs the primary too",
            "Name it in the URL, alone or beside its standbys");

    /** One that is still on an earlier timeline may be ahead, with transactions that a failover has undone. */
    private static final String REPLAYED = """
            SELECT coalesce(pg_is_in_recovery() AND pg_last_wal_replay_lsn() >= ?::pg_lsn
                            AND greatest(c.timeline_id, r.min_recovery_end_timeline) = ?::integer, false)
            FROM pg_control_checkpoint() c, pg_control_recovery() r
            """;

    private Standby() {}

    /** Waits until it shows all that the primary did at that point, and says whether it does. */
    public static boolean reaches(Session standby, WalPoint point, Duration patience) {
        Pause pause = new Pause(patience);
        do {
            if (standby.one(REPLAYED, row -> row.getBoolean(1), point.place().asString(), point.timeline())) {
                return true;
            }
        } while (pause.again());
        return false;
    }

    /** No query that it has answered so far saw anything past this. */
    static LogSequenceNumber received(Session standby) {
        return standby.one(
                "SELECT greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn())",
                row -> LogSequenceNumber.valueOf(row.getString(1)));
    }
}
