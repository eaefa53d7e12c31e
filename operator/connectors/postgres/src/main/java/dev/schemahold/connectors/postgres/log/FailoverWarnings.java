package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.session.Hosts;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.wal.SynchronizedStandbys;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Why a slot on a primary would not outlast a failover, each time with the remedy. A server with no standby has none. */
final class FailoverWarnings {
    /** A physical WAL sender is in no database. A standby that keeps a copy of a slot holds back the primary's catalog for it. */
    private static final String PRIMARY = """
            SELECT EXISTS (SELECT FROM pg_stat_replication r JOIN pg_stat_activity a USING (pid)
                           WHERE a.datid IS NULL AND r.application_name !~ '^(pg_basebackup|pg_receivewal|barman)') AS followed,
                   ARRAY(SELECT slot_name::text FROM pg_replication_slots
                         WHERE slot_type = 'physical' AND active AND NOT temporary ORDER BY 1) AS streaming,
                   EXISTS (SELECT FROM pg_replication_slots WHERE slot_type = 'physical' AND catalog_xmin IS NOT NULL) AS copied,
            """ + SynchronizedStandbys.SLOTS + " AS awaited";

    private static final String OTHER = """
            SELECT pg_is_in_recovery() AS standby,
                   current_setting('primary_slot_name') AS physical_slot,
                   concat_ws(', ', CASE WHEN current_setting('wal_level') <> 'logical' THEN 'wal_level = logical' END,
                       CASE WHEN current_setting('sync_replication_slots', true) = 'off' THEN 'sync_replication_slots = on' END,
                       CASE WHEN current_setting('hot_standby_feedback') = 'off' THEN 'hot_standby_feedback = on' END,
                       CASE WHEN current_setting('primary_slot_name') = '' THEN 'a primary_slot_name' END) AS unset,
                   NOT s.temporary AND s.wal_status <> 'lost' AND to_jsonb(s) ->> 'invalidation_reason' IS NULL AS usable,
                   to_jsonb(s) @> '{"failover": true, "synced": false}' AS left_over
            FROM (SELECT) server LEFT JOIN pg_replication_slots s ON s.slot_name = ?
            """;

    private static final String RESYNC = " would need a resync: ";

    private final String slot;
    private final String server;
    private final boolean hasFailoverSlots;
    private final Primary primary;
    private final List<String> warnings = new ArrayList<>();

    /** The physical slots of the standbys in the URL. */
    private final Set<String> named = new TreeSet<>();

    private int standbys;

    /**
     * What the primary knows of its standbys.
     *
     * @param streaming the physical slots that are being read
     * @param awaited those in {@code synchronized_standby_slots}
     */
    private record Primary(boolean followed, List<String> streaming, boolean copied, List<String> awaited) {}

    private FailoverWarnings(Session session, String slot) {
        this.slot = slot;
        server = session.server();
        hasFailoverSlots = session.majorVersion() >= SynchronizedStandbys.SINCE;
        primary = session.one(
                PRIMARY,
                row -> new Primary(
                        row.getBoolean("followed"),
                        Session.strings(row, "streaming"),
                        row.getBoolean("copied"),
                        Session.strings(row, "awaited")));
    }

    static List<String> of(Hosts hosts, String slot) {
        FailoverWarnings found;
        try (Session session = hosts.main().session()) {
            found = new FailoverWarnings(session, slot);
        }
        hosts.each().forEach(found::ask);
        found.judgePrimary();
        return List.copyOf(found.warnings);
    }

    private void ask(Server host) {
        try (Session session = host.session()) {
            if (session.server().equals(server)) {
                return;
            }
            session.forEach(
                    OTHER,
                    row -> {
                        String warning = judge(host.hosts(), row);
                        if (warning != null) {
                            warnings.add(warning);
                        }
                    },
                    slot);
        } catch (Failure e) {
            warnings.add(
                    host.hosts()
                            + " does not answer, or does not let this role in, so a failover to it may need a resync. Fix that, or take it out of the URL");
        }
    }

    private @Nullable String judge(String host, ResultSet row) throws SQLException {
        if (!row.getBoolean("standby")) {
            return "two hosts of the URL are primaries, and " + host
                    + " is not the one that is read. Stop one, or take it out of the URL";
        }
        standbys++;
        String failover = "a failover to " + host + RESYNC;
        if (!hasFailoverSlots) {
            return row.getBoolean("usable") ? null : failover + tooOld();
        }
        if (!row.getString("physical_slot").isEmpty()) {
            named.add(row.getString("physical_slot"));
        }
        if (!row.getString("unset").isEmpty()) {
            return failover + "it keeps no copy of the replication slot. Give it " + row.getString("unset");
        }
        if (row.getBoolean("left_over")) {
            return failover
                    + "the slot that it had as a primary is in the way of a copy, and keeps its log. Run there: "
                    + "SELECT pg_drop_replication_slot(" + Sql.literal(slot) + ")";
        }
        return row.getBoolean("usable")
                ? null
                : failover + "its copy of the replication slot is not ready. A new one takes a few minutes."
                        + " If this stays, see that its primary_conninfo has a dbname, and read its log";
    }

    private void judgePrimary() {
        primary.awaited().stream()
                .filter(name -> !primary.streaming().contains(name))
                .forEach(name -> warnings.add("the source sends no changes while no standby reads the slot " + name
                        + ". Start that standby, or take the slot out of synchronized_standby_slots"));
        if (standbys == 0 && primary.followed()) {
            if (!hasFailoverSlots) {
                warnings.add("a failover" + RESYNC + tooOld());
            } else if (!primary.copied()) {
                warnings.add(
                        "a failover" + RESYNC + "no standby keeps a copy of the replication slot. Give each"
                                + " sync_replication_slots = on, hot_standby_feedback = on, a primary_slot_name, and a dbname in its primary_conninfo");
            }
        }
        Set<String> wanted = new TreeSet<>(primary.awaited());
        wanted.addAll(standbys == 0 && wanted.isEmpty() ? primary.streaming() : named);
        if (hasFailoverSlots
                && (standbys > 0 || primary.followed())
                && !primary.awaited().containsAll(wanted)) {
            warnings.add(
                    "a failover after a crash may need a resync: changes are delivered before the standbys have them."
                            + " Run on the primary: ALTER SYSTEM SET synchronized_standby_slots = "
                            + Sql.literal(String.join(",", wanted)) + "; SELECT pg_reload_conf()");
        }
    }

    private static String tooOld() {
        return "before version 17 a standby keeps no copy of a replication slot. Upgrade, or have your cluster manager copy logical slots"
                + " and name the standbys in the URL";
    }
}
