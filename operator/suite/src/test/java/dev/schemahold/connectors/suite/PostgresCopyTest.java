package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.assertHeld;
import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.release;
import static dev.schemahold.connectors.suite.Ends.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy of a server's files has all its ids, and may get to all its log positions. */
@Execution(ExecutionMode.CONCURRENT)
class PostgresCopyTest {
    @AutoClose
    private final Ends ends = new Ends();

    @ParameterizedTest
    @ValueSource(ints = {PostgresServer.OLDEST, PostgresServer.NEWEST})
    void aRestoredSourceIsHeldThoughItsLogHasPassedThePositionAgainAndACrashedOneIsNot(int version) {
        PostgresServer server = ends.keep(PostgresServer.start(version));
        PostgresEnd source = PostgresEnd.on(server);
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (0)");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        assertFlows(rig);
        rig.close();
        Runnable restore = server.backUp();
        source.execute("INSERT INTO t SELECT generate_series(1, 50)");
        assertFlows(rig);
        rig.close();

        // The slot's last confirmations are lost.
        server.crash();
        server.start();
        source.execute("INSERT INTO t VALUES (51)");
        assertFlows(rig);
        assertSame(rig, "t");
        rig.close();

        restore.run();
        source.execute("INSERT INTO t VALUES (100); CREATE TABLE filler AS SELECT generate_series(1, 50000)");
        assertHeld(rig, Change.Kind.LOG_LOST);
        release(rig, Action.RESYNC);
        assertFlows(rig);
        assertSame(rig, "t");
    }

    @Test
    void aBaseBackupOfTheSourceCanBeTheDestinationButTheSourceAndItsPrimaryCannot() {
        PostgresEnd source = ends.alone(Map.of());
        PostgresServer server = source.database().server();
        PostgresEnd copy = new PostgresEnd(source.database().on(ends.keep(server.copy(false))));
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        Rig rig = ends.rig(source, copy, Flow.Role.ON_DEMAND);
        assertThat(rig.engine().plan(rig.settings()).tables())
                .singleElement()
                .satisfies(table -> assertThat(table.sql()).isNotEmpty());
        assertFlows(rig);
        assertSame(rig, "t");

        PostgresEnd standby = new PostgresEnd(source.database().on(ends.keep(server.copy(true))));
        for (PostgresEnd from : List.of(source, standby)) {
            Rig loop = ends.rig(from, source, Flow.Role.ON_DEMAND);
            loop.spec().set("mode=full");
            assertThat(loop.sync().allProblems()).singleElement().asString().contains("onto itself");
            loop.close();
        }
    }

    @Test
    void aCursorOnAStandbyFindsALateCommitOfThePrimary() {
        PostgresEnd primary = ends.alone(Map.of());
        primary.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        PostgresEnd standby = new PostgresEnd(
                primary.database().on(ends.keep(primary.database().server().copy(true))));
        Rig rig = ends.rig(standby, ends.database(), Flow.Role.ON_DEMAND);
        rig.spec().set("mode=incremental");
        assertFlows(rig);
        Runnable late = primary.begin("INSERT INTO t VALUES (2)");
        primary.execute("INSERT INTO t VALUES (3)");
        soon().until(() -> standby.query("SELECT FROM t").size() == 2);
        assertFlows(rig);
        assertFlows(rig);

        late.run();
        soon().until(() -> standby.query("SELECT FROM t").size() == 3);
        assertFlows(rig);
        assertSame(rig, "t");

        assertFlows(rig);
        rig.destination().execute("DELETE FROM t WHERE id < 3");
        assertFlows(rig);
        assertThat(rig.destination().query("SELECT id FROM t"))
                .as("after the bookmark has moved on")
                .containsExactly(List.of("3"));
    }
}
