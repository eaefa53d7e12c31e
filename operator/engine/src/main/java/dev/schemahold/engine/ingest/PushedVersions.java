package dev.schemahold.engine.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.desired.NameHistory;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldLifecycle;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Refusal;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.PlanInput;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.engine.lease.FlowStateEdit;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.spool.DeferredRows;
import dev.schemahold.engine.spool.RetainedKeys;
import dev.schemahold.engine.spool.SpoolEntry;
import dev.schemahold.engine.spool.StoredFingerprints;
import dev.schemahold.engine.table.Phase;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.source.RowChange;
import dev.schemahold.spi.source.TableVersions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps back three things of a pushed table, while its other changes go on: the removal of rows by a version that may be incomplete, rows
 * that may have been delivered before, and rows that lack their key. The holds are the flow's own, so that they commit with its position.
 */
public final class PushedVersions implements TableVersions {

    private static final String REMOVAL = "removal:";
    private static final String REPEATS = "repeats:";
    private static final String UNKEYED = "unkeyed:";

    private final FlowStateEdit edit;
    private final Table table;
    private final TableBuffer buffer;
    private final Consumer<Row> onKept;
    private final String id;
    private final RetainedKeys retainedKeys;
    private final DeferredRows version;
    private final DeferredRows repeats;
    private final DeferredRows unkeyed;

    /** Takes who is to hear of each row that is kept out of the table. */
    PushedVersions(FlowStateEdit edit, TableBuffer buffer, Consumer<Row> onKept) {
        this.edit = edit;
        this.buffer = buffer;
        this.onKept = onKept;
        table = buffer.table();
        id = table.id();
        retainedKeys = new RetainedKeys(edit.tx()::writing, id);
        version = DeferredRows.ofVersion(edit.tx()::writing, id);
        repeats = DeferredRows.ofRepeats(edit.tx()::writing, id);
        unkeyed = DeferredRows.ofMissingKeys(edit.tx()::writing, id);
    }

    @Override
    public void begin() {
        abandonVersion();
        drop(REPEATS, repeats);
        drop(UNKEYED, unkeyed);
    }

    @Override
    public void retain(Row row) {
        SourceTable shape = buffer.schemaEvent().shape();
        List<Integer> key = DesiredTable.keyOf(shape, NameHistory.NONE, requireNonNull(table.stream()));
        Row masked = buffer.masked(row);
        RowBuilder cells = new RowBuilder(key.size());
        for (int column : key) {
            int cell = shape.columns().indexOf(shape.column(column).orElseThrow());
            if (!masked.sameCell(cell, row)) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "the key of " + shape.id() + " is hidden, so its rows cannot be found",
                        "Name another in the stream's key");
            }
            cells.add(masked, cell);
        }
        retainedKeys.add(key, cells.build());
    }

    @Override
    public boolean takeDecided() {
        return edit.decided().remove(id);
    }

    @Override
    public long fingerprint(String of, Row row) {
        return StoredFingerprints.of(buffer.schemaEvent().shape(), of, buffer.masked(row));
    }

    @Override
    public void putAside(Row row) {
        version.add(buffer.schemaEvent(), buffer.masked(row));
        edit.counts().merge(REMOVAL + id, 1L, Long::sum);
        onKept.accept(row);
    }

    @Override
    public void holdRepeated(Row row) {
        repeats.add(buffer.schemaEvent(), buffer.masked(row));
        edit.counts().merge(REPEATS + id, 1L, Long::sum);
        onKept.accept(row);
        open(
                REPEATS,
                Change.Kind.ROWS_REPEATED,
                ". That run ended before the tap had a state that covers them, and with no key they cannot be told from new rows",
                "Release the hold with discard if they are repeats, or with apply if they are new rows",
                option(Action.DISCARD, "Drops the held records, as the table has their equals.", null),
                option(Action.APPLY, "Adds the held records as rows of their own.", null));
    }

    @Override
    public void holdWithoutKey(RowChange change) {
        SourceTable shape = buffer.schemaEvent().shape();
        unkeyed.add(buffer.schemaEvent(), change.map(buffer::masked));
        edit.counts().merge(UNKEYED + id, 1L, Long::sum);
        onKept.accept(change.row());
        open(
                UNKEYED,
                Change.Kind.KEY_MISSING,
                shape.key().stream()
                        .map(column -> shape.column(column).orElseThrow().name())
                        .collect(joining(", ", " (", ")")),
                "Fix them at the source and release the hold with discard, or give the stream a key that every record has and release it with apply",
                option(Action.DISCARD, "Drops the held records.", "Drops records that the tap may not send again"),
                option(
                        Action.APPLY,
                        "Delivers the held records, if each has the key that the stream has by then.",
                        "A held record replaces any row with its key, also one that came later"));
    }

    void flush() {
        unkeyed.flush();
        retainedKeys.flush();
        version.flush();
        repeats.flush();
    }

    /** Gives up the version that is under way. */
    private void abandonVersion() {
        retainedKeys.clear();
        version.clear();
        supersede(REMOVAL, "Another version takes its place");
    }

    /** What was held of the rows that a version replaces must not come back after it. */
    private void drop(String subject, DeferredRows rows) {
        if (edit.counts().containsKey(subject + id)) {
            rows.clear();
            supersede(subject, "A new version replaces these rows");
        }
    }

    @Override
    public void keepAll() {
        retainedKeys.clear();
        version.moveTo(buffer.schemaEvent(), buffer::defer);
        supersede(REMOVAL, "The version removes no row any more");
    }

    @Override
    public void sweep() {
        if (edit.tx().term().settings().destination().truncates() != DestinationSettings.Truncates.APPLY) {
            keepAll();
            return;
        }
        if (keyless()) {
            buffer.defer(new SpoolEntry.Schema(buffer.schemaEvent().with(SourceChanges.TRUNCATED), ""));
            version.moveTo(buffer.schemaEvent(), buffer::defer);
        } else {
            retainedKeys.moveTo(buffer::defer);
        }
        supersede(REMOVAL, "A later run completed the version");
    }

    @Override
    public boolean holdSweep() {
        RowLayout layout = table.phase() instanceof Phase.Streaming ? table.layout() : null;
        if (layout == null ? isEmpty() : !wouldRemove(layout)) {
            keepAll();
            return false;
        }
        String why = ", and nothing shows that the tap ran to its end";
        String next =
                "Release the hold. To prevent it, start the tap with schemahold singer -- TAP, or set source.trustEndOfInput";
        String removes = "Removes rows that the source may still have";
        if (keyless()) {
            open(
                    REMOVAL,
                    Change.Kind.ROWS_NOT_SENT,
                    why,
                    next,
                    option(
                            Action.DISCARD,
                            "Leaves the table as it is, and drops the held records.",
                            "Drops records that come again only with the next version"),
                    option(Action.APPLY, "Replaces the table's rows with the held records.", removes),
                    option(
                            Action.RESTORE,
                            "Keeps every row and adds the held records, so those that were sent again are there twice until the next version.",
                            null));
        } else {
            open(
                    REMOVAL,
                    Change.Kind.ROWS_NOT_SENT,
                    why,
                    next,
                    option(Action.DISCARD, "Keeps every row.", null),
                    option(
                            Action.APPLY,
                            "Removes the rows that the tap has not sent since the version began.",
                            removes));
        }
        return true;
    }

    private boolean isEmpty() {
        return !table.state().accepted().established() && !table.hasBacklog();
    }

    private boolean wouldRemove(RowLayout layout) {
        if (keyless()) {
            PlanInput seen = table.plan().input();
            return PlanInputs.hasRows(edit.tx().readingSink(), requireNonNull(seen.observed()));
        }
        long unlisted = retainedKeys.unlisted(
                edit.tx().term().staged() ? edit.tx().readingSink() : edit.tx().writingSink(),
                layout,
                edit.tx().term().dialect());
        edit.counts().put(REMOVAL + id, unlisted);
        return unlisted > 0;
    }

    private boolean keyless() {
        return buffer.schemaEvent().shape().key().isEmpty();
    }

    private static Option option(Action action, String effect, @Nullable String removes) {
        return new Option(
                action,
                effect,
                List.of(),
                removes == null ? List.of() : List.of(new Hazard(Hazard.Code.REMOVES_DATA, removes)));
    }

    private void open(String subject, Change.Kind kind, String why, String next, Option... options) {
        if (edit.holds().undecided(subject + id).isEmpty()) {
            Change change = Change.ofTable(kind, table.tracked().stream(), null);
            List<Action> actions = Stream.of(options).map(Option::action).toList();
            edit.open(Finding.of(subject + id, Scope.ROW, change, why, actions).advising(next), List.of(options));
        }
    }

    private void supersede(String subject, String why) {
        edit.counts().remove(subject + id);
        edit.holds().undecided(subject + id).ifPresent(hold -> edit.holds().supersede(hold, why));
    }

    /** Carries out the requests on such holds, and closes those whose work has been delivered. */
    public static void release(StateCache cache, Map<String, List<Request>> requests) {
        for (Hold hold : cache.flow().holds()) {
            List<Request> waiting = hold.waiting(requests);
            if (hold.finding().scope() == Scope.PIPELINE
                    || hold.finding().scope() == Scope.OBJECT
                    || UnreadableMessages.isAbout(hold)
                    || (hold.state() != HoldState.RELEASING && waiting.isEmpty())) {
                continue;
            }
            Optional<Table> table = cache.tables().stream()
                    .filter(each -> hold.finding().subject().endsWith(":" + each.id()) && each.stream() != null)
                    .findFirst();
            if (hold.state() == HoldState.RELEASING) {
                if (table.filter(Table::hasBacklog).isEmpty()) {
                    FlowStateEdit.run(cache, edit -> close(edit.holds(), hold));
                }
            } else if (table.isPresent()) {
                decide(cache, table.get(), hold, waiting);
            } else {
                FlowStateEdit.run(
                        cache,
                        edit -> edit.holds()
                                .refuse(
                                        hold,
                                        waiting,
                                        Refusal.of(
                                                "The Pipeline no longer has this stream",
                                                "Add it again, and request the action again")));
            }
        }
    }

    private static void close(HoldLifecycle holds, Hold hold) {
        if (requireNonNull(hold.request()).action() == Action.DISCARD) {
            holds.discard(hold, List.of(), "The destination was left as it is");
        } else {
            holds.finish(hold);
        }
    }

    private static void decide(StateCache cache, Table table, Hold hold, List<Request> waiting) {
        try (FlowTransaction tx = new FlowTransaction(cache.term())) {
            FlowStateEdit edit = new FlowStateEdit(cache, tx);
            TableBuffer buffer = new TableBuffer(tx, table, position -> txId -> false);
            PushedVersions versions = new PushedVersions(edit, buffer, row -> {});
            if (hold.objection(waiting) == null
                    && versions.lacksKeys(hold, waiting.get(0).action())) {
                edit.holds()
                        .refuse(
                                hold,
                                waiting,
                                Refusal.of(
                                        "A held record has no value for the stream's key",
                                        "Name a key that each has and request apply again, or discard them"));
            } else {
                edit.holds()
                        .answer(hold, waiting)
                        .ifPresent(request -> versions.carryOut(hold.finding().subject(), request.action()));
            }
            buffer.changed().ifPresent(tracked -> tx.writing().save(List.of(tracked)));
            edit.commit();
            buffer.committed(cache);
        }
    }

    private boolean lacksKeys(Hold hold, Action action) {
        return action == Action.APPLY
                && hold.finding().subject().startsWith(UNKEYED)
                && !unkeyed.haveKeys(
                        buffer.schemaEvent(),
                        shape -> DesiredTable.keyOf(shape, NameHistory.NONE, requireNonNull(table.stream())));
    }

    private void carryOut(String subject, Action action) {
        if (!subject.startsWith(REMOVAL)) {
            boolean repeated = subject.startsWith(REPEATS);
            DeferredRows rows = repeated ? repeats : unkeyed;
            if (action == Action.APPLY) {
                rows.moveTo(buffer.schemaEvent(), buffer::defer);
            }
            drop(repeated ? REPEATS : UNKEYED, rows);
            return;
        }
        edit.decided().add(id);
        switch (action) {
            case APPLY -> sweep();
            case RESTORE -> keepAll();
            default -> abandonVersion();
        }
    }
}
