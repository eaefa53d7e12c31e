package dev.schemahold.engine.table;

import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.engine.state.DdlIntent;
import dev.schemahold.engine.state.ParkedTally;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.SnapshotOffset;
import dev.schemahold.engine.state.SpoolOffset;
import dev.schemahold.engine.state.TrackedTable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that can happen to a table. */
public sealed interface TableEvent {

    /** Events that only move the phase. They change nothing that is stored, so they need no transaction. */
    sealed interface OfFlow extends TableEvent {}

    /** More is known of the source: a new shape, or a longer spool. It has been stored. */
    record SourceChanged(TrackedTable tracked) implements OfFlow {}

    /** A schema check found that it must stand still, or with null that it need not. */
    record Stalled(@Nullable Problem why) implements OfFlow {}

    /** It is to be planned again, against this sight of the sink or with null a new one. */
    record PlanOutdated(@Nullable Observation seen) implements OfFlow {}

    record BackfillStarted() implements OfFlow {}

    /** A job's transaction was committed, and left it so. */
    record Committed(Table result) implements OfFlow {}

    /** A job failed or was given up, or the sink's marker is not the one that the last job left. */
    record RolledBack() implements OfFlow {}

    /** A commit of many tables' changes failed. Its own next go through its spool, which shows whose fault it was. */
    record DirectWriteFailed() implements OfFlow {}

    /** Events within a job's transaction, about its shape and rows. They count once that is committed. */
    sealed interface OfJob extends TableEvent {}

    /** No DDL is unaccounted for, and the stream owns its table. */
    record Recovered() implements OfJob {}

    /** This pass of an intent turns out to have run, and left this. */
    record DdlRecovered(DdlIntent intent, DdlIntent.Pass pass, PlanInput after) implements OfJob {}

    /** The planner's statements have run. */
    record Planned(PlanRun run) implements OfJob {}

    /** The table has the source's latest shape and all its rows. */
    record Rebuilt(AcceptedSchema accepted, List<String> sql) implements OfJob {}

    /** A write was undone, as it would have lost values. The next plan holds the table for this. */
    record WriteConflicted(Change change) implements OfJob {}

    /** The spool has been taken up to here. With a schema event, that was its last entry. */
    record Drained(SpoolOffset end, @Nullable SchemaEvent schemaEvent) implements OfJob {}

    /** Its next queued rows lack the values of these source columns. The next plan counts them as rewritten. */
    record CellsLacking(Set<Integer> columns) implements OfJob {}

    /** It is held, and all of the spool that can be looked at has been. */
    record SpoolBlocked() implements OfJob {}

    /** What is queued is given up, apart from what it said had happened to the table. */
    record SpoolSkipped(SourceChanges sourceChanges) implements OfJob {}

    record ParkedValuesCounted(ParkedTally tally) implements OfJob {}

    /** Its held rows have been fitted again up to this one; null when all have. */
    record Restored(@Nullable String upTo) implements OfJob {}

    /**
     * What was stored in clear has been brought under later masks and exclusions.
     *
     * @param masks see {@link TableState#redacted}
     * @param growth how many bytes the spool has gained
     * @param purged the columns whose held values are to go
     */
    record Redacted(@Nullable String masks, SchemaEvent incoming, long growth, Set<Integer> purged) implements OfJob {}

    record BackfillCaused(BackfillCause cause) implements OfJob {}

    /** The next backfill is given up. */
    record BackfillAbandoned(String why) implements OfJob {}

    record SnapshotMoved(SnapshotOffset offset) implements OfJob {}

    /** The log has passed all that its last snapshot saw. */
    record LogPassedSnapshot() implements OfJob {}

    /** Events within a job's transaction, about its holds. */
    sealed interface OfHold extends TableEvent {}

    /** These requests are being carried out, by these statements. */
    record ReleaseApproved(Hold hold, List<Request> requests, List<String> sql) implements OfHold {}

    record ReleaseRefused(Hold hold, List<Request> requests, String why) implements OfHold {}

    record ReleasePostponed(Hold hold, String why) implements OfHold {}

    /** A column's held values go, while no row can be written. What was held with them is fitted again once one can. */
    record ValuesDiscarded(int column) implements OfHold {}

    /** A request on the Pipeline's hold is passed to this table's part of it. */
    record ReleaseGranted(Hold hold, Request request) implements OfHold {}

    /** A job has written all that it will. This is where a hold becomes Released; see {@link TableHolds#finishReleases}. */
    record JobEnding() implements OfHold {}

    /** Its stream is gone, so only what may be an only copy is to stay. */
    record StreamRemoved() implements OfHold {}
}
