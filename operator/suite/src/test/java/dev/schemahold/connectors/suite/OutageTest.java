package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.release;
import static dev.schemahold.connectors.suite.Ends.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class OutageTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)";
    private static final String WIDEN = "ALTER TABLE t ALTER n TYPE bigint; INSERT INTO t VALUES (2, 5000000000)";
    private static final String SLOTS =
            "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()";

    private final Ends ends = new Ends();

    @AfterEach
    void close() {
        ends.close();
    }

    private static List<Reason> reasons(Rig rig) {
        return rig.flow().report().problems().stream().map(Problem::reason).toList();
    }

    @Test
    void eachDestinationHasItsOwnHoldsAndOneThatIsDownStallsNoOther() {
        PostgresEnd source = ends.database();
        PostgresEnd frail = ends.alone(Map.of());
        source.execute(TABLE);
        Rig strict = ends.rig(source, frail, Flow.Role.FOLLOW);
        Rig lenient = ends.rig(source, ends.database(), Flow.Role.FOLLOW);
        lenient.spec().set("destination=lake typeChanges=allow");
        strict.sync();
        lenient.sync();
        source.execute(WIDEN);
        String hold = strict.sync().openHolds().get(0).name();

        frail.database().server().stop();
        source.execute("INSERT INTO t VALUES (3, 3)");

        assertThat(lenient.sync().holds()).isEmpty();
        assertSame(lenient, "t");
        soon().until(() -> reasons(strict).equals(List.of(Reason.UNREACHABLE)));
        assertThat(strict.flow().report().openHolds())
                .extracting(HoldReport::name)
                .containsExactly(hold);
        frail.database().server().start();
        soon().until(() ->
                reasons(strict).isEmpty() && frail.query("SELECT * FROM t").size() == 3);
    }

    @Test
    void aFlowThatNeverOutlivesItsStartIsNotShownAsFlowing() {
        PostgresEnd source = ends.database();
        PostgresEnd destination = ends.database();
        source.execute(TABLE);
        Rig rig = ends.rig(source, destination, Flow.Role.FOLLOW);
        rig.sync();
        rig.stop();
        destination.execute("""
                CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NEW; END';
                CREATE TRIGGER die BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION die()""");
        source.execute("INSERT INTO t VALUES (2, 2)");

        rig.flow();
        soon().until(() -> rig.report().warnings().toString().contains("without catching up"));
        assertThat(rig.report().streams()).extracting(StreamReport::state).containsExactly(StreamReport.State.STALLED);

        destination.execute("DROP TRIGGER die ON t");
        assertThat(rig.sync().streams()).extracting(StreamReport::state).containsExactly(StreamReport.State.FLOWING);
        assertSame(rig, "t");
    }

    @Test
    void aReleaseRunsWhileTheSourceIsDownAndTheStreamResumesWhenItIsBack() {
        PostgresEnd source = ends.alone(Map.of());
        PostgresEnd destination = ends.database();
        source.execute(TABLE);
        Rig rig = ends.rig(source, destination, Flow.Role.FOLLOW);
        rig.sync();
        source.execute(WIDEN);
        rig.sync();

        source.database().server().stop();
        assertThatThrownBy(rig::sync).hasMessageContaining("the source");
        release(rig, Action.APPLY);

        soon().until(() -> rig.report().holds().get(0).state() == HoldState.RELEASED);
        assertThat(destination.database().queryOne("SELECT n FROM t WHERE id = 2"))
                .isEqualTo("5000000000");
        source.database().server().start();
        source.execute("INSERT INTO t VALUES (3, 3)");
        soon().until(() ->
                destination.query("SELECT * FROM t").size() == 3 && reasons(rig).isEmpty());
    }

    @Test
    void aSecondProcessAsksThroughTheDestinationAndTakesOverWithTheTableStillHeld() {
        PostgresEnd source = ends.database();
        PostgresEnd destination = ends.database();
        source.execute(TABLE);
        Rig first = ends.rig(source, destination, Flow.Role.FOLLOW);
        Rig second = ends.rig(source, destination, Flow.Role.FOLLOW);
        first.sync();
        source.execute("ALTER TABLE t RENAME TO u; INSERT INTO u VALUES (2, 2)");

        HoldReport hold = second.sync().openHolds().get(0);
        assertThat(hold.heldValues()).isEqualTo(1);
        assertThat(second.flow().progress().rows()).isZero();
        first.close();
        source.execute("INSERT INTO u VALUES (3, 3)");

        assertThat(second.sync().openHolds())
                .extracting(HoldReport::name, HoldReport::heldValues)
                .containsExactly(tuple(hold.name(), 2L));
        release(second, Action.APPLY);
        second.sync();
        assertSame(second, "u");
    }

    @Test
    void connectionsThatAreCutAtAnyMomentLoseAndRepeatNoRow() {
        PostgresEnd source = ends.database();
        PostgresEnd destination = ends.database();
        source.execute("CREATE TABLE t (n int); ALTER TABLE t REPLICA IDENTITY FULL");
        Rig rig = ends.rig(source, destination, new Limits(2, 1, 1 << 20), Flow.Role.FOLLOW);
        rig.sync();

        for (int round = 0; round < 8; round++) {
            source.execute("DO $$ BEGIN FOR i IN 1..30 LOOP INSERT INTO t VALUES (i), (i); COMMIT; END LOOP; END $$");
            (round % 3 == 2 ? source : destination)
                    .administer(
                            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
            soon().ignoreExceptions().until(() -> rig.sync().allProblems().isEmpty());
        }

        assertSame(rig, "t");
    }

    @Test
    void anIdlePipelineDoesNotPinTheLog() {
        PostgresEnd source = ends.database();
        source.execute(TABLE);
        Rig rig = ends.rig(source, ends.database(), Flow.Role.FOLLOW);
        rig.sync();

        source.execute("CREATE TABLE busy AS SELECT g, md5(g::text) FROM generate_series(1, 50000) g");
        String end = source.database().queryOne("SELECT pg_current_wal_lsn()");

        soon().until(() -> !source.query(SLOTS + " AND confirmed_flush_lsn >= '" + end + "'")
                .isEmpty());
    }

    @Test
    void pastMaxRetainedLogTheSlotIsGivenUpThoughTheDestinationIsDown() {
        PostgresEnd source = ends.alone(Map.of());
        PostgresEnd destination = ends.alone(Map.of());
        source.execute(TABLE);
        Rig rig = ends.rig(source, destination, Flow.Role.FOLLOW);
        rig.spec().set("maxRetainedLog=4000000");
        assertThat(rig.sync().warnings()).isEmpty();

        destination.database().server().stop();
        source.execute(
                "DELETE FROM t; INSERT INTO t VALUES (2, 2); CREATE TABLE busy AS SELECT g, md5(g::text) FROM generate_series(1, 100000) g");
        soon().until(() -> source.query(SLOTS).isEmpty());
        destination.database().server().start();

        assertThat(rig.sync().openHolds()).singleElement().satisfies(hold -> {
            assertThat(hold.scope()).isEqualTo(Scope.PIPELINE);
            assertThat(hold.message()).contains("maxRetainedLog");
        });
        release(rig, Action.RESYNC);
        assertThat(rig.sync().openHolds()).isEmpty();
        assertSame(rig, "t");
    }

    @Test
    void aFlowThatStartsWhileItsDestinationIsDownShowsAndLimitsItsOwnSlotAlone() {
        PostgresEnd source = ends.alone(Map.of());
        PostgresEnd destination = ends.alone(Map.of());
        source.execute(TABLE);
        Rig rig = ends.rig(source, destination, Flow.Role.ON_DEMAND);
        Rig namesake = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        String own = rig.sync().capture();
        String other = namesake.sync().capture();
        rig.close();
        namesake.close();
        destination.database().server().stop();
        source.execute("CREATE TABLE busy AS SELECT g, md5(g::text) FROM generate_series(1, 60000) g");
        soon().until(() -> source.query(SLOTS + " AND active").isEmpty());

        assertThatThrownBy(rig::sync)
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.problem().message())
                                .contains("Cannot reach", own + " retains at least 4 MiB"));
        assertThat(rig.flow().report().problems()).singleElement().asString().contains("4 MiB");
        assertThat(rig.flow().progress().retainedLogBytes()).isGreaterThan(4 << 20);
        rig.close();

        rig.spec().set("maxRetainedLog=4000000");
        assertThatThrownBy(rig::sync)
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.problem().message()).contains("was given up"));
        assertThat(source.query(SLOTS)).containsExactly(List.of(other));

        // A name that does not show its flow is known from the Pipeline's status.
        source.execute("SELECT pg_copy_logical_replication_slot('" + other + "', 'earlier')");
        rig.close();
        rig.flow().assumeCapture("earlier");
        soon().until(() -> source.query(SLOTS).equals(List.of(List.of(other))));
    }

    @Test
    void aServerWithoutLogicalDecodingIsNamedWithItsRepairWhileOtherStreamsFlow() {
        PostgresEnd source = ends.alone(Map.of("wal_level", "replica"));
        source.execute(TABLE + "; CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1)");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        rig.spec().stream("t", "").stream("u", "mode=incremental");

        assertThatThrownBy(rig::sync).hasMessageContaining("wal_level");

        assertSame(rig, "u");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cdc", "incremental"})
    void anotherSourceIsHeldUntilSomeoneAcceptsIt(String mode) {
        PostgresEnd original = ends.database();
        PostgresEnd other = ends.database();
        PostgresEnd destination = ends.database();
        original.execute(TABLE);
        other.execute("CREATE TABLE t (n int, id int PRIMARY KEY); INSERT INTO t VALUES (7, 1), (8, 0)");
        Rig before = ends.rig(original, destination, Flow.Role.ON_DEMAND);
        Rig after = ends.rig(other, destination, Flow.Role.ON_DEMAND);
        before.spec().set("mode=" + mode);
        after.spec().set("mode=" + mode);
        before.sync();
        before.close();

        assertThat(after.engine().plan(after.settings()).pipelineHolds()).hasSize(1);
        assertThat(after.sync().openHolds())
                .flatExtracting(HoldReport::changes)
                .extracting(Change::kind)
                .containsExactly(Change.Kind.SERVER_CHANGED);
        after.close();
        assertThat(before.sync().openHolds()).as("once the mistake is undone").isEmpty();
        before.close();
        after.sync();
        assertSame(before, "t");

        release(after, Action.RESYNC);
        assertThat(after.sync().openHolds()).isEmpty();
        other.execute("INSERT INTO t VALUES (9, 2)");
        after.sync();
        assertSame(after, "t");
    }

    @Test
    void recordsOfALaterFormatAreLeftAlone() {
        PostgresEnd source = ends.database();
        PostgresEnd destination = ends.database();
        source.execute(TABLE);
        Rig rig = ends.rig(source, destination, Flow.Role.ON_DEMAND);
        rig.sync();
        rig.close();
        destination.execute("UPDATE _schemahold.format SET version = 99");
        source.execute("INSERT INTO t VALUES (2, 2)");

        assertThatThrownBy(rig::sync).hasMessageContaining("format 99");

        assertThat(destination.query("SELECT * FROM t")).hasSize(1);
    }
}
