package dev.schemahold.engine.flow;

import dev.schemahold.core.Problem;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.plan.Plan;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.records.Hold;
import dev.schemahold.engine.records.Read;
import dev.schemahold.engine.records.Reads;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.shared.Backoff;
import dev.schemahold.engine.table.Context;
import dev.schemahold.engine.table.Delivery;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table as its flow's thread knows it, and what is due for it. */
final class Table {
    final Backoff delivering;
    final Backoff reading;
    final Backoff releasing;

    /** Why nothing may be read or stored of it. */
    @Nullable
    Problem stall;

    /** Why the log cannot follow it. */
    @Nullable
    Problem unfollowed;

    /** Why the last read that someone ordered was given up. */
    @Nullable
    Problem abandoned;

    /** The check after which it is known that the log has nothing more of it; zero while it is followed. */
    long withdrawnAt;

    /** The check that its next read waits for. */
    long readAfter;

    /** The check after which the log has passed its load's mark. */
    long markPassedAt = 1;

    /** How many reads in a row found another shape than the flow knows. */
    int surprises;

    boolean copying;

    /** Whether an incremental or full read is due. */
    boolean due;

    /** Whether someone waits for the read that is due, and {@link #readAwaited} for the one under way. */
    boolean awaited;

    boolean readAwaited;

    /** Whether its changes go through its spool, so that a failure to write them is known to be its own. */
    boolean diverted;

    /** Whether it has been tidied since its stream was removed. */
    boolean retired;

    private final SourceSettings settings;
    private Tracked tracked;
    private @Nullable StreamSettings stream;
    private Delivery delivery;
    private @Nullable Plan lastPlan;
    /** When a routine check last had it reviewed; null if it has changed since. */
    private @Nullable Instant recheckedAt;

    private boolean outdated;

    Table(Context context, Tracked tracked, TableState state) {
        settings = context.settings().source();
        delivering = new Backoff(context.scheduler());
        reading = new Backoff(context.scheduler());
        releasing = new Backoff(context.scheduler());
        this.tracked = tracked;
        stream = streamOf(settings, tracked);
        delivery = Delivery.of(state);
    }

    private static @Nullable StreamSettings streamOf(SourceSettings settings, Tracked tracked) {
        return tracked.detached() ? null : tracked.streamIn(settings).orElse(null);
    }

    Tracked tracked() {
        return tracked;
    }

    Delivery delivery() {
        return delivery;
    }

    TableState state() {
        return delivery.state();
    }

    /** Null once no stream takes it. */
    @Nullable
    StreamSettings stream() {
        return stream;
    }

    /** The last review's plan, which stays while the next review is due. */
    @Nullable
    Plan lastPlan() {
        return lastPlan;
    }

    boolean is(Mode mode) {
        return stream != null && stream.mode() == mode;
    }

    boolean linked() {
        return tracked.link() == Tracked.Link.LOG;
    }

    void track(Tracked now) {
        recheckedAt = now.equals(tracked) ? recheckedAt : null;
        if (!now.shape().sameShape(tracked.shape())
                || now.gone() != tracked.gone()
                || now.detached() != tracked.detached()
                || !now.pins().equals(tracked.pins())
                || !now.stream().equals(tracked.stream())) {
            stream = streamOf(settings, now);
            surprises = 0;
            retired = false;
            review(delivery.sighting());
        }
        tracked = now;
    }

    void take(Delivery now) {
        recheckedAt = now.state().equals(state()) ? recheckedAt : null;
        boolean wasHeld = state().tableHold().isPresent();
        delivery = outdated ? now.unreviewed(null) : now;
        outdated = false;
        if (wasHeld && state().tableHold().isEmpty()) {
            demand();
        }
        if (now.standing() != null) {
            lastPlan = now.standing().plan();
        }
    }

    /** Has it reviewed again, against this sight of the destination or, with none, a new one. */
    void review(Delivery.@Nullable Sighting sighting) {
        outdated |= copying;
        delivery = delivery.unreviewed(sighting);
    }

    boolean active() {
        return stream != null && !stream.suspend() && stall == null;
    }

    boolean rebuilding() {
        return state().reads().nextIs(Read.Kind.REBUILD);
    }

    boolean hasBacklog() {
        return state().drained().entries() < tracked.spooled().entries();
    }

    private boolean free() {
        return active() && !copying && !rebuilding();
    }

    boolean reviewed() {
        return free() && delivery.standing() != null;
    }

    boolean needsAdvance() {
        return free()
                && (delivery.standing() == null
                        || (hasBacklog() && !delivery.rowsWait() && !delivery.loading(tracked))
                        || (state().restoreAfter() != null && delivery.flows()));
    }

    /** Whether changes from the log can be written straight to it. */
    boolean open() {
        return free() && delivery.flows() && !diverted && !hasBacklog() && !delivery.loading(tracked);
    }

    /** Whether the log is to follow it. */
    boolean followable() {
        return is(Mode.CDC)
                && stall == null
                && !tracked.gone()
                && (linked() || state().contract().established() || rebuilding());
    }

    /** Whether the source can be read for it. With a log that takes being followed first, or changes would be missed. */
    boolean readable() {
        return active()
                && !tracked.gone()
                && stream != null
                && stream.mode().reads()
                && (!is(Mode.CDC) || (linked() && unfollowed == null));
    }

    /** What is to be read from the source now, if anything. */
    @Nullable
    Read nextRead() {
        if (copying || !readable()) {
            return null;
        }
        Reads reads = state().reads();
        if (!rebuilding() && (!delivery.flows() || (hasBacklog() && !delivery.loading(tracked)))) {
            return null;
        }
        if (!reads.queue().isEmpty()) {
            return reads.queue().get(0);
        }
        if (is(Mode.INCREMENTAL) && (due || reads.cursor().equals(Reads.FROM_NOW))) {
            return Read.of(Read.Kind.SINCE);
        }
        return is(Mode.FULL) && due ? Read.of(Read.Kind.RELOAD) : null;
    }

    @Nullable
    Problem problem() {
        return Stream.of(stall, delivering.problem(), unfollowed, reading.problem())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Makes an incremental or full read due, without which the flow has not caught up. */
    void demand() {
        due = true;
        awaited = true;
    }

    /** Whether no work on it is under way, or waits to be tried again. */
    boolean settled() {
        return !copying && Stream.of(delivering, reading, releasing).allMatch(backoff -> backoff.problem() == null);
    }

    boolean awaitsCheck(Checks checks) {
        return !checks.answered(readAfter)
                || withdrawnAt != 0
                || copying
                || state().reads().awaitsLog()
                || !tracked.doubtful().isEmpty();
    }

    /** Has it reviewed again, unless the last check's review had just this to go by and nothing falls due with time. */
    void recheck(Delivery.Sighting sighting, Instant now) {
        if (recheckedAt == null || !reviewed() || !sighting.equals(delivery.sighting()) || ages(recheckedAt, now)) {
            recheckedAt = now;
            review(sighting);
        }
    }

    /** Whether a review could find something that neither catalog shows. A table that is not taken over yet may have been emptied. */
    private boolean ages(Instant since, Instant now) {
        Contract contract = state().contract();
        return contract.bindings().stream().anyMatch(binding -> binding.missingSince() != null)
                || state().holds().stream()
                        .anyMatch(hold -> !contract.established()
                                || hold.expired(now)
                                || since.plus(Hold.ESTIMATES_LAST).isBefore(now));
    }

    void hasten() {
        delivering.hasten();
        reading.hasten();
        releasing.hasten();
    }
}
