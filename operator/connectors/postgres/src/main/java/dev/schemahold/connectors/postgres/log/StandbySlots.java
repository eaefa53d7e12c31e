package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.jdbc.Pause;
import dev.schemahold.connectors.postgres.session.Blockers;
import dev.schemahold.connectors.postgres.session.Hosts;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.wal.Standby;
import dev.schemahold.connectors.postgres.wal.WalPoint;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Slots that decode on a standby. Such a slot is on that one host, and stays there when the host is promoted. */
final class StandbySlots {
    private static final int SINCE = 16;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration BETWEEN_PROMPTS = Duration.ofMillis(500);

    /** Without the last two, the primary would remove catalog rows that the slot needs, and the slot would be lost. */
    private static final String UNSET = """
            SELECT concat_ws(', ', CASE WHEN current_setting('wal_level') <> 'logical' THEN 'wal_level = logical' END,
                CASE WHEN NOT current_setting('hot_standby_feedback')::boolean THEN 'hot_standby_feedback = on' END,
                CASE WHEN current_setting('primary_slot_name') = '' THEN 'a primary_slot_name' END)
            """;

    private StandbySlots() {}

    /** Why the standby could not keep a slot. */
    static List<Problem> problems(Hosts hosts) {
        try (Session standby = hosts.standby().ownSession()) {
            String unset = standby.majorVersion() < SINCE
                    ? "PostgreSQL " + SINCE + " or later"
                    : standby.one(UNSET, row -> row.getString(1));
            return unset.isEmpty()
                    ? List.of()
                    : List.of(
                            new Problem(
                                    Reason.SERVER_NOT_PREPARED,
                                    "To decode the log, the standby needs " + unset,
                                    "Give it that, or set target_session_attrs=prefer-standby to decode the log on the primary"));
        } catch (Failure e) {
            return List.of(e.problem());
        }
    }

    /** Makes one that begins after all that the primary has done so far. */
    static void create(Hosts hosts, Session primary, String name) {
        try (Session standby = hosts.standby().ownSession()) {
            WalPoint now = WalPoint.end(primary).orElseThrow(() -> new Failure(Standby.NO_PRIMARY));
            logOpenTransactions(primary, name);
            if (!Standby.reaches(standby, now, PATIENCE)) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT,
                        "The standby has not caught up with the primary, so the replication slot " + name
                                + " cannot be made yet",
                        Problem.RETRIED);
            }
            CompletableFuture<Void> made = CompletableFuture.runAsync(
                    () -> standby.execute("SET statement_timeout = " + PATIENCE.toMillis()
                            + "; SELECT pg_create_logical_replication_slot(" + Sql.literal(name) + ", 'pgoutput')"),
                    task -> Threads.daemons("slot").newThread(task).start());
            try {
                while (!made.isDone() && !Thread.currentThread().isInterrupted()) {
                    logOpenTransactions(primary, name);
                    Pause pause = new Pause(BETWEEN_PROMPTS);
                    boolean waits = true;
                    while (waits && !made.isDone()) {
                        waits = pause.again();
                    }
                }
            } finally {
                finish(made);
            }
        }
    }

    private static void finish(CompletableFuture<Void> made) {
        try {
            made.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure ? failure : e;
        }
    }

    /**
     * A new slot waits for the primary to log which transactions are open, which an idle one never does. Only a superuser may ask for
     * that, but making a slot there does it too.
     */
    private static void logOpenTransactions(Session primary, String name) {
        String temporary = Sql.literal(name + "_t");
        try {
            primary.execute("SELECT pg_create_logical_replication_slot(" + temporary
                    + ", 'pgoutput', true); SELECT pg_drop_replication_slot(" + temporary + ")");
        } catch (Failure e) {
            throw Blockers.onWriters(
                    primary, e, "open transactions to end, so that the replication slot " + name + " can be made");
        }
    }

    /** The host that has the slot, or the main one when all answer and none has. A standby's copy of a failover slot does not count. */
    static Server holder(Hosts hosts, String name) {
        Failure unreachable = null;
        for (Server host : hosts.each()) {
            try (Session session = host.session()) {
                if (session.one(
                        "SELECT EXISTS (SELECT" + Slot.row(name)
                                + " AND NOT (pg_is_in_recovery() AND to_jsonb(pg_replication_slots) @> '{\"failover\": true}'))",
                        row -> row.getBoolean(1))) {
                    return host;
                }
            } catch (Failure e) {
                unreachable = e;
            }
        }
        if (unreachable != null) {
            throw new Failure(
                    unreachable.reason(),
                    unreachable.problem().happened() + ". That host may have the replication slot " + name,
                    "Check that it is running. If it is gone for good, take it out of the URL",
                    unreachable.getCause());
        }
        return hosts.main();
    }
}
