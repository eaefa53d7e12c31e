package dev.schemahold.engine.table;

import static dev.schemahold.core.settings.SchemaPolicy.ACCEPT;
import static dev.schemahold.core.settings.SchemaPolicy.BLOCK;
import static dev.schemahold.core.settings.SchemaPolicy.QUARANTINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.backfill.BackfillPlanner;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.engine.state.TableState;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableMachineTest {

    private static final Problem STALL = new Problem(Reason.INVALID_STREAM, "a name is wrong", "Correct it");
    private static final BackfillCause FIRST_ROUND =
            new BackfillCause.Progressed(Backfill.of(Backfill.Kind.FIRST).past(List.of("5")));
    private static final BackfillCause FINISHED = new BackfillCause.Progressed(null);

    private static DrivenTable withHold(SchemaPolicy policy) {
        return DrivenTable.streaming(policy).addColumn().drainSchemaEvent().plan();
    }

    private static DrivenTable removed(DrivenTable driven) {
        return driven.on(new TableEvent.SourceChanged(driven.table().tracked().withPresence(false, true)));
    }

    private static List<HistoryEntry.Kind> history(DrivenTable driven) {
        return driven.effects().stream()
                .flatMap(effect -> effect instanceof TableEffect.AppendHistory append
                        ? Stream.of(append.entry().kind())
                        : Stream.empty())
                .toList();
    }

    @Test
    void aNewTableIsRecoveredPlannedLoadedAndDrainedBeforeItStreams() {
        DrivenTable driven = new DrivenTable(ACCEPT);

        assertThat(driven.phase()).isInstanceOf(Phase.Recovering.class);
        assertThat(driven.on(new TableEvent.Recovered()).phase()).isInstanceOf(Phase.Unplanned.class);
        assertThat(history(driven.plan())).containsExactly(HistoryEntry.Kind.TABLE_CREATED);
        assertThat(driven.table().state().backfills().all()).containsExactly(Backfill.of(Backfill.Kind.FIRST));
        assertThat(driven.backfill(FIRST_ROUND).spoolRows().phase()).isInstanceOf(Phase.Loading.class);
        assertThat(driven.table()).matches(Table::takesBackfill).doesNotMatch(Table::needsAdvance);
        assertThat(driven.backfill(FINISHED).phase()).isInstanceOf(Phase.Draining.class);
        assertThat(driven.table()).matches(Table::needsAdvance).doesNotMatch(Table::takesBackfill);
        assertThat(driven.drain().phase()).isInstanceOf(Phase.Streaming.class);
    }

    @Test
    void aNewShapeStopsTheRowsUntilItIsPlannedAndHasItsColumnRead() {
        DrivenTable driven = DrivenTable.streaming(ACCEPT).addColumn();

        assertThat(driven.phase()).isInstanceOf(Phase.Unplanned.class);
        assertThat(driven.drainSchemaEvent().plan().phase()).isInstanceOf(Phase.Streaming.class);
        assertThat(history(driven)).containsExactly(HistoryEntry.Kind.SCHEMA_CHANGED);
        assertThat(driven.table().state().backfills().all()).containsExactly(Backfill.ofColumns(List.of(3)));
    }

    @Test
    void aHeldColumnLeavesTheTableStreamingAndPlanningAgainChangesNothing() {
        DrivenTable driven = withHold(QUARANTINE);
        TableState state = driven.table().state();

        assertThat(driven.phase()).isInstanceOf(Phase.Streaming.class);
        assertThat(history(driven)).containsExactly(HistoryEntry.Kind.HOLD_OPENED);
        assertThat(driven.plan().table().state()).isEqualTo(state);
        assertThat(driven.effects()).isEmpty();
    }

    @Test
    void aHeldTableLooksAtItsSpoolOnceAndThenOnlyQueues() {
        DrivenTable driven = withHold(BLOCK).spoolRows();

        assertThat(driven.table()).matches(Table::held).matches(Table::needsAdvance);
        assertThat(driven.on(new TableEvent.SpoolBlocked()).spoolRows().table())
                .matches(Table::held)
                .doesNotMatch(Table::needsAdvance)
                .doesNotMatch(Table::takesBackfill);
    }

    @Test
    void aHoldIsReleasedOnlyOnceItsSpoolItsBackfillAndItsValuesAreDelivered() {
        List<UnaryOperator<DrivenTable>> work =
                List.of(DrivenTable::drain, driven -> driven.backfill(FINISHED), driven -> driven.park(0));
        for (int last = 0; last < work.size(); last++) {
            DrivenTable driven = withHold(QUARANTINE).park(2).spoolRows().release(Action.APPLY);
            for (int other = 1; other < work.size(); other++) {
                work.get((last + other) % work.size()).apply(driven);
            }

            assertThat(driven.on(new TableEvent.JobEnding()).hold().state()).isEqualTo(HoldState.RELEASING);
            assertThat(work.get(last)
                            .apply(driven)
                            .on(new TableEvent.JobEnding())
                            .hold()
                            .state())
                    .isEqualTo(HoldState.RELEASED);
            assertThat(history(driven)).containsExactly(HistoryEntry.Kind.HOLD_RELEASED);
        }
    }

    @Test
    void valuesThatStillDoNotFitKeepTheHoldFromBeingCalledReleased() {
        DrivenTable driven = withHold(QUARANTINE).park(2).release(Action.APPLY).backfill(FINISHED);

        assertThat(driven.park(1)
                        .on(new TableEvent.Restored(null))
                        .on(new TableEvent.JobEnding())
                        .hold()
                        .state())
                .isEqualTo(HoldState.SUPERSEDED);
    }

    @Test
    void aColumnThatIsStillToBeReadIsNotCalledReleasedBehindATableHold() {
        DrivenTable driven = withHold(QUARANTINE)
                .release(Action.APPLY)
                .on(new TableEvent.WriteConflicted(BackfillPlanner.unmatched(List.of("note"))))
                .plan();

        assertThat(driven.phase()).isInstanceOf(Phase.Held.class);
        assertThat(driven.on(new TableEvent.JobEnding()).hold().state()).isEqualTo(HoldState.RELEASING);
    }

    @Test
    void aDiscardClosesTheHoldTogetherWithTheLossOfItsValues() {
        DrivenTable driven = withHold(QUARANTINE).park(2).release(Action.DISCARD);

        assertThat(driven.hold().outcome()).startsWith("Dropped 2 held values");
        assertThat(driven.effects()).contains(new TableEffect.DiscardHeld(Set.of(3)));
    }

    @Test
    void aRebuildGivesUpTheSpoolAndEndsItsHold() {
        DrivenTable driven = withHold(BLOCK).spoolRows().release(Action.RESYNC);

        assertThat(driven.phase()).isInstanceOf(Phase.Rebuilding.class);
        driven.on(new TableEvent.Rebuilt(driven.table().state().accepted(), List.of()));
        assertThat(driven.table()).matches(Table::unplanned).doesNotMatch(Table::hasBacklog);
        assertThat(history(driven)).containsExactly(HistoryEntry.Kind.TABLE_RESYNCED);
        assertThat(history(driven.on(new TableEvent.JobEnding()))).containsExactly(HistoryEntry.Kind.HOLD_RELEASED);
    }

    @Test
    void aRebuildThatIsGivenUpRefusesItsHoldAndKeepsTheSpool() {
        DrivenTable driven =
                withHold(BLOCK).spoolRows().release(Action.RESYNC).on(new TableEvent.BackfillAbandoned("a view"));

        assertThat(driven.hold()).extracting(Hold::state, Hold::outcome).containsExactly(HoldState.REFUSED, "a view");
        assertThat(driven.phase()).isInstanceOf(Phase.Recovering.class);
        assertThat(driven.table().hasBacklog()).isTrue();
    }

    @Test
    void aWriteThatWouldLoseValuesHoldsTheTableAtItsNextPlan() {
        DrivenTable driven = DrivenTable.streaming(ACCEPT)
                .on(new TableEvent.WriteConflicted(BackfillPlanner.unmatched(List.of("note"))));

        assertThat(driven.phase()).isInstanceOf(Phase.Unplanned.class);
        assertThat(driven.plan().phase()).isInstanceOf(Phase.Held.class);
    }

    @Test
    void whatTheSourceDoesDuringABackfillOutlastsThatRoundsCommit() {
        Table result = DrivenTable.streaming(ACCEPT).table();
        DrivenTable rows = DrivenTable.streaming(ACCEPT)
                .on(new TableEvent.BackfillStarted())
                .spoolRows();
        DrivenTable shape = DrivenTable.streaming(ACCEPT)
                .on(new TableEvent.BackfillStarted())
                .addColumn();

        assertThat(List.of(rows.phase(), shape.phase()))
                .containsExactly(new Phase.Backfilling(false), new Phase.Backfilling(true));
        assertThat(rows.on(new TableEvent.Committed(result)).phase()).isInstanceOf(Phase.Draining.class);
        assertThat(shape.on(new TableEvent.Committed(result)).phase()).isEqualTo(new Phase.Unplanned(null));
    }

    @Test
    void afterAFailedDirectWriteChangesGoThroughTheSpoolUntilSomeAreDelivered() {
        DrivenTable driven = DrivenTable.streaming(ACCEPT)
                .on(new TableEvent.DirectWriteFailed())
                .on(new TableEvent.Recovered())
                .plan();

        assertThat(driven.phase()).isInstanceOf(Phase.Draining.class);
        assertThat(driven.spoolRows().drain().phase()).isInstanceOf(Phase.Streaming.class);
    }

    @Test
    void aTableThatWasStoppedBeginsAgainByRecovering() {
        DrivenTable driven = DrivenTable.streaming(ACCEPT).on(new TableEvent.Stalled(STALL));

        assertThat(driven.spoolRows().phase()).isInstanceOf(Phase.Stopped.class);
        assertThat(driven.on(new TableEvent.Stalled(null)).phase()).isEqualTo(new Phase.Recovering(null));
    }

    @Test
    void aRemovedStreamKeepsOnlyTheHoldsThatHaveValuesAndOffersToDiscardThose() {
        DrivenTable withValues = removed(withHold(QUARANTINE).park(1)).on(new TableEvent.StreamRemoved());
        DrivenTable without = removed(withHold(QUARANTINE)).on(new TableEvent.StreamRemoved());

        assertThat(withValues.phase()).isEqualTo(new Phase.Retired(true));
        assertThat(withValues.hold().options()).extracting(Option::action).containsExactly(Action.DISCARD);
        assertThat(without.hold().state()).isEqualTo(HoldState.SUPERSEDED);
    }

    @Test
    void noEventOnTheFlowsThreadChangesWhatIsStoredOrLetsAnUnplannedTableBeWritten() {
        List<Consumer<DrivenTable>> events = List.of(
                DrivenTable::spoolRows,
                DrivenTable::addColumn,
                TableMachineTest::removed,
                driven -> driven.on(new TableEvent.Stalled(STALL)),
                driven -> driven.on(new TableEvent.Stalled(null)),
                driven -> driven.on(new TableEvent.PlanOutdated(null)),
                driven -> driven.on(new TableEvent.BackfillStarted()),
                driven -> driven.on(new TableEvent.RolledBack()),
                driven -> driven.on(new TableEvent.DirectWriteFailed()));
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            DrivenTable driven = withHold(SchemaPolicy.values()[random.nextInt(SchemaPolicy.values().length)]);
            for (int step = 0; step < 6; step++) {
                Table before = driven.table();
                events.get(random.nextInt(events.size())).accept(driven);

                assertThat(driven.table().state()).as("seed %s", seed).isEqualTo(before.state());
                assertThat(driven.effects()).as("seed %s", seed).isEmpty();
                assertThat(driven.table().flows() && !before.flows())
                        .as("seed %s", seed)
                        .isFalse();
            }
        }
    }
}
