package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.assertHeld;
import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.StagedEnd;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A staged sink and its state store that no longer belong together. The table has no key, so a row that came twice would show. */
@Execution(ExecutionMode.CONCURRENT)
class StagedRestoreTest {
    @AutoClose
    private final Ends ends = new Ends();

    private final PostgresEnd source = ends.database();
    private final PostgresEnd sink = ends.database();
    private final PostgresEnd state = ends.database();
    private final Rig rig = rig(sink, state);

    private Rig rig(End to, End store) {
        return ends.rig(source, StagedEnd.withState(to, store), Flow.Role.ON_DEMAND);
    }

    @BeforeEach
    void load() {
        source.execute("CREATE TABLE t (n int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1), (1)");
        assertFlows(rig);
    }

    @Test
    void aStateStoreThatWasRestoredHoldsTheTableAndDeliversNothingTwice() {
        rig.spec().stream("t", "suspend=true");
        source.execute("INSERT INTO t VALUES (2)");
        rig.sync();
        rig.close();
        String backup = Dumps.of(state);
        rig.spec().stream("t", "suspend=false");
        assertFlows(rig);
        rig.close();

        state.execute("DROP SCHEMA _schemahold CASCADE");
        Dumps.load(backup, state);

        List<HoldReport> holds = rig.sync().openHolds();
        assertThat(holds)
                .filteredOn(hold -> hold.scope() == Scope.TABLE)
                .flatExtracting(HoldReport::changes)
                .extracting(Change::kind)
                .containsExactly(Change.Kind.TABLE_DIVERGED);
        assertSame(rig, "t");
        source.execute("INSERT INTO t VALUES (3)");
        // The source may have let go of its log from the restored position on, which is a hold of its own.
        holds.forEach(hold ->
                rig.submit(Map.of(hold.name(), List.of(rig.request(hold, Action.RESYNC, "command", null)))));
        assertFlows(rig);
        assertSame(rig, "t");
    }

    @Test
    void aTableThatWasRestoredWithItsMarkerIsHeldAtTheNextSync() {
        sink.execute("CREATE TABLE old_rows AS TABLE t; CREATE TABLE old_markers AS TABLE _schemahold.markers");
        source.execute("INSERT INTO t VALUES (2)");
        assertFlows(rig);

        sink.execute(
                "DELETE FROM t; INSERT INTO t TABLE old_rows; DELETE FROM _schemahold.markers; INSERT INTO _schemahold.markers TABLE old_markers");

        assertHeld(rig, Change.Kind.TABLE_DIVERGED);
        source.execute("INSERT INTO t VALUES (3)");
        rig.sync();
        assertThat(sink.query("SELECT n FROM t")).hasSize(2);
        release(rig, Action.RESYNC);
        assertFlows(rig);
        assertSame(rig, "t");
    }

    @Test
    void aPipelineWithAnotherStateStoreIsHeldAndTheFirstGoesOnUntilItsTableIsTakenOver() {
        Rig other = rig(sink, ends.database());
        other.spec().set("id=other");

        assertHeld(other, Change.Kind.TABLE_DIVERGED);
        assertThat(other.report().openHolds().get(0).message())
                .contains("has no record of it", "state store is new", "another Pipeline writes the table")
                .doesNotContain("no longer matches");
        source.execute("INSERT INTO t VALUES (2)");
        assertFlows(rig);

        release(other, Action.RESYNC);
        assertFlows(other);
        source.execute("INSERT INTO t VALUES (3)");
        assertHeld(rig, Change.Kind.TABLE_DIVERGED);
        assertFlows(other);
        assertSame(other, "t");
    }

    @Test
    void twoSinksThatShareAStateStoreEachHaveTheirOwnTable() {
        Rig other = rig(ends.database(), state);
        other.spec().set("destination=other");

        assertFlows(other);
        assertSame(other, "t");
    }
}
