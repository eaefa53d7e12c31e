package dev.schemahold.engine.runtime;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Scheduler;
import dev.schemahold.engine.ingest.CaptureNames;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.retry.Backoff;
import dev.schemahold.engine.retry.RateLimit;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.Source;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a flow's capture from harming its source. That must work while the destination is down, as it is then that log piles up. */
final class CaptureGuard {
    private static final Logger LOG = LoggerFactory.getLogger(CaptureGuard.class);
    private static final Duration MEASURES = Duration.ofSeconds(5);
    private static final Duration WRITES = Duration.ofMillis(900);
    private static final long MEBIBYTE = 1 << 20;

    private final StatusView view;
    private final RateLimit measuring;
    private final RateLimit guardingWrites;
    private final Backoff writeGuard;

    /** What stands in for the name in the records, until those have been read. */
    private volatile @Nullable String assumed;

    private @Nullable String givenUp;
    private long retainedBytes;

    CaptureGuard(StatusView view, Scheduler scheduler) {
        this.view = view;
        measuring = new RateLimit(scheduler, MEASURES);
        guardingWrites = new RateLimit(scheduler, WRITES);
        writeGuard = new Backoff(scheduler);
    }

    /** Any thread. */
    void assume(String capture) {
        assumed = capture;
    }

    /** The flow's capture, as far as that is known. Any thread. */
    @Nullable
    String capture() {
        FlowReport report = view.report();
        return report.known() ? report.capture() : assumed;
    }

    /**
     * Gives up a capture that pins too much log.
     *
     * @param failing whether the flow cannot run, so that the log is worth measuring even with no limit
     */
    void limitLog(FlowSettings flow, Supplier<Source> source, boolean failing) {
        Long most = flow.source().maxRetainedLogBytes();
        boolean seeks = failing
                && !view.report().known()
                && assumed == null
                && flow.source().followsLog();
        if ((capture() == null && !seeks) || (most == null && !failing) || !measuring.take()) {
            return;
        }
        try {
            if (seeks) {
                // Of several, nothing says which one the records name.
                List<String> found = source.get().idleCaptures(CaptureNames.prefix(flow));
                assumed = found.size() == 1 ? found.get(0) : assumed;
            }
            String capture = capture();
            if (capture != null) {
                measure(flow, source.get().log(capture), capture, most);
            }
        } catch (Failure failure) {
            LOG.debug("Cannot measure the log of {}: {}", flow.pipeline(), failure.getMessage());
        }
    }

    private void measure(FlowSettings flow, ChangeLog log, String capture, @Nullable Long most) {
        retainedBytes = log.retention().retainedBytes();
        if (most != null && retainedBytes > most) {
            LOG.warn(
                    "{} into {}: dropping {}, which retains more log than maxRetainedLog. Changes that were not read yet cannot be replayed. Release the hold that opens with resync",
                    flow.pipeline(),
                    flow.destination().name(),
                    capture);
            log.drop();
            givenUp = capture;
        }
    }

    /** Adds what a flow's stop costs its source. The figure is a power of two, so that the status seldom changes with it. */
    Problem explained(Problem problem) {
        String capture = capture();
        if (capture == null) {
            return problem;
        } else if (capture.equals(givenUp)) {
            return problem.risking(
                    capture
                            + " retained more log than maxRetainedLog and was given up, so a resync will be needed, and the changes that were not read cannot be replayed");
        }
        long mebibytes = Long.highestOneBit(retainedBytes / MEBIBYTE);
        return mebibytes == 0
                ? problem
                : problem.risking(problem.text().risk() + ". " + capture + " retains at least "
                        + (mebibytes < 1024 ? mebibytes + " MiB" : mebibytes / 1024 + " GiB") + " of the source's log");
    }

    /** Keeps the capture from failing the source's own writes, for a time when no reader does. */
    void guardWrites(Supplier<Source> source) {
        String capture = capture();
        if (capture == null || !writeGuard.ready() || !guardingWrites.take()) {
            return;
        }
        try {
            source.get().log(capture).guard();
            writeGuard.succeed();
        } catch (Failure failure) {
            writeGuard.fail(failure.problem());
        }
    }
}
