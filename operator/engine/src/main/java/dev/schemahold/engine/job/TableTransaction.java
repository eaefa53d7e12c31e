package dev.schemahold.engine.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.backfill.BackfillCause;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.plan.PlanSettings;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.spool.Spool;
import dev.schemahold.engine.staged.SinkRecords;
import dev.schemahold.engine.staged.StagedCommit;
import dev.schemahold.engine.staged.UndoLog;
import dev.schemahold.engine.state.ParkedTally;
import dev.schemahold.engine.state.PendingBatch;
import dev.schemahold.engine.state.SpoolOffset;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.TableWrite;
import dev.schemahold.engine.state.Tokens;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEffect;
import dev.schemahold.engine.table.TableEvent;
import dev.schemahold.engine.table.TableMachine;
import dev.schemahold.engine.write.KeyedWriter;
import dev.schemahold.engine.write.ParkedValues;
import dev.schemahold.engine.write.RowIdentity;
import dev.schemahold.engine.write.TableWriter;
import dev.schemahold.spi.state.HeldValueStore;
import dev.schemahold.spi.state.StateTransaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table within a {@link FlowTransaction}. A job tells it what happened, and it has {@link TableMachine} work out the
 * next state and carries out the effects. Nothing counts until the transaction is committed.
 */
public final class TableTransaction {

    private final FlowTransaction flow;
    private final Table start;
    private final ParkedValues parkedValues;
    private final List<HistoryEntry> history = new ArrayList<>();
    private Table table;
    private @Nullable TableWriter writer;
    private @Nullable UndoLog undoLog;
    private boolean hasIntent;
    private boolean freed;
    private boolean comparedTableId;

    public TableTransaction(FlowTransaction flow, Table table) {
        if (table.phase() instanceof Phase.Backfilling) {
            throw new IllegalStateException("A backfill has the table");
        }
        this.flow = flow;
        this.table = table;
        start = table;
        parkedValues = new ParkedValues(this::heldValues, table.state().parked());
    }

    private HeldValueStore heldValues() {
        if (!term().staged()) {
            return flow.reading().tx().heldValues(start.id());
        }
        if (undoLog == null) {
            undoLog = new UndoLog(flow.reading().tx(), start.id(), () -> parkedValues.batchSize());
        }
        return undoLog;
    }

    /** The table as the events so far have left it. Writers park values with no event each, so their tally is one here. */
    Table table() {
        ParkedTally tally = parkedValues.tally();
        if (!tally.equals(table.state().parked())) {
            table = TableMachine.on(table, new TableEvent.ParkedValuesCounted(tally), term().settings(), now())
                    .table();
        }
        return table;
    }

    void apply(TableEvent event) {
        TableMachine.Transition transition = TableMachine.on(table(), event, term().settings(), now());
        table = transition.table();
        transition.effects().forEach(this::perform);
    }

    void backfill(BackfillCause cause) {
        apply(new TableEvent.BackfillCaused(cause));
    }

    void perform(TableEffect effect) {
        if (effect instanceof TableEffect.AppendHistory append) {
            history.add(append.entry());
        } else if (effect instanceof TableEffect.TruncateRows truncate) {
            writer(truncate.layout()).truncate();
        } else if (effect instanceof TableEffect.MaskRows mask) {
            RedactJob.maskRows(this, mask.table(), mask.columns());
        } else if (parkedValues.isEmpty()) {
            return;
        } else if (effect instanceof TableEffect.ClearHeld) {
            flow.writing();
            parkedValues.clear();
        } else if (effect instanceof TableEffect.ClearRereadable) {
            flow.writing();
            AcceptedSchema accepted = table.state().accepted();
            if (accepted.key().isEmpty()) {
                parkedValues.clear();
            } else {
                parkedValues.keepOnlyWithdrawn(
                        accepted.mappings().stream().map(ColumnMapping::id).collect(toSet()));
            }
        } else if (effect instanceof TableEffect.PurgeHeld purge) {
            RedactJob.purgeHeld(this, purge.columns());
        } else if (effect instanceof TableEffect.DiscardHeld discard) {
            RestoreJob.discard(this, discard.columns());
        } else {
            parkedValues.forgetMisfits(((TableEffect.ForgetMisfits) effect).columns());
        }
    }

    TableState state() {
        return table().state();
    }

    FlowTransaction flow() {
        return flow;
    }

    LeaseTerm term() {
        return flow.term();
    }

    ParkedValues parkedValues() {
        return parkedValues;
    }

    StreamSettings stream() {
        return requireNonNull(table.stream());
    }

    PlanSettings settings() {
        return new PlanSettings(
                stream(),
                term().settings().destination(),
                term().dialect(),
                term().objects().known());
    }

    Instant now() {
        return term().now();
    }

    /** The spool's next few entries. */
    List<Spool.Item> queued(SpoolOffset from) {
        long end = table.tracked().spooled().entries();
        return from.entries() >= end
                ? List.of()
                : Spool.of(flow.reading(), table.id()).read(from).stream()
                        .filter(item -> item.end().entries() <= end)
                        .toList();
    }

    TableWriter writer(RowLayout layout) {
        noteChanges();
        writer = TableWriter.of(flow.writingSink(), layout, term().dialect(), parkedValues, now());
        return writer;
    }

    /** The writer that the caller had, if it is still the latest and a new one would be the same. */
    TableWriter writerAfter(@Nullable TableWriter last, RowLayout layout) {
        return last != null && last.equals(writer) && last.isAsNewFor(layout) ? last : writer(layout);
    }

    /** For a table whose rows are known to have a key. */
    KeyedWriter keyedWriter(RowLayout layout) {
        return (KeyedWriter) writer(layout);
    }

    RowIdentity identity(RowLayout layout) {
        return RowIdentity.of(layout, term().dialect());
    }

    private void noteChanges() {
        if (writer != null && writer.changed()) {
            flow.changed();
        }
    }

    /** The columns that only the sink has, apart from those whose values someone has agreed to lose. */
    List<Column> ownColumns(TableWriter of) {
        return of.ownColumns().stream()
                .filter(column -> !table.sinkOnly().givenUp().contains(column.name()))
                .toList();
    }

    /** Notes that a DDL intent is stored, which this transaction's commit makes needless. */
    void hasIntent() {
        hasIntent = true;
    }

    /** Fails if a staged table is not the one that the last batch went to. It looks once, so it comes before the job's own DDL. */
    void requireSameTable() {
        TableName name = start.state().accepted().table();
        if (!comparedTableId && name != null && Markers.isReplaced(this, name)) {
            throw new Failure(
                    Reason.DESTINATION_CHANGED, "Another table has taken the place of " + name, Problem.RETRIED);
        }
        comparedTableId = true;
    }

    /** Whether no event has changed the stored state. */
    boolean unchanged() {
        return state().equals(start.state()) && history.isEmpty();
    }

    /** Closes the releases that are now complete, opens holds for newly parked values, and commits. */
    Table commit() {
        TableWrite write = conclude();
        TableName from = start.state().accepted().table();
        TableName to = write.state().accepted().table();
        // A table that has diverged may be another flow's.
        boolean frees = freed && !Markers.diverged(write.state());
        if (term().staged() && (flow.changedSink() || frees || !Objects.equals(from, to))) {
            requireSameTable();
            TableName name = requireNonNull(from == null ? to : from);
            String previous = from == null
                    ? term().sinkRecords().marker(flow.readingSink(), name)
                    : StagedCommit.marker(flow.reading(), table.id());
            StagedCommit.run(
                    flow,
                    new PendingBatch(
                            name,
                            previous,
                            requireNonNullElse(to, name),
                            Tokens.random(16) + (frees ? StagedCommit.FREED : ""),
                            to == null
                                    ? null
                                    : flow.readingSink().assignTableId(to).orElse(null),
                            write));

        } else {
            store(write);
            flow.finish();
        }
        return table;
    }

    /** The same within a transaction that the caller commits, and that writes no staged sink. */
    public Table save() {
        store(conclude());
        return table;
    }

    private TableWrite conclude() {
        PlanJob.conclude(this);
        TableState was = start.state();
        TableState state = state();
        if (!table.tracked().detached()
                && !Objects.equals(state.accepted().table(), was.accepted().table())) {
            claim();
        }
        nameHeldValues(was, state);
        noteChanges();
        return new TableWrite(
                table.id(), state, was.drained(), Hold.forgotten(was.holds(), state.holds()), history, hasIntent);
    }

    private void store(TableWrite write) {
        if (undoLog != null) {
            undoLog.forget();
        }
        if (hasIntent || !unchanged()) {
            flow.write(write);
        }
    }

    /** Lets another stream have the table. */
    void unclaim() {
        flow.writing().tx().unclaim(table.id());
        freed = true;
    }

    /** Makes the accepted schema's table the stream's own, and fails when another has it. */
    void claim() {
        TableName name = table.state().accepted().table();
        if (name != null && term().owners().check(flow.reading(), table.id(), name)) {
            return;
        }
        // Unclaiming reads every owner. A stream with no table has no claim, unless a staged batch that made one was
        // undone.
        if (start.state().accepted().table() != null || term().staged()) {
            flow.writing().tx().unclaim(table.id());
        }
        if (name != null) {
            term().owners().claim(flow.writing(), table.id(), name);
        }
    }

    /** Keeps what readers see of held values in step with the columns' names and holds. */
    private void nameHeldValues(TableState was, TableState state) {
        AcceptedSchema accepted = state.accepted();
        boolean renamed = !accepted.equals(was.accepted()) || !state.holds().equals(was.holds());
        if (!parkedValues.isEmpty()
                && accepted.key().equals(was.accepted().key())
                && !keyNames(accepted).equals(keyNames(was.accepted()))) {
            flow.writing();
            parkedValues.renameKey(keyNames(accepted), term().dialect());
        }
        if (!parkedValues.isEmpty() && (renamed || was.parked().entries() == 0)) {
            flow.writing().tx().saveColumnNames(columnNames(state));
        }
        // A table that has diverged may be another flow's, whose marker a write would move.
        if (term().staged() && !Markers.diverged(state)) {
            listHeldCells(was, state, renamed);
        }
    }

    private void listHeldCells(TableState was, TableState state, boolean renamed) {
        TableName name = state.accepted().table();
        boolean retaken = Markers.diverged(was) && name != null;
        if (retaken) {
            // The same job may have renamed it.
            Stream.of(was.accepted().table(), name)
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(listed -> term().sinkRecords().forgetHeldCells(flow.writingSink(), listed));
        }
        boolean all = retaken || renamed;
        if ((all && !parkedValues.isEmpty()) || (undoLog != null && !undoLog.isEmpty())) {
            term().sinkRecords()
                    .listHeldCells(
                            flow.writingSink(),
                            table.id(),
                            columnNames(state),
                            heldValues(),
                            all || undoLog == null ? null : undoLog.changedRows(),
                            parkedValues.batchSize());
        }
    }

    private List<StateTransaction.ColumnName> columnNames(TableState state) {
        return SinkRecords.columnNames(term().flow(), table.id(), state);
    }

    private static List<String> keyNames(AcceptedSchema of) {
        return of.key().stream()
                .flatMap(id -> of.mappings().stream().filter(mapping -> mapping.id() == id))
                .map(ColumnMapping::shownName)
                .toList();
    }
}
