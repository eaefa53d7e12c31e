package dev.schemahold.core.backfill;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.settings.Capabilities;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides what is read from the source for one table, and when a read must be held because it would lose something
 * that only the sink has. Pure.
 *
 * @param keyed whether the table's rows can be found by a key. One with none can only be replaced as a whole.
 */
public record BackfillPlanner(Capabilities source, boolean keyed) {

    /**
     * What the sink has of a table that the source cannot give back.
     *
     * @param rows whether it may have rows that the source lost without a delete, or never had
     * @param columns those that the source does not fill
     */
    public record SinkOnly(boolean rows, List<String> columns) {}

    /** The reads that are pending once this has happened. */
    public BackfillQueue plan(BackfillQueue pending, BackfillCause cause) {
        if (!source.rereadable() && !(cause instanceof BackfillCause.Progressed)) {
            return source.resends() && keyed ? resend(pending, cause) : BackfillQueue.EMPTY;
        } else if (cause instanceof BackfillCause.TablePlanned planned) {
            return whole(planned.load()).map(pending::plus).orElse(pending);
        } else if (cause instanceof BackfillCause.ColumnStale stale) {
            return part(
                    pending,
                    Backfill.ofColumns(Set.of(stale.column()))
                            .as(stale.leftEmpty() ? Backfill.Kind.FILLED_CELLS : Backfill.Kind.COLUMNS));
        } else if (cause instanceof BackfillCause.PartAttached attached) {
            return part(pending, Backfill.ofPart(attached.part()));
        } else if (cause instanceof BackfillCause.RowsIncomplete rows) {
            return part(
                    pending,
                    rows.keys().contains(List.<String>of())
                            ? Backfill.of(Backfill.Kind.RELOAD)
                            : Backfill.ofKeys(rows.keys()));
        } else if (cause instanceof BackfillCause.RebuildAsked asked) {
            Backfill rebuild = Backfill.rebuild(asked.approved());
            return pending.plus(asked.ddlApplied() ? rebuild.withDdlApplied() : rebuild);
        } else if (cause instanceof BackfillCause.PartialResyncAsked asked) {
            Backfill backfill =
                    asked.columns().isEmpty() ? Backfill.of(Backfill.Kind.RELOAD) : Backfill.ofColumns(asked.columns());
            return pending.plus(backfill.within(asked.range()));
        } else if (cause instanceof BackfillCause.Progressed progressed) {
            return pending.advance(progressed.rest());
        }
        return switch ((BackfillCause.Plain) cause) {
            case BOOKMARK_INVALID, KEY_NULL -> pending.plus(Backfill.of(Backfill.Kind.MERGE));
            case FIRST_LOAD_INTERRUPTED ->
                pending.firstLoadBegun() ? pending.advance(pending.all().get(0).as(Backfill.Kind.MERGE)) : pending;
            case REMOVAL_HELD ->
                pending.nextIs(Backfill.Kind.RELOAD) ? pending.advance(Backfill.of(Backfill.Kind.MERGE)) : pending;
            case NOTHING_TO_READ -> BackfillQueue.EMPTY;
        };
    }

    /** Such a source sends all of a table or nothing, and no row is removed. A row that its log lacks comes with the first load. */
    private static BackfillQueue resend(BackfillQueue pending, BackfillCause cause) {
        if (cause instanceof BackfillCause.ColumnStale
                || (cause instanceof BackfillCause.TablePlanned planned && planned.load() != Followup.Load.NONE)) {
            return pending.plus(Backfill.of(Backfill.Kind.MERGE));
        }
        return cause == BackfillCause.Plain.NOTHING_TO_READ ? BackfillQueue.EMPTY : pending;
    }

    private Optional<Backfill> whole(Followup.Load load) {
        return switch (load) {
            case NONE -> Optional.empty();
            case CREATED -> Optional.of(Backfill.of(Backfill.Kind.FIRST));
            // A poll of the whole table would remove the adopted rows anyway.
            case ADOPTED ->
                Optional.of(Backfill.of(source.pollsWholeTable() ? Backfill.Kind.RELOAD : Backfill.Kind.MERGE));
            // Where no delete is sent, the sink may have the only copy of a row.
            case DIVERGED ->
                Optional.of(Backfill.of(source.sendsDeletes() ? Backfill.Kind.RELOAD : Backfill.Kind.MERGE));
            case DIVERGED_AND_APPROVED -> Optional.of(Backfill.approvedReload());
            case REPLACED -> Optional.of(Backfill.rebuild(null));
        };
    }

    /** Queues a read of some rows or cells, or of the whole table where they cannot be found by key or need not be. */
    private BackfillQueue part(BackfillQueue pending, Backfill backfill) {
        return pending.plus(keyed && !source.pollsWholeTable() ? backfill : Backfill.of(Backfill.Kind.RELOAD));
    }

    /**
     * What to read now: the first that is pending, or else the stream's poll if that is due.
     *
     * @param lacksBookmark whether its first load was skipped, so that a poll must note at once where its cursor is
     */
    public Optional<Backfill> next(BackfillQueue pending, boolean pollDue, boolean lacksBookmark) {
        return pending.next().or(() -> switch (pollDue || lacksBookmark ? source.poll() : Capabilities.Poll.NOTHING) {
            case NOTHING -> Optional.empty();
            case SINCE_CURSOR -> Optional.of(Backfill.of(Backfill.Kind.SINCE));
            case WHOLE_TABLE -> Optional.of(Backfill.of(Backfill.Kind.RELOAD));
        });
    }

    /**
     * Whether a table that has just become the stream's own is left without the source's rows, under {@code initialLoad: none}.
     *
     * @param allNew whether none of its rows is older than the stream, or it takes the place of a table that was delivered
     */
    public boolean skipsFirstLoad(boolean initialLoad, boolean allNew) {
        return !initialLoad && !allNew;
    }

    /** Whether a round of this backfill does all that the stream's poll would. */
    public boolean servesPoll(Backfill backfill) {
        return backfill.kind() == Backfill.Kind.SINCE
                || (source.pollsWholeTable() && backfill.whole() && !backfill.started());
    }

    /**
     * How much of the table a schema plan needs read. A row is found by its key, or with none by all its values: when
     * those change, so may every row's identity.
     *
     * @param found what the plan itself has found
     * @param stale the columns that it wants read again
     * @param heldRowsReshaped whether it changes columns of which values are held
     * @param decided whether a person chose the plan, and so was shown what a reload loses
     */
    public Followup.Load loadFor(
            Followup.Load found, Set<Integer> stale, List<Integer> key, boolean heldRowsReshaped, boolean decided) {
        boolean identityChanges = keyed ? !Collections.disjoint(stale, key) : heldRowsReshaped || !stale.isEmpty();
        Followup.Load load = found == Followup.Load.NONE && identityChanges ? Followup.Load.DIVERGED : found;
        return load == Followup.Load.DIVERGED && !keyed && decided ? Followup.Load.DIVERGED_AND_APPROVED : load;
    }

    /** Whether a reload is known beforehand to lose something. A stream that is reloaded at every poll, or never, has nothing to lose. */
    public boolean reloadWouldLose(SinkOnly own) {
        return !keyed
                && source.logged()
                && source.rereadable()
                && (own.rows() || !own.columns().isEmpty());
    }

    /** Whether a reload is to be judged by {@link #lossIn} before it is committed. One that a person asked for is not. */
    public boolean guards(Backfill reload) {
        return reload.range() == null && reload.approved() == null;
    }

    /**
     * Why a guarded reload that has run must be undone, and its table held.
     *
     * @param lostValues whether it removed rows with values in the sink's own columns, where the source may only have changed them
     */
    public Optional<Change> lossIn(SinkOnly own, boolean removedRows, boolean lostValues) {
        if (lostValues) {
            return Optional.of(unmatched(own.columns()));
        } else if (removedRows && own.rows() && source.logged()) {
            return Optional.of(keyed ? Change.ofTable(Change.Kind.ROWS_MISSING, null, null) : unmatched(List.of()));
        }
        return Optional.empty();
    }

    /** The change for rows that cannot be matched with the sink's, which have values in these columns of its own. */
    public static Change unmatched(List<String> columns) {
        return Change.ofTable(Change.Kind.ROWS_UNMATCHED, null, columns.isEmpty() ? null : String.join(", ", columns));
    }

    /**
     * Whether a read that failed is given up rather than tried again. Only one that a person asked for can be, or a
     * rebuild whose DDL has run, which then goes on as a reload.
     *
     * @param established whether the table is the stream's own already
     */
    public boolean givesUp(Backfill backfill, Problem problem, boolean established) {
        boolean asked = backfill.range() != null
                || (backfill.kind() == Backfill.Kind.REBUILD && (established || backfill.approved() != null));
        return (asked || backfill.ddlApplied()) && problem.reason().needsPerson();
    }

    /**
     * Why a pending rebuild can no longer be carried out, or is no longer wanted.
     *
     * @param mayReplace whether the table is the stream's own, or the Pipeline says to replace one that is not
     */
    public Optional<Problem> obsolete(Backfill rebuild, boolean gone, boolean mayReplace) {
        if (gone) {
            return Optional.of(new Problem(
                    Reason.TABLE_MISSING,
                    "the table no longer exists at the source",
                    "Restore it there, or remove its stream"));
        } else if (!source.sendsRows() || (!mayReplace && rebuild.approved() == null)) {
            return Optional.of(new Problem(
                    Reason.INVALID_STREAM,
                    "the Pipeline changed before the table was rebuilt",
                    "Request the resync again if it is still needed"));
        }
        return Optional.empty();
    }
}
