package dev.schemahold.engine.lease;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.Scheduler;
import dev.schemahold.engine.connect.Resources;
import dev.schemahold.engine.object.ConstraintStalls;
import dev.schemahold.engine.object.OwnObjects;
import dev.schemahold.engine.staged.SinkRecords;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.engine.state.TableOwners;
import dev.schemahold.spi.Unexpected;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.source.Source;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.spi.state.StateTransaction;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One term of a flow's lease, under one set of settings, and what all work shares during it. Any thread may use it. */
public final class LeaseTerm {

    /** Only our own transactions can keep a state store of its own waiting, and in SQLite one backfill's may for long. */
    private static final Duration STATE_WAIT = Duration.ofHours(1);

    private final FlowSettings settings;
    private final Resources resources;
    private final Dialect dialect;
    private final @Nullable Source source;
    private final Sink sink;
    private final SinkRecords sinkRecords;
    private final StateStore store;
    private final TableOwners owners;
    private final OwnObjects objects;
    private final ConstraintStalls stalls;
    private final String flow;
    private final long epoch;
    private final AtomicLong rows;
    private final Map<String, Long> backfilled = new ConcurrentHashMap<>();
    private final AtomicLong commits = new AtomicLong();
    private final AtomicBoolean newHistory = new AtomicBoolean();
    private volatile @Nullable Problem ended;
    private volatile @Nullable Instant lastChange;
    private volatile boolean sameDatabase;

    /** Begins a new epoch. The caller has the lease. */
    public LeaseTerm(
            FlowSettings settings,
            Resources resources,
            Dialect dialect,
            @Nullable Source source,
            Sink sink,
            StateStore store,
            TableOwners owners,
            AtomicLong rows) {
        this.settings = settings;
        this.resources = resources;
        this.dialect = dialect;
        this.source = source;
        this.sink = sink;
        sinkRecords = new SinkRecords(dialect);
        this.store = store;
        this.owners = owners;
        flow = FlowRecords.flowName(settings);
        this.rows = rows;
        stalls = new ConstraintStalls(this, sink);
        try (StateTransaction tx = store.begin(flow, settings.destination().lockTimeout())) {
            epoch = tx.epoch(flow) + 1;
            objects = new OwnObjects(this, settings, sink, new FlowRecords(tx, flow).objects());
            tx.saveEpoch(flow, epoch);
            tx.commit();
        }
    }

    public FlowSettings settings() {
        return settings;
    }

    public Instant now() {
        return resources.clock().instant();
    }

    public Resources resources() {
        return resources;
    }

    public Scheduler scheduler() {
        return resources.scheduler();
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Null when the rows are pushed in, or the tables declared. */
    public @Nullable Source source() {
        return source;
    }

    /** Whether the sink is apart from the state store. */
    public boolean staged() {
        return settings.destination().staging() != null;
    }

    public OwnObjects objects() {
        return objects;
    }

    public ConstraintStalls stalls() {
        return stalls;
    }

    public TableOwners owners() {
        return owners;
    }

    public SinkRecords sinkRecords() {
        return sinkRecords;
    }

    /** Only for a staged sink. */
    public SinkTransaction beginSink() {
        requireAlive();
        SinkTransaction begun = sink.begin(flow, settings.destination().lockTimeout());
        begun.markers()
                .ifPresent(markers -> markers.fence(() -> {
                    try (StateTransaction tx = begin().tx()) {
                        requireEpoch(tx);
                    }
                }));
        return begun;
    }

    public String flow() {
        return flow;
    }

    /** From now on nothing is committed. */
    public synchronized void end(Problem why) {
        if (ended == null) {
            ended = why;
        }
    }

    /** Fails once the lease term has ended. */
    public void requireAlive() {
        Problem why = ended;
        if (why != null) {
            throw new Failure(why);
        }
    }

    /** Says why a job failed. A writer that was replaced may have read records that no longer fit what it has in memory. */
    public Problem problemOf(Throwable thrown) {
        if (!(thrown instanceof Failure)) {
            try (StateTransaction tx = begin().tx()) {
                requireEpoch(tx);
            } catch (Failure failure) {
                if (failure.reason() == Reason.LEASE_LOST) {
                    return failure.problem();
                }
            }
        }
        return Unexpected.problem(thrown);
    }

    private void requireEpoch(StateTransaction tx) {
        if (tx.epoch(flow) != epoch) {
            end(new Problem(
                    Reason.LEASE_LOST,
                    "another process has taken over " + flow,
                    "That process continues the work. If you did not start it, find it and stop it"));
        }
        requireAlive();
    }

    public void countRows(long count) {
        rows.addAndGet(count);
    }

    /** Counts rows that were read from a snapshot of this table. */
    public void countRows(String table, long count) {
        countRows(count);
        backfilled.merge(table, count, Long::sum);
    }

    /** How many of those there have been since this was last asked. */
    public long takeBackfilledRows(String table) {
        return requireNonNullElse(backfilled.remove(table), 0L);
    }

    /** When a row or a table was last changed, to the minute. */
    public @Nullable Instant lastChange() {
        return lastChange;
    }

    public long commits() {
        return commits.get();
    }

    public boolean hasNewHistory() {
        return newHistory.get();
    }

    /** Whether history has been written since this was last asked. */
    public boolean takeNewHistory() {
        return newHistory.getAndSet(false);
    }

    /** Whether the source and the destination are one database. */
    public boolean sameDatabase() {
        return sameDatabase;
    }

    public void sameDatabase(boolean same) {
        sameDatabase = same;
    }

    FlowRecords begin() {
        requireAlive();
        return new FlowRecords(
                store.begin(flow, staged() ? STATE_WAIT : settings.destination().lockTimeout()), flow);
    }

    /** A commit that fails may have happened, so it ends the lease term and the records are read again. */
    void commit(StateTransaction tx, boolean history, boolean changed) {
        tx.settle();
        requireEpoch(tx);
        try {
            tx.commit();
        } catch (RuntimeException e) {
            end(Unexpected.problem(e));
            throw e;
        }
        commits.incrementAndGet();
        newHistory.compareAndSet(false, history);
        if (changed) {
            lastChange = now().truncatedTo(ChronoUnit.SECONDS);
        }
    }
}
