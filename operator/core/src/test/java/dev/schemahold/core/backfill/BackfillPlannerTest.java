package dev.schemahold.core.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.Backfill.Kind;
import dev.schemahold.core.backfill.BackfillCause.ColumnStale;
import dev.schemahold.core.backfill.BackfillCause.PartAttached;
import dev.schemahold.core.backfill.BackfillCause.PartialResyncAsked;
import dev.schemahold.core.backfill.BackfillCause.Plain;
import dev.schemahold.core.backfill.BackfillCause.Progressed;
import dev.schemahold.core.backfill.BackfillCause.RebuildAsked;
import dev.schemahold.core.backfill.BackfillCause.RowsIncomplete;
import dev.schemahold.core.backfill.BackfillCause.TablePlanned;
import dev.schemahold.core.backfill.BackfillPlanner.SinkOnly;
import dev.schemahold.core.backfill.Followup.Load;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.settings.Capabilities;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackfillPlannerTest {

    private static final BackfillPlanner LOG = new BackfillPlanner(Capabilities.LOG, true);
    private static final BackfillPlanner KEYLESS = new BackfillPlanner(Capabilities.LOG, false);
    private static final BackfillPlanner CURSOR = new BackfillPlanner(Capabilities.CURSOR, true);
    private static final BackfillPlanner SNAPSHOTS = new BackfillPlanner(Capabilities.SNAPSHOTS, true);

    private static final PartialResyncAsked RANGE = new PartialResyncAsked(List.of(), new Backfill.Range(1, "1", "9"));
    private static final ColumnStale COLUMN = new ColumnStale(2, false);
    private static final SinkOnly NOTHING = new SinkOnly(false, List.of());
    private static final SinkOnly ROWS = new SinkOnly(true, List.of());
    private static final SinkOnly NOTE = new SinkOnly(false, List.of("note"));

    private static BackfillQueue after(BackfillPlanner planner, BackfillCause... causes) {
        BackfillQueue pending = BackfillQueue.EMPTY;
        for (BackfillCause cause : causes) {
            pending = planner.plan(pending, cause);
        }
        return pending;
    }

    private static List<Kind> kinds(BackfillPlanner planner, BackfillCause... causes) {
        return after(planner, causes).all().stream().map(Backfill::kind).toList();
    }

    private static RowsIncomplete keys(int from, int count) {
        return new RowsIncomplete(IntStream.range(from, from + count)
                .mapToObj(i -> List.of("" + i))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    private static Progressed begun(Kind kind) {
        return new Progressed(Backfill.of(kind).past(List.of("5")));
    }

    @Test
    void noRowIsRemovedWhereTheSourceSendsNoDeletes() {
        assertThat(kinds(LOG, new TablePlanned(Load.DIVERGED))).containsExactly(Kind.RELOAD);
        assertThat(kinds(CURSOR, new TablePlanned(Load.DIVERGED))).containsExactly(Kind.MERGE);
        assertThat(kinds(CURSOR, Plain.BOOKMARK_INVALID)).containsExactly(Kind.MERGE);
    }

    @Test
    void adoptedRowsStayUnlessEveryPollWouldRemoveThem() {
        assertThat(kinds(LOG, new TablePlanned(Load.ADOPTED))).containsExactly(Kind.MERGE);
        assertThat(kinds(SNAPSHOTS, new TablePlanned(Load.ADOPTED))).containsExactly(Kind.RELOAD);
    }

    @Test
    void aPartOfATableIsReadAloneOnlyWhereRowsAreFoundByKeyAndNoPollReadsThemAll() {
        assertThat(kinds(LOG, COLUMN, new PartAttached("7"), keys(0, 1), new ColumnStale(3, true)))
                .containsExactly(Kind.COLUMNS, Kind.PART, Kind.KEYS, Kind.FILLED_CELLS);
        assertThat(List.of(COLUMN, new PartAttached("7"), keys(0, 1))).allSatisfy(cause -> {
            assertThat(kinds(KEYLESS, cause)).containsExactly(Kind.RELOAD);
            assertThat(kinds(SNAPSHOTS, cause)).containsExactly(Kind.RELOAD);
        });
        assertThat(kinds(LOG, RowsIncomplete.ANY)).containsExactly(Kind.RELOAD);
    }

    @Test
    void aReadThatHasNotBegunBringsWhatIsAskedLaterAndOneThatHasDoesNot() {
        assertThat(kinds(LOG, new TablePlanned(Load.CREATED), COLUMN)).containsExactly(Kind.FIRST);
        assertThat(kinds(LOG, new TablePlanned(Load.CREATED), begun(Kind.FIRST), COLUMN))
                .containsExactly(Kind.FIRST, Kind.COLUMNS);
        assertThat(after(LOG, COLUMN, new ColumnStale(5, false)).all())
                .containsExactly(Backfill.ofColumns(List.of(2, 5)));
    }

    @Test
    void aFirstLoadThatIsInterruptedMergesFromWhereItWas() {
        assertThat(after(LOG, new TablePlanned(Load.CREATED), begun(Kind.FIRST), Plain.FIRST_LOAD_INTERRUPTED)
                        .all())
                .containsExactly(Backfill.of(Kind.MERGE).past(List.of("5")));
        assertThat(kinds(LOG, new TablePlanned(Load.CREATED), Plain.FIRST_LOAD_INTERRUPTED))
                .containsExactly(Kind.FIRST);
    }

    @Test
    void aRebuildStandsInFrontAndLeavesTheOthersForWhenItIsRefused() {
        RebuildAsked rebuild = new RebuildAsked(List.of("TRUNCATE t"), false);

        assertThat(kinds(LOG, COLUMN, rebuild, keys(0, 1))).containsExactly(Kind.REBUILD, Kind.COLUMNS, Kind.KEYS);
        assertThat(kinds(LOG, COLUMN, rebuild, new Progressed(null))).containsExactly(Kind.COLUMNS);
        assertThat(after(LOG, new RebuildAsked(null, true), rebuild).all())
                .singleElement()
                .isEqualTo(Backfill.rebuild(rebuild.approved()).withDdlApplied());
        assertThat(after(LOG, new RebuildAsked(null, false), new RebuildAsked(rebuild.approved(), true))
                        .all())
                .containsExactly(Backfill.rebuild(null).withDdlApplied());
    }

    @Test
    void manyKeysAreReadInPiecesAndARangeStaysAsItWasAsked() {
        assertThat(after(LOG, RANGE, keys(0, 900), keys(800, 700)).all())
                .containsExactly(
                        Backfill.of(Kind.RELOAD).within(RANGE.range()),
                        Backfill.ofKeys(keys(0, 1000).keys()),
                        Backfill.ofKeys(keys(1000, 500).keys()));
    }

    @Test
    void aReadOfTheWholeTableForTooManyKeysRemovesNoRowAndLeavesTheRange() {
        assertThat(after(LOG, RANGE, keys(0, 30_000)).all())
                .containsExactly(
                        Backfill.of(Kind.MERGE), Backfill.of(Kind.RELOAD).within(RANGE.range()));
    }

    @Test
    void inAnyOrderEachReloadStaysAndNoneIsMadeUp() {
        TablePlanned reload = new TablePlanned(Load.DIVERGED);
        TablePlanned approved = new TablePlanned(Load.DIVERGED_AND_APPROVED);
        List<BackfillCause> causes = List.of(
                RANGE, Plain.KEY_NULL, reload, approved, COLUMN, new PartAttached("7"), keys(0, 1500), keys(0, 21_000));
        for (int seed = 0; seed < 100; seed++) {
            List<BackfillCause> asked = new Random(seed)
                    .ints(4, 0, causes.size())
                    .mapToObj(causes::get)
                    .toList();
            List<Backfill> reloads = asked.stream()
                    .filter(cause -> cause.equals(RANGE)
                            || cause.equals(approved)
                            || (cause.equals(reload) && !asked.contains(approved)))
                    .distinct()
                    .map(cause -> after(LOG, cause).all().get(0))
                    .toList();

            assertThat(after(LOG, asked.toArray(BackfillCause[]::new)).all().stream()
                            .filter(read -> read.kind() == Kind.RELOAD))
                    .as("seed %s", seed)
                    .containsExactlyInAnyOrderElementsOf(reloads);
        }
    }

    @Test
    void nothingIsQueuedForASourceThatCannotBeReadAgain() {
        assertThat(kinds(new BackfillPlanner(Capabilities.PUSH, true), RowsIncomplete.ANY, COLUMN))
                .isEmpty();
    }

    @Test
    void aPollComesOnlyWhenItIsDueAndNothingIsPending() {
        assertThat(CURSOR.next(BackfillQueue.EMPTY, false, true)).contains(Backfill.of(Kind.SINCE));
        assertThat(CURSOR.next(BackfillQueue.EMPTY, true, false)).contains(Backfill.of(Kind.SINCE));
        assertThat(SNAPSHOTS.next(BackfillQueue.EMPTY, true, false)).contains(Backfill.of(Kind.RELOAD));
        assertThat(CURSOR.next(after(CURSOR, COLUMN), true, false)).contains(Backfill.ofColumns(List.of(2)));
        assertThat(CURSOR.next(BackfillQueue.EMPTY, false, false)).isEmpty();
        assertThat(LOG.next(BackfillQueue.EMPTY, true, false)).isEmpty();
    }

    @Test
    void aChangeToWhatRowsAreFoundByReloadsTheTable() {
        assertThat(LOG.loadFor(Load.NONE, Set.of(2), List.of(1), true, false)).isEqualTo(Load.NONE);
        assertThat(LOG.loadFor(Load.NONE, Set.of(1), List.of(1), false, true)).isEqualTo(Load.DIVERGED);
        assertThat(KEYLESS.loadFor(Load.NONE, Set.of(2), List.of(), false, false))
                .isEqualTo(Load.DIVERGED);
        assertThat(KEYLESS.loadFor(Load.NONE, Set.of(), List.of(), true, true)).isEqualTo(Load.DIVERGED_AND_APPROVED);
        assertThat(KEYLESS.loadFor(Load.CREATED, Set.of(2), List.of(), false, true))
                .isEqualTo(Load.CREATED);
    }

    @Test
    void aReloadWithNoKeyIsKnownToLoseWhatOnlyTheSinkHas() {
        assertThat(List.of(NOTHING, ROWS, NOTE)).map(KEYLESS::reloadWouldLose).containsExactly(false, true, true);
        assertThat(List.of(NOTHING, ROWS, NOTE)).noneMatch(LOG::reloadWouldLose);
    }

    @Test
    void aReloadThatLostSomethingIsHeldUnlessAPersonAskedForIt() {
        assertThat(LOG.lossIn(ROWS, true, false)).map(Change::kind).contains(Change.Kind.ROWS_MISSING);
        assertThat(KEYLESS.lossIn(ROWS, true, false)).map(Change::kind).contains(Change.Kind.ROWS_UNMATCHED);
        assertThat(KEYLESS.lossIn(NOTE, true, true)).map(Change::to).contains("note");
        assertThat(LOG.lossIn(ROWS, false, false)).isEmpty();
        assertThat(LOG.lossIn(NOTHING, true, false)).isEmpty();
        assertThat(SNAPSHOTS.lossIn(ROWS, true, false)).isEmpty();
        assertThat(List.of(new TablePlanned(Load.DIVERGED), new TablePlanned(Load.DIVERGED_AND_APPROVED), RANGE))
                .map(cause -> LOG.guards(after(LOG, cause).all().get(0)))
                .containsExactly(true, false, false);
        assertThat(kinds(LOG, new TablePlanned(Load.DIVERGED), Plain.REMOVAL_HELD))
                .containsExactly(Kind.MERGE);
    }

    @Test
    void onlyAReadThatAPersonAskedForIsGivenUp() {
        Problem lasting = new Problem(Reason.STATEMENT_FAILED, "no", Problem.REPORT);

        assertThat(LOG.givesUp(Backfill.rebuild(null), lasting, true)).isTrue();
        assertThat(LOG.givesUp(Backfill.rebuild(null).withDdlApplied(), lasting, false))
                .isTrue();
        assertThat(LOG.givesUp(
                        Backfill.rebuild(null), new Problem(Reason.LOCK_TIMEOUT, "later", Problem.RETRIED), true))
                .isFalse();
        assertThat(LOG.givesUp(Backfill.of(Kind.RELOAD), lasting, true)).isFalse();
    }

    @Test
    void aRebuildIsObsoleteOnceItsTableIsGoneOrThePipelineNoLongerReplacesTables() {
        assertThat(LOG.obsolete(Backfill.rebuild(List.of()), true, true))
                .map(Problem::reason)
                .contains(Reason.TABLE_MISSING);
        assertThat(LOG.obsolete(Backfill.rebuild(null), false, false)).isPresent();
        assertThat(LOG.obsolete(Backfill.rebuild(List.of()), false, false)).isEmpty();
    }
}
