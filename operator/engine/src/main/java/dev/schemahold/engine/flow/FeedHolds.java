package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.Finding;
import dev.schemahold.core.plan.News;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.rows.Roll;
import dev.schemahold.engine.rows.SpoolEntry;
import dev.schemahold.engine.rows.WaitingRows;
import dev.schemahold.engine.table.Commit;
import dev.schemahold.engine.table.Situations;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps back two things of a pushed table, while its other changes go on: the removal of rows by a version that may be incomplete, and
 * rows that may have been delivered before. The holds are the flow's own, so that they commit with its position.
 */
final class FeedHolds {
    private static final String REMOVAL = "removal:";
    private static final String REPEATS = "repeats:";

    private final Books books;
    private final FlowEdit edit;
    private final Table table;
    private final Lane lane;
    private final String id;
    private final Roll roll;
    private final WaitingRows version;
    private final WaitingRows repeats;

    FeedHolds(Books books, FlowEdit edit, Table table, Lane lane) {
        this.books = books;
        this.edit = edit;
        this.table = table;
        this.lane = lane;
        id = table.tracked().id();

        roll = new Roll(edit.commit::writing, id);
        version = WaitingRows.ofVersion(edit.commit::writing, id);
        repeats = WaitingRows.ofRepeats(edit.commit::writing, id);
    }

    void enrol(List<Integer> columns, Row key) {
        roll.add(columns, key);
    }

    void putAside(Row row) {
        version.add(lane.notice(), lane.screened(row));
        edit.counts.merge(REMOVAL + id, 1L, Long::sum);
    }

    void holdRepeated(Row row) {
        repeats.add(lane.notice(), lane.screened(row));
        edit.counts.merge(REPEATS + id, 1L, Long::sum);
        open(
                REPEATS,
                Change.Kind.ROWS_REPEATED,
                ". That run ended before the tap had a state that covers them, and with no key they cannot be told from new rows",
                option(Action.DISCARD, "Drops the held records, as the table has their equals.", null),
                option(Action.APPLY, "Adds the held records as rows of their own.", null));
    }

    void flush() {
        roll.flush();
        version.flush();
        repeats.flush();
    }

    /** Gives up the version that is under way. */
    void abandonVersion() {
        roll.clear();
        version.clear();
        supersede(REMOVAL, "Another version takes its place");
    }

    /** What was held of the rows that a version replaces must not come back after it. */
    void dropRepeats() {
        if (edit.counts.containsKey(REPEATS + id)) {
            repeats.clear();
            supersede(REPEATS, "A new version replaces these rows");
        }
    }

    /** Ends the version, and removes no row for it. */
    void keepAll() {
        roll.clear();
        version.moveTo(lane.notice(), lane::defer);
        supersede(REMOVAL, "The version removes no row any more");
    }

    /** Ends the version, and removes the rows that it did not send. */
    void sweep() {
        if (books.context.settings().destination().truncates() != DestinationSettings.Truncates.APPLY) {
            keepAll();
            return;
        }
        if (keyless()) {
            lane.defer(new SpoolEntry.Told(lane.notice().with(News.TRUNCATED), ""));
            version.moveTo(lane.notice(), lane::defer);
        } else {
            roll.moveTo(lane::defer);
        }
        supersede(REMOVAL, "A later run completed the version");
    }

    /** Asks a person whether to sweep, and returns true. When there is no row to remove, it ends the version instead. */
    boolean holdSweep() {
        Routes routes =
                table.open() ? requireNonNull(table.delivery().standing()).routes() : null;
        if (routes == null ? isEmpty() : !wouldRemove(routes)) {
            keepAll();
            return false;
        }
        String why =
                ", and nothing shows that the tap ran to its end. Start the tap with schemahold singer -- TAP, which knows, or set source.trustEndOfInput";
        String removes = "Removes rows that the source may still have";
        if (keyless()) {
            open(
                    REMOVAL,
                    Change.Kind.ROWS_NOT_SENT,
                    why,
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
                    option(Action.DISCARD, "Keeps every row.", null),
                    option(
                            Action.APPLY,
                            "Removes the rows that the tap has not sent since the version began.",
                            removes));
        }
        return true;
    }

    private boolean isEmpty() {
        return !table.state().contract().established() && !table.hasBacklog();
    }

    private boolean wouldRemove(Routes routes) {
        if (keyless()) {
            Situation seen = requireNonNull(table.delivery().standing()).situation();
            return Situations.hasRows(edit.commit.readingSink(), requireNonNull(seen.observed()));
        }
        long unlisted = roll.unlisted(edit.commit.writingSink(), routes, books.context.dialect());
        edit.counts.put(REMOVAL + id, unlisted);
        return unlisted > 0;
    }

    private boolean keyless() {
        return lane.notice().shape().key().isEmpty();
    }

    private static Option option(Action action, String effect, @Nullable String removes) {
        return new Option(
                action,
                effect,
                List.of(),
                removes == null ? List.of() : List.of(new Hazard(Hazard.Code.REMOVES_DATA, removes)));
    }

    private void open(String subject, Change.Kind kind, String why, Option... options) {
        if (edit.undecided(subject + id).isEmpty()) {
            Change change = Change.ofTable(kind, table.tracked().stream(), null);
            List<Action> actions = Stream.of(options).map(Option::action).toList();
            edit.open(
                    new Finding(
                            subject + id, Scope.ROW, List.of(change), change.describe() + why, 0, false, actions, ""),
                    List.of(options));
        }
    }

    private void supersede(String subject, String why) {
        edit.counts.remove(subject + id);
        edit.undecided(subject + id).ifPresent(hold -> edit.close(hold, HoldState.SUPERSEDED, why));
    }

    /** Carries out the requests on such holds, and closes those whose work has been delivered. */
    static void release(Books books, Map<String, List<Request>> requests) {
        for (Hold hold : books.flow().holds()) {
            if (hold.finding().scope() == Scope.PIPELINE
                    || (hold.state() != HoldState.RELEASING
                            && hold.waiting(requests).isEmpty())) {
                continue;
            }
            Optional<Table> table = books.tables().stream()
                    .filter(each -> hold.finding()
                                    .subject()
                                    .endsWith(":" + each.tracked().id())
                            && each.stream() != null)
                    .findFirst();
            try (Commit commit = new Commit(books.context)) {
                FlowEdit edit = new FlowEdit(books, commit);
                if (hold.state() == HoldState.RELEASING) {
                    if (table.filter(Table::hasBacklog).isEmpty()) {
                        close(edit, hold);
                    }
                    edit.finish();
                } else if (table.isPresent()) {
                    decide(books, edit, table.get(), hold, requests);
                } else {
                    edit.refuse(
                            hold.answering(hold.waiting(requests)),
                            "The Pipeline no longer has this stream. Add it again, and ask again");
                    edit.finish();
                }
            }
        }
    }

    private static void close(FlowEdit edit, Hold hold) {
        Action action = requireNonNull(hold.request()).action();
        edit.close(
                hold,
                action == Action.DISCARD ? HoldState.DISCARDED : HoldState.RELEASED,
                "Released by " + action.label());
    }

    private static void decide(
            Books books, FlowEdit edit, Table table, Hold hold, Map<String, List<Request>> requests) {
        Lane lane = new Lane(edit.commit, books.context, table, mark -> stamp -> false);
        Request request = edit.approve(hold, requests);
        if (request != null) {
            new FeedHolds(books, edit, table, lane).carryOut(hold.finding().subject(), request.action());
        }
        lane.changed().ifPresent(tracked -> edit.commit.writing().save(List.of(tracked)));
        edit.finish();
        lane.committed(books.checks);
    }

    private void carryOut(String subject, Action action) {
        if (subject.startsWith(REPEATS)) {
            if (action == Action.APPLY) {
                repeats.moveTo(lane.notice(), lane::defer);
            }
            dropRepeats();
            return;
        }
        edit.decided.add(id);
        switch (action) {
            case APPLY -> sweep();
            case RESTORE -> keepAll();
            default -> abandonVersion();
        }
    }
}
