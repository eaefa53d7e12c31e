package dev.schemahold.engine.runtime;

import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.Scheduler;
import dev.schemahold.engine.catalog.CatalogDiff;
import dev.schemahold.engine.ingest.LogIngest;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.report.Impact;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.engine.retry.RateLimit;
import dev.schemahold.engine.state.StoredStatus;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.source.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how a flow and its streams stand: in the destination for those who watch, and on the view. */
final class StatusPublisher {
    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final int MOST_WARNINGS = 50;

    /** A status has a line for each table, so one of thousands is worked out less often, whatever is new. */
    private static final int TABLES_PER_INTERVAL = 1000;

    /** A writer that has run for so long is not one that dies as it starts. */
    private static final Duration LASTING = Duration.ofMinutes(1);

    private final StateCache cache;
    private final Function<Table, @Nullable Problem> problemOf;
    private final Supplier<List<String>> flowWarnings;
    private final StaleColumns stale;
    private final Freshness freshness;
    private final long began;
    private int starts;
    private @Nullable Instant caughtUpAt;
    private final StatusView view;
    private final SchemaChecker checker;
    private final PipelineHolds holds;
    private final LogIngest logIngest;
    private final RateLimit pace;
    private final RateLimit crowded;
    private StoredStatus status;
    private boolean behind;
    private boolean lagMayPass;

    /** Takes the status that is stored, and records that a writer has begun before it does anything that could kill it. */
    StatusPublisher(
            StateCache cache,
            StatusView view,
            SchemaChecker checker,
            PipelineHolds holds,
            LogIngest logIngest,
            Function<Table, @Nullable Problem> problemOf,
            Supplier<List<String>> flowWarnings,
            Freshness freshness,
            StoredStatus last,
            boolean follows) {
        this.freshness = freshness;
        this.flowWarnings = flowWarnings;
        this.problemOf = problemOf;
        this.cache = cache;
        Scheduler scheduler = cache.term().scheduler();
        began = scheduler.nanoTime();
        pace = new RateLimit(scheduler, INTERVAL);
        crowded = new RateLimit(scheduler, INTERVAL);
        this.view = view;
        this.checker = checker;
        this.holds = holds;
        this.logIngest = logIngest;
        stale = new StaleColumns(cache, problemOf);
        StoredStatus begun = last.begun(follows);
        cache.write(records -> records.save(begun));
        status = begun;
        starts = begun.starts();
    }

    void caughtUp() {
        starts = 0;
        if (caughtUpAt == null) {
            caughtUpAt = cache.term().now().truncatedTo(ChronoUnit.SECONDS);
        }
    }

    /** Whether the last call of {@link #publish} came too soon to do anything, or showed a lag that may be over. */
    boolean isBehind() {
        return behind || lagMayPass;
    }

    void retryNow() {
        pace.retryNow();
        crowded.retryNow();
    }

    /**
     * Returns false when it is not time yet.
     *
     * @param awaited whether someone is about to read the report
     * @param problems gives what stops the whole flow
     */
    boolean publish(boolean awaited, Supplier<List<Problem>> problems) {
        LeaseTerm term = cache.term();
        // What has a history is a hold or a change of schema, which people wait to see.
        boolean due = term.hasNewHistory() || pace.take();
        behind = !awaited && !(due && crowded.take(cache.tables().size() / TABLES_PER_INTERVAL));
        if (behind) {
            return false;
        }
        if (term.scheduler().nanoTime() - began >= LASTING.toNanos()) {
            starts = 0;
        }
        stale.publish(holds.onSource().orElse(null));
        CatalogDiff diff = checker.diff();
        Instant lastChange = status.nextLastChange(term.lastChange(), term.now(), awaited);
        List<Problem> stopping = problems.get();
        boolean stopped = holds.stopsReading() || !stopping.isEmpty();
        freshness.begin(status.streams(), stopping);
        StoredStatus now = diff == null
                ? stored(
                        holds.stopsReading(),
                        stopping,
                        status.warnings(),
                        stopped ? status.streams().stream().map(freshness::add).toList() : status.streams(),
                        lastChange)
                : surveyed(diff, stopping, lastChange);
        if (caughtUpAt != null) {
            freshness.caughtUp();
        }
        lagMayPass = !stopped && Freshness.mayPass(now.streams());
        if (!now.equals(status)) {
            cache.write(records -> records.save(now));
            status = now;
        }
        view.show(term, cache.stored(status), awaited);
        return true;
    }

    private StoredStatus surveyed(CatalogDiff diff, List<Problem> problems, @Nullable Instant lastChange) {
        List<StreamReport> streams = new ArrayList<>();
        List<String> warnings = new ArrayList<>(flowWarnings.get());
        boolean settled = true;
        if (logIngest.unlimited()
                && cache.capture().name() != null
                && cache.term().settings().source().maxRetainedLogBytes() == null) {
            warnings.add(
                    "the source sets no limit to the log that it keeps for this Pipeline, so a long stop could fill its disk. Set one on the source's server, or set maxRetainedLog");
        }
        for (Table table : cache.tables()) {
            StreamSettings stream = table.stream();
            if (stream == null) {
                continue;
            }
            String name = table.tracked().stream().toString();
            StreamReport.State state = state(table, stream);
            streams.add(freshness.add(
                    new StreamReport(
                            name,
                            Objects.toString(table.state().accepted().table(), null),
                            stream.mode(),
                            state,
                            stream.suspend() ? null : problemOf.apply(table),
                            null,
                            null),
                    table));
            settled &= state != StreamReport.State.LOADING
                    || table.rebuildPending()
                    || table.state().backfills().nextIs(Backfill.Kind.RELOAD);
            Source source = cache.term().source();
            if (source != null && !table.tracked().gone()) {
                source.warnings(table.tracked().shape()).forEach(warning -> warnings.add(name + ": " + warning));
            }
            Plan plan = table.lastPlan();
            if (plan != null) {
                plan.warnings().forEach(warning -> warnings.add(name + ": " + warning));
            }
        }
        warnings.addAll(diff.patternWarnings());
        for (StreamSettings stream : diff.unmatched()) {
            TableName exact = stream.name().exact();
            if (exact != null) {
                streams.add(freshness.add(new StreamReport(
                        exact.toString(),
                        null,
                        stream.mode(),
                        stream.suspend() ? StreamReport.State.SUSPENDED : StreamReport.State.STALLED,
                        stream.suspend() ? null : Impact.onTable(diff.missing(exact), stream.source()),
                        null,
                        null)));
            }
        }
        streams.sort(Comparator.comparing(StreamReport::name));

        freshness.keepOnly(cache::has);
        return stored(settled, problems, shortened(warnings), streams, lastChange);
    }

    private StoredStatus stored(
            boolean settled,
            List<Problem> problems,
            List<String> warnings,
            List<StreamReport> streams,
            @Nullable Instant lastChange) {
        return new StoredStatus(
                settled,
                problems,
                warnings,
                streams,
                lastChange,
                status.follows(),
                starts,
                caughtUpAt == null ? status.caughtUpAt() : caughtUpAt);
    }

    private static List<String> shortened(List<String> warnings) {
        List<String> sorted = warnings.stream().sorted().toList();
        return sorted.size() <= MOST_WARNINGS
                ? sorted
                : Stream.concat(
                                sorted.stream().limit(MOST_WARNINGS - 1),
                                Stream.of("and " + (sorted.size() - MOST_WARNINGS + 1)
                                        + " more, which schemahold plan lists"))
                        .toList();
    }

    private StreamReport.State state(Table table, StreamSettings stream) {
        Plan plan = table.lastPlan();
        if (stream.suspend()) {
            return StreamReport.State.SUSPENDED;
        } else if (table.state().tableHold().isPresent() && !table.rebuildPending()) {
            return StreamReport.State.HELD;
        } else if (problemOf.apply(table) != null) {
            return StreamReport.State.STALLED;
        } else if (table.tracked().gone() || (plan != null && plan.state() == Plan.State.IDLE)) {
            return StreamReport.State.IDLE;
        }
        // A full stream that is read again because its shape changed is doing what it always does.
        boolean loads = table.state()
                .backfills()
                .next()
                .filter(read -> read.whole()
                        && (read.kind() != Backfill.Kind.RELOAD
                                || !table.source().pollsWholeTable()))
                .isPresent();
        boolean unseen = plan == null && !table.state().accepted().established();
        boolean unlinked = table.followable() && !table.linked();
        return loads || unseen || unlinked ? StreamReport.State.LOADING : StreamReport.State.FLOWING;
    }
}
