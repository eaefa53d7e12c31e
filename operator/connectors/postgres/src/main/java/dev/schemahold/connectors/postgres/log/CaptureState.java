package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A slot and its publication as they are now, when both can be used.
 *
 * @param start the earliest position that can still be read
 * @param end how far the server's log goes
 */
record CaptureState(Position start, LogSequenceNumber end) {
    /** The reason for an invalidation is a column that older versions lack. */
    private static final String STATE = """
            SELECT c.system_identifier, pg_is_in_recovery() AS standby, s.confirmed_flush_lsn, p.oid AS publication,
                   CASE WHEN NOT pg_is_in_recovery() THEN pg_current_wal_insert_lsn() END AS log_end,
                   CASE WHEN NOT pg_is_in_recovery() THEN left(pg_walfile_name(pg_current_wal_insert_lsn()), 8) END AS timeline,
                   coalesce(to_jsonb(s) ->> 'invalidation_reason', CASE s.wal_status WHEN 'lost' THEN 'wal_removed' END) AS invalid,
                   p.pubinsert AND p.pubupdate AND p.pubdelete AND p.pubtruncate AND p.pubviaroot AND NOT p.puballtables
                       AND to_jsonb(p) ->> 'pubgencols' IS DISTINCT FROM 'n' AS complete
            FROM pg_control_system() c
            LEFT JOIN pg_replication_slots s ON s.slot_name = ? AND s.database = current_database() AND s.plugin = 'pgoutput'
            LEFT JOIN pg_publication p ON p.pubname = ?
            """;

    /** Fails with {@link Reason#LOG_LOST} when either part is gone or spoilt. */
    static CaptureState of(Session session, String name) {
        return session.one(STATE, row -> read(row, name), name, name);
    }

    /** Fails unless everything after the position can be read. The session must be one for replication. */
    void requireContinuity(Position position, Session replication) {
        if (!position.system().equals(start.system())) {
            throw Losses.log("this is another server than the one that was being followed");
        }
        if (position.publication() != start.publication()) {
            throw Losses.log("the publication was dropped and made again");
        }
        if (position.isBefore(start.place())) {
            throw Losses.log("the slot starts at " + start.place().asString() + ", after the last delivered position "
                    + position.place().asString());
        }
        if (sharedUntil(position.timeline(), replication).compareTo(position.place()) < 0) {
            throw Losses.log("the server was restored or promoted, and lacks changes that were already delivered");
        }
    }

    /** How much of a timeline is part of this server's past. */
    private LogSequenceNumber sharedUntil(int timeline, Session replication) {
        if (timeline >= start.timeline()) {
            return timeline == start.timeline() ? end : LogSequenceNumber.INVALID_LSN;
        }
        return replication
                .one("TIMELINE_HISTORY " + start.timeline(), row -> row.getString(2))
                .lines()
                .map(line -> line.split("\t", -1))
                .filter(fields -> fields[0].equals(Integer.toString(timeline)))
                .map(fields -> LogSequenceNumber.valueOf(fields[1]))
                .findFirst()
                .orElse(LogSequenceNumber.INVALID_LSN);
    }

    private static CaptureState read(ResultSet row, String name) throws SQLException {
        if (row.getBoolean("standby")) {
            throw new Failure(Preflight.STANDBY);
        }
        String invalid = row.getString("invalid");
        if (invalid != null) {
            throw Losses.log("the server invalidated the replication slot " + name + " " + invalidation(invalid));
        }
        String confirmed = row.getString("confirmed_flush_lsn");
        if (confirmed == null) {
            throw Losses.log("the replication slot " + name + " does not exist");
        }
        if (!row.getBoolean("complete")) {
            throw Losses.log("the publication " + name
                    + (row.getString("publication") == null ? " does not exist" : " was altered to leave changes out"));
        }
        return new CaptureState(
                new Position(
                        row.getString("system_identifier"),
                        Integer.parseInt(row.getString("timeline"), 16),
                        row.getLong("publication"),
                        Position.Transaction.noneBefore(LogSequenceNumber.valueOf(confirmed)),
                        LogSequenceNumber.valueOf(confirmed)),
                LogSequenceNumber.valueOf(row.getString("log_end")));
    }

    private static String invalidation(String reason) {
        return switch (reason) {
            case "wal_removed" -> "because it kept more log than max_slot_wal_keep_size";
            case "idle_timeout" -> "because it was not read for longer than idle_replication_slot_timeout";
            case "wal_level_insufficient" -> "because wal_level was not logical";
            default -> "for the reason " + reason;
        };
    }
}
