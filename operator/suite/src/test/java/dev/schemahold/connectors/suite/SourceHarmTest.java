package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a PostgreSQL source can still do while it is followed. */
@Execution(ExecutionMode.CONCURRENT)
class SourceHarmTest {
    private static final String TABLES =
            "CREATE TABLE t (id int PRIMARY KEY, s text); CREATE TABLE other (n int); INSERT INTO t VALUES (0, '')";

    @AutoClose
    private final Ends ends = new Ends();

    @ParameterizedTest
    @ValueSource(ints = {PostgresServer.OLDEST, PostgresServer.NEWEST})
    void aFastShutdownWaitsNeitherForAnIdleReaderNorForOneThatIsStuck(int version) {
        PostgresServer server = ends.keep(PostgresServer.start(version));
        PostgresEnd source = PostgresEnd.on(server);
        Rig rig = follow(source);
        source.execute("INSERT INTO other VALUES (1)");
        assertStopsCleanly(server);
        server.start();
        soon().ignoreExceptions().until(() -> rig.sync().allProblems().isEmpty());

        Runnable unlock = rig.destination().begin("LOCK TABLE t");
        source.execute("INSERT INTO t SELECT g, repeat('x', 1000) FROM generate_series(1, 40000) g");
        soon().until(() -> !server.maintenance()
                .query("SELECT FROM pg_stat_activity WHERE wait_event ILIKE 'WalSenderWriteData'")
                .isEmpty());
        assertStopsCleanly(server);
        unlock.run();
        server.start();
        soon().ignoreExceptions().until(() -> rig.sync().allProblems().isEmpty());
        assertThat(rig.destination().query("SELECT count(*) FROM t")).containsExactly(List.of("40001"));
    }

    /** The sandbox aborts a server that has not shut down in half a minute. */
    private static void assertStopsCleanly(PostgresServer server) {
        server.stop();
        assertThat(contentOf(server.logFile().toFile()))
                .doesNotContain("immediate shutdown")
                .doesNotContain("replication timeout");
    }

    @Test
    void theReaderNeverStandsInForASynchronousStandbyAndItsSlotStillMoves() throws InterruptedException {
        PostgresEnd source = ends.alone(Map.of());
        Database server = source.database().server().maintenance();
        Rig rig = ends.rig(source, ends.database(), Flow.Role.FOLLOW);
        source.execute(TABLES);
        assertFlows(rig);
        server.execute("ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()");
        soon().until(() -> "*".equals(server.queryOne("SHOW synchronous_standby_names")));
        String before = server.queryOne("SELECT pg_current_wal_insert_lsn()");

        Thread commit = new Thread(() -> source.execute("INSERT INTO other VALUES (1)"));
        commit.start();
        String waiting = "SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
        soon().until(() -> !server.query(waiting).isEmpty());
        source.execute("SET synchronous_commit = local; INSERT INTO t VALUES (1, 'a')");
        assertFlows(rig);
        soon().until(() -> {
            assertThat(server.query("SELECT FROM pg_stat_replication WHERE sync_state <> 'async'"))
                    .isEmpty();
            return !server.query("SELECT FROM pg_replication_slots WHERE confirmed_flush_lsn > '" + before + "'")
                    .isEmpty();
        });
        source.execute("SET synchronous_commit = local; INSERT INTO t VALUES (2, 'b')");
        assertFlows(rig);
        assertSame(rig, "t");
        assertThat(server.query(waiting))
                .as("commits that wait for a real standby")
                .hasSize(1);

        ends.keep(source.database().server().copy(true));
        commit.join();
        assertThat(contentOf(source.database().server().logFile().toFile())).doesNotContain("\"schemahold\" is now");
    }

    /** The flow's clock stands still, so no schema check comes to help. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            14 | false | ALTER TABLE t DROP CONSTRAINT t_pkey    | ALTER TABLE t ADD PRIMARY KEY (id)
            18 | false | ALTER TABLE t DROP CONSTRAINT t_pkey    | ALTER TABLE t ADD PRIMARY KEY (id)
            18 | false | ALTER TABLE t REPLICA IDENTITY NOTHING  | ALTER TABLE t REPLICA IDENTITY DEFAULT
            18 | true  | ALTER TABLE t DROP CONSTRAINT t_pkey    | ALTER TABLE t ADD PRIMARY KEY (id)
            """)
    void updatesWorkAgainWithNoSchemaCheckAfterATableLosesItsReplicaIdentity(
            int version, boolean suspended, String loss, String repair) {
        PostgresEnd source = ends.database(Servers.postgres(version));
        Rig rig = follow(source);
        rig.sync();
        rig.spec().set("suspend=" + suspended);
        rig.flow();
        source.execute(loss);
        soon().atMost(Duration.ofSeconds(25))
                .ignoreExceptions()
                .untilAsserted(() -> source.execute("UPDATE t SET s = 'unlogged'"));

        source.execute(repair);
        rig.spec().set("suspend=false");
        rig.stop();
        assertFlows(rig);
        assertSame(rig, "t");
    }

    private Rig follow(PostgresEnd source) {
        source.execute(TABLES);
        Rig rig = ends.rig(source, ends.database(), Flow.Role.FOLLOW);
        rig.spec().set("lockTimeout=5m");
        assertFlows(rig);
        return rig;
    }
}
