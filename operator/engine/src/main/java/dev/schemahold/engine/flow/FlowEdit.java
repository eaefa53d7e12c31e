package dev.schemahold.engine.flow;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.Finding;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.records.Capture;
import dev.schemahold.engine.records.FlowState;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Journal;
import dev.schemahold.engine.table.Commit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change to the holds on a whole flow, with its history, in one commit. */
final class FlowEdit {
    final Commit commit;
    Capture capture;

    private final Books books;
    private final Journal journal;
    private final List<Hold> holds;
    private final Instant now;

    FlowEdit(Books books, Commit commit) {
        this.books = books;
        this.commit = commit;
        capture = books.capture();
        journal = new Journal(books.context.clock(), null);
        holds = new ArrayList<>(books.flow().holds());
        now = books.context.clock().instant();
    }

    void open(Finding finding, List<Option> options) {
        FlowSettings settings = books.context.settings();
        Hold hold = Hold.open(
                List.of(settings.pipeline(), settings.destination().name(), finding.subject()), finding, options, now);
        holds.add(hold);
        journal.hold(HistoryEntry.Kind.HOLD_OPENED, hold, finding.message(), List.of());
    }

    Hold show(Hold hold, List<Option> options) {
        return hold.options().equals(options) ? hold : replace(hold.showing(hold.finding(), options, now));
    }

    void close(Hold hold, HoldState state, String why) {
        journal.hold(Journal.closing(state), replace(hold.in(state, why, now)), why, List.of());
    }

    void refuse(Hold hold, String why) {
        journal.hold(HistoryEntry.Kind.RELEASE_REFUSED, replace(hold.in(HoldState.REFUSED, why, now)), why, List.of());
    }

    /** Answers the requests that wait on a hold, and gives the one that is now to be carried out, if any. */
    @Nullable
    Request approve(Hold hold, Map<String, List<Request>> requests) {
        List<Request> waiting = hold.waiting(requests);
        if (waiting.isEmpty()) {
            return null;
        }
        String objection = hold.objection(waiting);
        if (objection != null) {
            refuse(hold.answering(waiting), objection);
            return null;
        }
        Action action = waiting.get(0).action();
        Hold started = replace(hold.answering(waiting).in(HoldState.RELEASING, "Released by " + action.label(), now));
        journal.hold(
                HistoryEntry.Kind.RELEASE_STARTED,
                started,
                "Carrying out " + action.label(),
                hold.option(action).orElseThrow().sql());
        return started.request();
    }

    void expire() {
        for (Hold hold : List.copyOf(holds)) {
            if (hold.expired(now)) {
                holds.remove(hold);
                books.context.records().removeRequests(commit.writing(), hold.name());
            }
        }
    }

    private Hold replace(Hold hold) {
        holds.replaceAll(other -> other.name().equals(hold.name()) ? hold : other);
        return hold;
    }

    void finish() {
        commit.record(journal);
        books.commit(commit, new FlowState(capture, List.copyOf(holds)));
    }
}
