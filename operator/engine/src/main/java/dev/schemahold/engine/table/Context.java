package dev.schemahold.engine.table;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.connector.Destination;
import dev.schemahold.engine.connector.Source;
import dev.schemahold.engine.connector.Transaction;
import dev.schemahold.engine.records.Records;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What all work shares during one tenure of a flow's lease. Any thread may use it. */
public final class Context {
    private final FlowSettings settings;
    private final Clock clock;
    private final Dialect dialect;
    private final @Nullable Source source;
    private final Destination destination;
    private final Records records;
    private final long epoch;
    private final AtomicLong rows;
    private final AtomicLong commits = new AtomicLong();
    private final AtomicBoolean newHistory = new AtomicBoolean();
    private volatile @Nullable Problem ended;
    private volatile @Nullable Instant lastChange;
    private volatile boolean sameDatabase;

    /** Begins a new epoch. The caller has the lease. */
    public Context(
            FlowSettings settings,
            Clock clock,
            Dialect dialect,
            @Nullable Source source,
            Destination destination,
            Records records,
            AtomicLong rows) {
        this.settings = settings;
        this.clock = clock;
        this.dialect = dialect;
        this.source = source;
        this.destination = destination;
        this.records = records;
        this.rows = rows;
        try (Transaction tx =
                destination.begin(records.flow(), settings.destination().lockTimeout())) {
            epoch = records.nextEpoch(tx);
            tx.commit();
        }
    }

    public FlowSettings settings() {
        return settings;
    }

    public Clock clock() {
        return clock;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** See {@link Source#partitionColumns}. */
    Set<Integer> partitionColumns(SourceTable table) {
        return source == null ? Set.of() : source.partitionColumns(table);
    }

    public Records records() {
        return records;
    }

    /** From now on nothing is committed. */
    public synchronized void end(Problem why) {
        if (ended == null) {
            ended = why;
        }
    }

    /** Fails once the tenure has ended. */
    public void requireAlive() {
        Problem why = ended;
        if (why != null) {
            throw new Failure(why);
        }
    }

    public void countRows(long count) {
        rows.addAndGet(count);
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

    Transaction begin() {
        requireAlive();
        return destination.begin(records.flow(), settings.destination().lockTimeout());
    }

    /** A commit that fails may have happened, so it ends the tenure and the records are read again. */
    void commit(Transaction tx, boolean history, boolean changed) {
        tx.settle();
        if (records.epoch(tx) != epoch) {
            end(new Problem(Reason.LEASE_LOST, "another process has taken over " + records.flow()));
        }
        requireAlive();
        try {
            tx.commit();
        } catch (RuntimeException e) {
            end(Problems.of(e));
            throw e;
        }
        commits.incrementAndGet();
        newHistory.compareAndSet(false, history);
        if (changed) {
            lastChange = clock.instant().truncatedTo(ChronoUnit.MINUTES);
        }
    }
}
