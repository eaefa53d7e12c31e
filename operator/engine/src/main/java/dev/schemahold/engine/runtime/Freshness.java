package dev.schemahold.engine.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.engine.ingest.LogIngest;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.report.Impact;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.engine.retry.RateLimit;
import dev.schemahold.engine.state.StoredStatus;
import dev.schemahold.engine.table.Table;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds its lag and the progress of its load to each stream's report, for one lease term. */
final class Freshness {
    private static final Logger LOG = LoggerFactory.getLogger(Freshness.class);
    /** A figure that only moves is renewed so often, as each report may cost a write to an API server. */
    private static final Duration RENEWAL = Duration.ofSeconds(5);

    private final LeaseTerm term;
    private final LogIngest logIngest;
    private final PipelineHolds holds;
    private final Function<Table, @Nullable Instant> pollDue;
    private final StoredStatus last;
    /** The streams that the last writer left in step, until this one has caught up. */
    private final Set<String> leftInStep;

    private final RateLimit renewals;
    private final Map<String, StreamLag> lags = new HashMap<>();
    private final Map<String, LoadProgress> loads = new HashMap<>();
    private Map<String, StreamReport> shown = Map.of();
    /** From when on the log has yet to be read. */
    private @Nullable Instant log;

    private List<Problem> problems = List.of();
    private boolean blocked;
    private boolean renews;

    Freshness(
            LeaseTerm term,
            LogIngest logIngest,
            PipelineHolds holds,
            Function<Table, @Nullable Instant> pollDue,
            StoredStatus last) {
        this.term = term;
        this.logIngest = logIngest;
        this.holds = holds;
        this.pollDue = pollDue;
        this.last = last;
        leftInStep = last.streams().stream()
                .filter(stream -> stream.takesRows() && stream.behindSince() == null)
                .map(StreamReport::name)
                .collect(toCollection(HashSet::new));
        renewals = new RateLimit(term.scheduler(), RENEWAL);
        log = flowingSince(last.streams()).min(Comparator.naturalOrder()).orElse(null);
    }

    /** Whether a lag in these streams can end with nothing else happening. */
    static boolean mayPass(List<StreamReport> streams) {
        return flowingSince(streams).findAny().isPresent();
    }

    private static Stream<Instant> flowingSince(List<StreamReport> streams) {
        return streams.stream()
                .filter(stream -> stream.state() == StreamReport.State.FLOWING)
                .flatMap(stream -> Stream.ofNullable(stream.behindSince()));
    }

    /**
     * Begins a pass over the streams.
     *
     * @param before what the last pass gave
     * @param stopping the flow's own problems
     */
    void begin(List<StreamReport> before, List<Problem> stopping) {
        shown = before.stream().collect(toMap(StreamReport::name, stream -> stream, (one, other) -> one));
        problems = stopping;
        blocked = holds.stopsReading() || !stopping.isEmpty();
        renews = renewals.take();
        // The source's clock may be ahead of ours.
        Instant readUpTo = Optional.ofNullable(logIngest.readUpTo())
                .map(time -> Collections.min(List.of(time, term.now())))
                .orElse(null);
        boolean known = logIngest.isOpen()
                && logIngest.backoff().problem() == null
                && (readUpTo != null || logIngest.caughtUpOnce());
        log = known || !logIngest.exists() ? readUpTo : requireNonNullElse(log, term.now());
    }

    /** From now on, a stream that stops was in step until it did. */
    void caughtUp() {
        leftInStep.clear();
    }

    /** Forgets the tables that are gone. */
    void keepOnly(Predicate<String> table) {
        lags.keySet().removeIf(table.negate());
        loads.keySet().removeIf(table.negate());
    }

    /** For a stream that has no table. */
    StreamReport add(StreamReport stream) {
        StreamReport before = shown.get(stream.name());
        return stream.behindFrom(
                        requireNonNullElse(before == null ? null : before.behindSince(), wholeSeconds(term.now())))
                .behindFrom(missedSince(stream));
    }

    StreamReport add(StreamReport stream, Table table) {
        StreamReport before = shown.getOrDefault(stream.name(), stream);
        Instant since = stream.takesRows() ? since(stream, table, before.behindSince()) : null;
        StreamReport.Load load = load(stream.state(), table, before.load());
        return new StreamReport(
                stream.name(),
                stream.table(),
                stream.mode(),
                stream.state(),
                stream.problem(),
                renews
                                || since == null
                                || before.behindSince() == null
                                || since.isBefore(before.behindSince())
                                || before.state() != stream.state()
                        ? since
                        : before.behindSince(),
                renews || load == null || before.load() == null ? load : before.load());
    }

    /**
     * When the last writer was at work, if this one finds the stream stopped before it has caught up, so that any change since
     * may be missing. One that followed may have stood idle for long, so a problem that may pass by itself does not go back to it.
     */
    private @Nullable Instant missedSince(StreamReport stream) {
        Instant active = last.lastActive();
        if (active == null || !leftInStep.contains(stream.name()) || stream.state() == StreamReport.State.SUSPENDED) {
            return null;
        }
        boolean stopped = holds.stopsReading()
                || stream.state() == StreamReport.State.HELD
                || Stream.concat(problems.stream().filter(Impact::stopsRows), Stream.ofNullable(stream.problem()))
                        .anyMatch(problem -> problem.reason().needsPerson() || !last.follows());
        return stopped ? wholeSeconds(active) : null;
    }

    /** Whether the table has yet to make up for a gap in the source's changes, whose hold has been released. */
    private boolean awaitsRepair(Table table) {
        return holds.repairsGap()
                && ((table.source().logged() && !logIngest.isOpen())
                        || table.unplanned()
                        || table.state().backfills().next().isPresent());
    }

    private @Nullable Instant since(StreamReport stream, Table table, @Nullable Instant before) {
        StreamReport.State state = stream.state();
        Instant now = term.now();
        long spooled = table.tracked().spooled().entries();
        StreamLag lag = lags.computeIfAbsent(table.id(), id -> new StreamLag(before, spooled));
        Optional.ofNullable(missedSince(stream)).ifPresent(lag::stoppedSince);
        Instant since = lag.update(
                state != StreamReport.State.FLOWING
                        || (blocked && !(table.source().logged() && logIngest.isOpen()))
                        || awaitsRepair(table),
                table.source().logged() ? log : pollDue.apply(table),
                table.state().drained().entries(),
                spooled,
                now);
        // What waits for a person shows at once, so that nothing need be written while it waits.
        boolean passing = !blocked && (state == StreamReport.State.FLOWING || state == StreamReport.State.LOADING);
        return since == null || (passing && now.isBefore(since.plus(StreamReport.LEAST_LAG)))
                ? null
                : wholeSeconds(since);
    }

    private static Instant wholeSeconds(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS);
    }

    private StreamReport.@Nullable Load load(
            StreamReport.State state, Table table, StreamReport.@Nullable Load before) {
        long rows = term.takeBackfilledRows(table.id());
        if (state != StreamReport.State.LOADING) {
            loads.remove(table.id());
            return null;
        }
        boolean resumes =
                table.state().backfills().next().filter(Backfill::started).isPresent();
        return loads.computeIfAbsent(
                        table.id(),
                        id -> new LoadProgress(resumes && before != null ? before.rows() : 0, () -> estimate(table)))
                .update(rows, term.now());
    }

    /** Nobody knows how many rows pass a filter. */
    private OptionalLong estimate(Table table) {
        if (requireNonNull(table.stream()).where() != null) {
            return OptionalLong.empty();
        }
        try {
            return requireNonNull(term.source()).estimateRows(table.tracked().shape());
        } catch (Failure failure) {
            LOG.debug("The size of {} is not known: {}", table.tracked().stream(), failure.getMessage());
            return OptionalLong.empty();
        }
    }
}
