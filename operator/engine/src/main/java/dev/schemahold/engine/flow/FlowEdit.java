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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change to the holds on a whole flow, with its history, in one commit. */
final class FlowEdit {
    final Commit commit;
    final Map<String, Long> counts;
    final List<String> decided;
    Capture capture;
    private final Books books;
    private final List<Journal> journals = new ArrayList<>();
    private final List<Hold> holds;
    private final Instant now;

    FlowEdit(Books books, Commit commit) {
        this.books = books;
        this.commit = commit;
        capture = books.capture();
        counts = new HashMap<>(books.flow().counts());
        decided = new ArrayList<>(books.flow().decided());
        holds = new ArrayList<>(books.flow().holds());
        now = books.context.clock().instant();
    }

    void open(Finding finding, List<Option> options) {
        FlowSettings settings = books.context.settings();
        String stream = Reports.streamOf(finding);
        List<String> name = stream == null
                ? List.of(settings.pipeline(), settings.destination().name(), finding.subject())
                : List.of(settings.pipeline(), stream);
        Hold hold = Hold.open(name, finding, options, now);
        holds.add(hold);
        journal(hold).hold(HistoryEntry.Kind.HOLD_OPENED, hold, finding.message(), List.of());
    }

    /** The hold on this subject that takes a decision. */
    Optional<Hold> undecided(String subject) {
        return holds.stream()
                .filter(hold -> hold.undecided() && hold.finding().subject().equals(subject))
                .findFirst();
    }

    private Journal journal(Hold hold) {
        Journal journal = new Journal(books.context.clock(), Reports.streamOf(hold.finding()));
        journals.add(journal);
        return journal;
    }

    Hold show(Hold hold, List<Option> options) {
        return hold.options().equals(options) ? hold : replace(hold.showing(hold.finding(), options, now));
    }

    void close(Hold hold, HoldState state, String why) {
        journal(hold).hold(Journal.closing(state), replace(hold.in(state, why, now)), why, List.of());
    }

    void refuse(Hold hold, String why) {
        journal(hold)
                .hold(HistoryEntry.Kind.RELEASE_REFUSED, replace(hold.in(HoldState.REFUSED, why, now)), why, List.of());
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
        journal(hold)
                .hold(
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
                commit.writing().removeRequests(hold.name());
            }
        }
    }

    private Hold replace(Hold hold) {
        holds.replaceAll(other -> other.name().equals(hold.name()) ? hold : other);
        return hold;
    }

    void finish() {
        journals.forEach(commit::record);
        books.commit(commit, new FlowState(capture, List.copyOf(holds), counts, decided));
    }
}
