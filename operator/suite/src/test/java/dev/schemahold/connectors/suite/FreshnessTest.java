package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class FreshnessTest {
    @AutoClose
    private final Ends ends = new Ends();

    /** The sources say when they committed, so the clock must be theirs. */
    private Rig rig(End source, End destination, Limits limits) {
        Rig rig = ends.rig(source, destination, limits, Flow.Role.FOLLOW);
        rig.clock().advance(Duration.between(rig.clock().instant(), Instant.now()));
        return rig;
    }

    private static List<Long> lags(Rig rig, FlowReport report) {
        return report.streams().stream()
                .map(stream -> stream.lagSeconds(rig.clock().instant()))
                .toList();
    }

    @Test
    void aHeldOrStalledTableFallsBehindAcrossARestartAndAnIdleOneDoesNot() {
        PostgresEnd source = ends.database();
        source.execute(
                "CREATE TABLE held (id int PRIMARY KEY); CREATE TABLE idle (id int PRIMARY KEY); CREATE TABLE stalled (id int PRIMARY KEY)");
        Rig rig = rig(source, ends.database(), Limits.DEFAULT);
        rig.spec().stream("held", "schemaPolicy=block").stream("idle", "").stream("stalled", "");
        assertThat(lags(rig, rig.sync())).containsExactly(0L, 0L, 0L);

        rig.destination().execute("ALTER TABLE stalled ADD CONSTRAINT small CHECK (id < 5)");
        source.execute("ALTER TABLE held ADD n int; INSERT INTO held VALUES (1, 1); INSERT INTO stalled VALUES (5)");
        rig.sync();
        rig.clock().advance(Duration.ofHours(1));
        assertThat(lags(rig, rig.sync())).containsExactly(3600L, 0L, 3600L);
        rig.close();
        rig.clock().advance(Duration.ofHours(1));
        assertThat(lags(rig, rig.sync())).containsExactly(7200L, 0L, 7200L);

        rig.destination().execute("ALTER TABLE stalled DROP CONSTRAINT small");
        Ends.release(rig, Action.APPLY);
        assertThat(lags(rig, rig.sync())).containsExactly(0L, 0L, 0L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBacklogIsAsOldAsTheSourceSaysUntilItIsRead(boolean mySql) {
        End source = mySql ? ends.keep(MySqlEnd.source(Servers.mySql(MySqlServer.Flavour.MYSQL))) : ends.database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        Rig rig = rig(source, ends.database(), Limits.DEFAULT);
        rig.spec().set("schemaCheck=24h");
        rig.sync();

        // To the flow, whatever the source commits from now on is an hour old.
        rig.clock().advance(Duration.ofHours(1));
        AtomicInteger id = new AtomicInteger();
        soon().untilAsserted(() -> {
            source.execute("INSERT INTO t VALUES (" + id.incrementAndGet() + ")");
            assertThat(lags(rig, rig.flow().report()).get(0)).isBetween(3300L, 3602L);
        });
        soon().untilAsserted(() -> assertThat(lags(rig, rig.flow().report())).containsExactly(0L));
    }

    @Test
    void withNoProcessTheLagCountsFromTheLastSync() {
        PostgresEnd source = ends.database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        Rig rig = rig(source, ends.database(), Limits.DEFAULT);
        rig.sync();
        Instant synced = rig.clock().instant().truncatedTo(ChronoUnit.SECONDS);
        rig.clock().advance(Duration.ofHours(1));
        assertThat(rig.observe(Flow::progress).unreadSince()).isNull();

        rig.stop();
        source.execute("INSERT INTO t VALUES (1)");
        soon().untilAsserted(() ->
                assertThat(rig.observe(Flow::progress).unreadSince()).isEqualTo(synced));
    }

    /** A flow that was synced once, an hour ago, with the tables a and b. */
    private Rig syncedAnHourAgo(String policy) {
        PostgresEnd source = ends.database();
        source.execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        rig.spec().stream("a", "schemaPolicy=" + policy).stream("b", "");
        // The source's commits then seem to be of this moment, whatever the time.
        rig.clock()
                .advance(Duration.between(rig.clock().instant(), Instant.now().minus(Duration.ofDays(1))));
        assertThat(lags(rig, rig.sync())).containsExactly(0L, 0L);
        rig.close();
        rig.clock().advance(Duration.ofHours(1));
        return rig;
    }

    @Test
    void theLagOfALostLogCountsFromTheLastSyncUntilEachTableIsReadAgain() {
        Rig rig = syncedAnHourAgo("accept");
        rig.engine().dropCapture(rig.source().endpoint(), rig.report().capture());
        rig.source().execute("INSERT INTO a VALUES (5)");

        Ends.assertHeld(rig, Change.Kind.LOG_LOST);
        assertThat(lags(rig, rig.report())).containsExactly(3600L, 3600L);
        rig.close();
        rig.clock().advance(Duration.ofHours(1));
        assertThat(lags(rig, rig.sync())).containsExactly(7200L, 7200L);

        rig.destination().execute("ALTER TABLE a ADD CONSTRAINT small CHECK (id < 5)");
        Ends.release(rig, Action.RESYNC);
        assertThat(lags(rig, rig.sync())).containsExactly(7200L, 0L);
        rig.destination().execute("ALTER TABLE a DROP CONSTRAINT small");
        assertThat(lags(rig, rig.sync())).containsExactly(0L, 0L);
    }

    @Test
    void theLagBehindAnotherServerCountsFromTheLastSync() {
        Rig rig = syncedAnHourAgo("accept");
        rig.reach(ends.database()::endpoint, rig.destination()::endpoint);

        Ends.assertHeld(rig, Change.Kind.SERVER_CHANGED);
        assertThat(lags(rig, rig.report())).containsExactly(3600L, 3600L);
    }

    @Test
    void aTableThatASyncFindsHeldIsBehindSinceTheSyncBefore() {
        Rig rig = syncedAnHourAgo("block");
        rig.source().execute("ALTER TABLE a ADD n int; INSERT INTO a VALUES (1, 1)");

        assertThat(lags(rig, rig.sync())).containsExactly(3600L, 0L);

        // This process has seen b in step.
        rig.destination().execute("ALTER TABLE b ADD CONSTRAINT small CHECK (id < 5)");
        rig.source().execute("INSERT INTO b VALUES (5)");
        rig.sync();
        rig.close();
        rig.clock().advance(Duration.ofHours(1));
        assertThat(lags(rig, rig.sync())).containsExactly(7200L, 3600L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFirstLoadShowsHowFarItIs(boolean mySql) {
        End source = mySql ? ends.keep(MySqlEnd.source(Servers.mySql(MySqlServer.Flavour.MYSQL))) : ends.database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        source.execute("INSERT INTO t VALUES "
                + IntStream.range(0, 20_000).mapToObj(id -> "(" + id + ")").collect(joining(",")));
        source.execute(mySql ? "ANALYZE TABLE t" : "ANALYZE t");
        Rig rig = rig(source, ends.database(), Rig.TINY);

        soon().untilAsserted(() -> {
            rig.clock().advance(Duration.ofSeconds(3));
            assertThat(rig.flow().report().streams())
                    .singleElement()
                    .extracting(StreamReport::load)
                    .isNotNull()
                    .satisfies(load -> {
                        assertThat(load.rows()).isPositive();
                        assertThat(load.estimatedRows()).isBetween(15_000L, 25_000L);
                        assertThat(load.secondsLeft()).isPositive();
                    });
        });
    }
}
