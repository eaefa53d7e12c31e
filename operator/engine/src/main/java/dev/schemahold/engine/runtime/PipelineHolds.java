package dev.schemahold.engine.runtime;

import dev.schemahold.core.Problem;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.catalog.ExistingTables;
import dev.schemahold.engine.catalog.SourceGap;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.ingest.PushedVersions;
import dev.schemahold.engine.ingest.UnreadableMessages;
import dev.schemahold.engine.lease.FlowStateEdit;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.FlowState;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The holds on a whole flow: a lost log, another server, and the one that lists the tables that already have rows. */
final class PipelineHolds {

    private final StateCache cache;

    PipelineHolds(StateCache cache) {
        this.cache = cache;
    }

    private Optional<Hold> open(String subject) {
        return cache.flow().holds().stream()
                .filter(hold ->
                        hold.state().isOpen() && hold.finding().subject().equals(subject))
                .findFirst();
    }

    Optional<Hold> onSource() {
        return open(SourceGap.SUBJECT).filter(Hold::undecided);
    }

    boolean stopsReading() {
        return onSource().isPresent();
    }

    /** Whether the hold that stopped reading has been released, and the flow has not caught up since. */
    boolean repairsGap() {
        return open(SourceGap.SUBJECT)
                .filter(hold -> hold.state() == HoldState.RELEASING)
                .isPresent();
    }

    void compareServer(boolean otherServer) {
        if (otherServer) {
            raise(
                    Change.Kind.SERVER_CHANGED,
                    "",
                    "If that is a mistake, correct the Connection. If not, release the hold" + leftBehind());
        } else {
            onSource()
                    .filter(hold -> kind(hold) == Change.Kind.SERVER_CHANGED)
                    .ifPresent(
                            hold -> edit(
                                    edit -> edit.holds()
                                            .supersede(
                                                    hold,
                                                    "The Connection leads to the earlier source again, or to one that has every change which was delivered")));
        }
    }

    private String leftBehind() {
        String capture = cache.capture().name();
        Endpoint source = cache.term().settings().source().endpoint();
        List<String> sql = capture == null || source == null
                ? List.of()
                : Connectors.of(source.type()).dropCaptureSql(capture);
        return sql.isEmpty()
                ? ""
                : ", and run this on the earlier one, which still keeps its log for this Pipeline: "
                        + String.join("; ", sql);
    }

    void logLost(Problem cause) {
        boolean limited = cache.term().settings().source().maxRetainedLogBytes() != null;
        raise(
                Change.Kind.LOG_LOST,
                ": " + cause.happened()
                        + (limited
                                ? ". The position is also given up when the source retains more than maxRetainedLog for it"
                                : ""),
                cache.term().settings().source().hasOnlyLog() ? cause.next() + ". " + Finding.REVIEW : cause.next());
    }

    private void raise(Change.Kind kind, String detail, String next) {
        Optional<Hold> earlier = open(SourceGap.SUBJECT);
        if (earlier.filter(hold -> hold.undecided() && kind(hold) == kind).isPresent()) {
            return;
        }
        List<Option> options = SourceGap.options(cache.term().settings().source());
        Finding finding = SourceGap.finding(kind, detail, options).advising(next);
        edit(edit -> {
            String why =
                    "A new hold takes its place: " + finding.changes().get(0).describe();
            earlier.ifPresent(hold -> edit.holds().supersede(hold, why));
            edit.open(finding, options);
        });
    }

    /** A capture with no position is made anew, and its tables are read again. Where they cannot be, the rest of its log still counts. */
    private @Nullable String pastLoss(Capture was) {
        Source source = cache.term().source();
        return !cache.term().settings().source().hasOnlyLog()
                        || source == null
                        || was.name() == null
                        || was.position() == null
                ? null
                : source.log(was.name()).pastLoss(was.position());
    }

    private static Change.Kind kind(Hold hold) {
        return hold.finding().changes().get(0).kind();
    }

    /**
     * Answers requests and keeps the holds up to date. Returns whether anything changed.
     *
     * @param caughtUp whether the flow has done all that it can
     * @param planning whether a table is about to be planned
     */
    boolean step(Map<String, List<Request>> requests, boolean caughtUp, Predicate<Table> planning) {
        FlowState before = cache.flow();
        ExistingTablesHold existing = new ExistingTablesHold(cache);
        edit(edit -> {
            edit.holds().expire();
            open(SourceGap.SUBJECT).ifPresent(hold -> {
                if (hold.state() == HoldState.RELEASING && caughtUp) {
                    edit.holds().finish(hold);
                } else if (edit.holds().answer(hold, hold.waiting(requests)).isPresent()) {
                    Capture was = cache.capture();
                    boolean moved = kind(hold) == Change.Kind.SERVER_CHANGED;
                    edit.capture(new Capture(
                            moved ? null : was.server(),
                            moved || was.moved(),
                            moved ? null : was.name(),
                            moved ? null : pastLoss(was),
                            was.patterns(),
                            was.excluded()));
                    cache.checks().need();
                }
            });
            existing.step(edit, open(ExistingTables.SUBJECT).orElse(null), requests, planning);
        });
        existing.committed();
        PushedVersions.release(cache, requests);
        UnreadableMessages.release(cache, requests);
        return !before.equals(cache.flow());
    }

    private void edit(Consumer<FlowStateEdit> change) {
        FlowStateEdit.run(cache, change);
    }
}
