package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.assertHeld;
import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.release;
import static dev.schemahold.connectors.suite.Ends.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.Follower;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Flow;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.SandboxException;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Each test has a primary and a standby of its own. */
@Execution(ExecutionMode.CONCURRENT)
class PostgresFailoverTest {
    /** With no key, a change that arrives twice shows as plainly as one that is lost. */
    private static final String TABLE =
            "CREATE TABLE t (n int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (0)";

    private static final String SLOTS = "SELECT slot_name FROM pg_replication_slots WHERE slot_type = 'logical'";

    @AutoClose
    private final Ends ends = new Ends();

    @Test
    void aFlowCarriesOnUnderWritesThroughASwitchoverAndThenACrash() {
        PostgresEnd first = ends.alone(Map.of());
        first.execute(TABLE);
        PostgresEnd second = standbyOf(first);
        PostgresEnd destination = ends.database();
        Rig rig = rig(first, destination, "", second, first);
        prepare(first, second, rig);
        String loaded = destination.database().queryOne("SELECT xmin FROM t");
        Stream.of(
                        "hot_standby_feedback = on",
                        "sync_replication_slots = on",
                        "primary_slot_name = back",
                        "primary_conninfo = '" + second.database().asSuperuser().url() + "'")
                .forEach(setting -> first.administer("ALTER SYSTEM SET " + setting));

        failOver(first, PostgresServer::stop, second, destination);
        assertThat(rig.sync().warnings()).singleElement().asString().contains(host(first), "does not answer");

        second.administer("SELECT pg_create_physical_replication_slot('back', true)");
        first.database().server().putFile("standby.signal", "");
        first.database().server().start();
        first.administer("ALTER SYSTEM RESET synchronized_standby_slots");
        follow(rig, "in the way of a copy", first);
        // It would wait ten seconds before it tried to make the copy again.
        first.database().server().restart();
        prepare(second, first, rig);
        failOver(second, PostgresServer::crash, first, destination);

        assertFlows(rig);
        assertSame(rig, "t");
        assertThat(destination.database().queryOne("SELECT xmin FROM t WHERE n = 0"))
                .isEqualTo(loaded);
        assertThat(rig.report().holds()).isEmpty();

        // As if a load had seen more of the old primary than the standby got.
        rig.stop();
        destination.execute(
                "UPDATE _schemahold.tables SET state = regexp_replace(state, '\"reach\":\"1:[^\"]*', '\"reach\":\"1:FF/0')");
        assertHeld(rig, Change.Kind.LOG_LOST);
        release(rig, Action.RESYNC);
        assertFlows(rig);
        assertFlows(rig);
        assertSame(rig, "t");
    }

    @Test
    void anEarlierSlotIsUpgradedAndWhatAPromotedStandbyLacksIsNoticed() {
        PostgresEnd primary = ends.alone(Map.of());
        primary.execute(TABLE);
        PostgresEnd standby = standbyOf(primary);
        try (DatabaseClient client = Bench.open(primary.database().url());
                DatabaseClient promoted = Bench.open(standby.database().url())) {
            ChangeLog log = client.source().log("flow");
            String made = log.create();
            primary.execute(
                    "SELECT pg_drop_replication_slot('flow'), pg_create_logical_replication_slot('flow', 'pgoutput')");
            String start = primary.database()
                    .queryOne("SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = 'flow'");
            String position = made.replaceFirst("[^:]*:[^:]*$", start);
            assertThat(log.warnings()).anyMatch(warning -> warning.contains("sync_replication_slots = on"));

            log.read(position, List.of()).close();
            assertThat(primary.query(SLOTS + " AND failover")).containsExactly(List.of("flow"));

            primary.execute("CREATE TABLE g (id int PRIMARY KEY, unlogged int GENERATED ALWAYS AS (id) VIRTUAL)");
            Bench bench = new Bench(primary.database());
            ends.keep(bench.store);
            Follower generated = ends.keep(new Follower(bench, "g"));
            primary.execute("INSERT INTO g VALUES (1)");
            synchronize(primary, "standby");
            String kept = history(client, "");
            standby.database().server().stop();
            soon().until(() ->
                    log.warnings().toString().contains("sends no changes while no standby reads the slot standby"));
            primary.execute("INSERT INTO t VALUES (1)");
            CompletableFuture<String> read = CompletableFuture.supplyAsync(() -> history(client, kept));
            soon().until(() -> !primary.query(
                            "SELECT FROM pg_stat_activity WHERE query LIKE '/* repeated */ SELECT name FROM unnest%' AND xact_start < now() - interval '0.2s'")
                    .isEmpty());
            assertThat(read).isNotDone();
            synchronize(primary, "");
            String lost = read.join();
            assertThat(generated.until(ChangeEvent.RowChanged.class::isInstance))
                    .containsExactly("insert 1|1");
            generated.close();

            primary.database().server().stop();
            standby.database().server().start();
            standby.administer("SELECT pg_promote()");
            ChangeLog later = promoted.source().log("flow");
            later.requireDelivered(position, List.of(kept, ""));
            Bench.assertFails(Reason.LOG_LOST, () -> later.requireDelivered(position, List.of(kept, lost)), "promoted");
            later.requireDelivered(generated.position.replaceFirst(";.*", ""), List.of());
            Bench.assertFails(Reason.LOG_LOST, () -> later.requireDelivered(generated.position, List.of()), "promoted");
            List<String> readAgain = List.of(history(promoted, lost));
            Bench.assertFails(Reason.LOG_LOST, () -> later.requireDelivered(position, readAgain), "promoted");

            // The old primary comes back as if nothing had happened.
            primary.database().server().start();
            try (DatabaseClient both = Bench.open(url("", primary, standby))) {
                ChangeLog split = both.source().log("flow");
                Bench.assertFails(
                        Reason.SERVER_NOT_PREPARED,
                        () -> split.requireDelivered(position.replaceFirst(":1:", ":1>2:"), List.of()),
                        "another was promoted");
                assertThat(split.warnings()).anyMatch(warning -> warning.contains("are primaries"));
            }
        }
    }

    @Test
    void aStandbyIsReadAndDecodesTheLogAndGoesOnOncePromoted() {
        PostgresEnd primary = ends.alone(Map.of());
        primary.execute(TABLE);
        PostgresEnd standby = standbyOf(primary);
        Rig preferring = rig(primary, ends.database(), "?target_session_attrs=prefer-standby", primary, standby);
        preferring.spec().set("mode=full");
        standby.administer("SELECT pg_wal_replay_pause()");
        primary.execute("INSERT INTO t VALUES (1)");
        assertFlows(preferring);
        assertSame(preferring, "t");
        preferring.close();
        standby.administer("SELECT pg_wal_replay_resume()");

        primary.administer("ALTER ROLE " + primary.database().user() + " SET log_statement = 'all'");
        Rig rig = rig(standby, ends.database(), "?target_session_attrs=standby", primary, standby);
        assertFlows(rig);
        primary.execute("ALTER TABLE t ADD m int; INSERT INTO t VALUES (2, 2); DELETE FROM t WHERE n = 0");
        assertFlows(rig);
        assertSame(rig, "t");
        assertThat(primary.query(SLOTS)).isEmpty();
        assertThat(standby.query(SLOTS + " AND active")).hasSize(1);
        assertThat(rig.flow().progress().retainedLogBytes()).isNotNull();
        assertThat(standby.database().server().logFile()).content().contains("COPY (SELECT");
        assertThat(primary.database().server().logFile()).content().doesNotContain("COPY (SELECT");
        String before = rig.flow().position().orElseThrow();

        primary.database().server().stop();
        standby.administer("SELECT pg_promote()");
        standby.execute("INSERT INTO t VALUES (3, 3)");
        soon().until(() -> count(rig.destination()) == 3);
        assertFlows(rig);
        assertSame(rig, "t");

        // A reader that lasts through the promotion is not told of the new timeline.
        assertThat(before).contains(":1+:");
        rig.stop();
        String capture = rig.report().capture();
        String unaware = rig.observe(Flow::position).orElseThrow().replaceFirst(":1(>2)?\\+?:", ":1+:");
        try (DatabaseClient client =
                Bench.open(rig.settings().source().endpoint().url())) {
            ChangeLog log = client.source().log(capture);
            log.requireDelivered(unaware, List.of());
            log.read(unaware, List.of()).close();
            Bench.assertFails(
                    Reason.LOG_LOST, () -> log.requireDelivered(unaware.replace("+", ""), List.of()), "promoted");
        }
    }

    @Test
    void anOlderServerIsSaidToLoseItsSlotAndCannotDecodeOnAStandby() {
        PostgresServer server = ends.keep(PostgresServer.start(PostgresServer.OLDEST));
        PostgresEnd primary = PostgresEnd.on(server);
        try (DatabaseClient alone = Bench.open(primary.database().url())) {
            ChangeLog log = alone.source().log("flow");
            assertThat(log.warnings()).isEmpty();
            PostgresEnd standby = new PostgresEnd(primary.database().on(ends.keep(server.copy(true))));
            soon().until(() -> log.warnings().toString().contains("before version 17"));

            try (DatabaseClient both = Bench.open(url("?target_session_attrs=standby", primary, standby))) {
                Bench.assertFails(
                        Reason.SERVER_NOT_PREPARED, both.source().log("flow")::create, "16 or later", "prefer-standby");
            }
        }
    }

    private PostgresEnd standbyOf(PostgresEnd primary) {
        return new PostgresEnd(
                primary.database().on(ends.keep(primary.database().server().standbyWithSlots("standby"))));
    }

    /** A flow from these hosts, whose tables are compared with those of the first end. */
    private Rig rig(PostgresEnd compared, PostgresEnd destination, String parameters, PostgresEnd... hosts) {
        Rig rig = ends.rig(compared, destination, Flow.Role.FOLLOW);
        rig.spec().set("maxRetainedLog=1000000000");
        rig.reach(() -> new Endpoint("postgres", url(parameters, hosts), null, null), destination::endpoint);
        return rig;
    }

    private static String url(String parameters, PostgresEnd... hosts) {
        return hosts[0].database()
                        .url()
                        .replace(
                                host(hosts[0]),
                                Stream.of(hosts).map(PostgresFailoverTest::host).collect(joining(",")))
                + parameters;
    }

    private static String host(PostgresEnd end) {
        return end.database().host() + ":" + end.database().port();
    }

    /** Runs the statements with which a warning ends. */
    private static void follow(Rig rig, String words, PostgresEnd on) {
        String warning = soon().until(
                        () -> rig.sync().warnings().stream()
                                .filter(each -> each.contains(words))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        on.database()
                .asSuperuser()
                .execute(warning.replaceFirst(".*Run [a-z ]+: ", "").split("; ", -1));
    }

    /** A copy can be used once the slot has passed the place where the standby began to keep the log for it. */
    private static void prepare(PostgresEnd primary, PostgresEnd standby, Rig rig) {
        follow(rig, "SET synchronized_standby_slots", primary);
        soon().until(() -> {
            primary.administer("SELECT pg_log_standby_snapshot()");
            return rig.sync().warnings().isEmpty();
        });
        assertThat(standby.query(SLOTS + " AND synced AND NOT temporary")).hasSize(1);
    }

    /** Nobody asks the flow for a sync meanwhile. */
    private static void failOver(
            PostgresEnd primary, Consumer<PostgresServer> end, PostgresEnd standby, PostgresEnd destination) {
        int before = count(destination);
        CompletableFuture<Void> writes = CompletableFuture.runAsync(() -> writeUntilItFails(primary));
        soon().until(() -> count(destination) > before + 200);
        end.accept(primary.database().server());
        writes.join();
        standby.administer("SELECT pg_promote()");
        standby.execute("INSERT INTO t VALUES (" + -before + "); DELETE FROM t WHERE n = 1");
        soon().until(() ->
                !destination.query("SELECT FROM t WHERE n = " + -before).isEmpty());
    }

    private static void synchronize(PostgresEnd primary, String slots) {
        Database superuser = primary.database().asSuperuser();
        superuser.execute("ALTER SYSTEM SET synchronized_standby_slots = '" + slots + "'", "SELECT pg_reload_conf()");
        soon().until(() -> slots.equals(superuser.queryOne("SHOW synchronized_standby_slots")));
    }

    private static String history(DatabaseClient client, String earlier) {
        SourceTable table = client.source()
                .catalog(List.of(TablePattern.parse("public.t")), Set.of())
                .get(0);
        try (Snapshot snapshot = client.source().snapshot(table, true)) {
            return snapshot.sourceHistoryAfter(earlier);
        }
    }

    private static void writeUntilItFails(PostgresEnd end) {
        assertThrows(
                SandboxException.class,
                () -> end.execute(
                        "DO $$ BEGIN FOR i IN 1..1000000 LOOP INSERT INTO t VALUES (i); COMMIT; PERFORM pg_sleep(0.001); END LOOP; END $$"));
    }

    private static int count(End end) {
        return end.query("SELECT FROM t").size();
    }
}
