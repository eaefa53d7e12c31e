package dev.schemahold.engine.flow;

import dev.schemahold.core.Problem;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.plan.Finding;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.records.Capture;
import dev.schemahold.engine.records.FlowState;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.shared.Connectors;
import dev.schemahold.engine.table.Commit;
import dev.schemahold.engine.track.SourceGap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The holds on a whole flow: a lost log, another server, and the one that lists the tables that already have rows. */
final class PipelineHolds {
    private static final String SOURCE = "source";

    private final Books books;

    PipelineHolds(Books books) {
        this.books = books;
    }

    private Optional<Hold> open(String subject) {
        return books.flow().holds().stream()
                .filter(hold ->
                        hold.state().isOpen() && hold.finding().subject().equals(subject))
                .findFirst();
    }

    Optional<Hold> onSource() {
        return open(SOURCE).filter(Hold::undecided);
    }

    boolean stopsReading() {
        return onSource().isPresent();
    }

    void compareServer(boolean stranger) {
        if (stranger) {
            raise(Change.Kind.SERVER_CHANGED, ". If that is a mistake, correct the Connection" + leftBehind());
        } else {
            onSource()
                    .filter(hold -> kind(hold) == Change.Kind.SERVER_CHANGED)
                    .ifPresent(hold -> edit(edit -> edit.close(
                            hold,
                            HoldState.SUPERSEDED,
                            "The source is the one that it was before, or has all that it delivered")));
        }
    }

    private String leftBehind() {
        String capture = books.capture().name();
        Endpoint source = books.context.settings().source().endpoint();
        return capture == null || source == null
                ? ""
                : ". If not, run this on the earlier one, which still keeps its log for this pipeline: "
                        + String.join("; ", Connectors.of(source.type()).dropCaptureSql(capture));
    }

    void logLost(Problem cause) {
        boolean limited = books.context.settings().source().maxRetainedLogBytes() != null;
        raise(
                Change.Kind.LOG_LOST,
                ": " + cause.message()
                        + (limited ? ". It is also given up when more than maxRetainedLog is kept for it" : ""));
    }

    private void raise(Change.Kind kind, String detail) {
        Optional<Hold> earlier = open(SOURCE);
        if (earlier.filter(hold -> hold.undecided() && kind(hold) == kind).isPresent()) {
            return;
        }
        Change change = Change.ofTable(kind, null, null);
        edit(edit -> {
            earlier.ifPresent(
                    hold -> edit.close(hold, HoldState.SUPERSEDED, "A new hold takes its place: " + change.describe()));
            edit.open(
                    new Finding(
                            SOURCE,
                            Scope.PIPELINE,
                            List.of(change),
                            change.describe() + detail,
                            0,
                            false,
                            List.of(Action.RESYNC),
                            ""),
                    SourceGap.OPTIONS);
        });
    }

    private static Change.Kind kind(Hold hold) {
        return hold.finding().changes().get(0).kind();
    }

    /**
     * Answers requests and keeps the holds up to date. Returns whether anything changed.
     *
     * @param caughtUp whether the flow has done all that it can
     */
    boolean step(Map<String, List<Request>> requests, boolean caughtUp) {
        FlowState before = books.flow();
        ExistingTablesHold existing = new ExistingTablesHold(books);
        edit(edit -> {
            edit.expire();
            open(SOURCE).ifPresent(hold -> {
                if (hold.state() == HoldState.RELEASING && caughtUp) {
                    edit.close(hold, HoldState.RELEASED, "Released by resync");
                } else if (edit.approve(hold, requests) != null) {
                    Capture was = books.capture();
                    boolean moved = kind(hold) == Change.Kind.SERVER_CHANGED;
                    edit.capture = new Capture(
                            moved ? null : was.server(),
                            moved || was.moved(),
                            moved ? null : was.name(),
                            null,
                            was.patterns(),
                            was.excluded());
                    books.checks.need();
                }
            });
            existing.step(edit, open(ExistingTablesHold.SUBJECT).orElse(null), requests);
        });
        existing.committed();
        FeedHolds.release(books, requests);
        return !before.equals(books.flow());
    }

    private void edit(Consumer<FlowEdit> change) {
        try (Commit commit = new Commit(books.context)) {
            FlowEdit edit = new FlowEdit(books, commit);
            change.accept(edit);
            edit.finish();
        }
    }
}
