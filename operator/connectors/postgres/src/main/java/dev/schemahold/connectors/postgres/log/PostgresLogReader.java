package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.catalog.CatalogTable;
import dev.schemahold.connectors.postgres.catalog.Storage;
import dev.schemahold.connectors.postgres.catalog.Visibility;
import dev.schemahold.connectors.postgres.type.SourceValues;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.LogReader;
import dev.schemahold.spi.source.Unlogged;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** Turns pgoutput's messages into events, one message at a time. The server holds a transaction back until it commits. */
final class PostgresLogReader implements LogReader {
    private static final long LEAST_PATIENCE_NANOS = Duration.ofMillis(50).toNanos();
    private static final long MOST_PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final long IDLE_BYTES = 1 << 20;
    private static final long RARE_COMMIT_NANOS = Duration.ofSeconds(60).toNanos();
    private static final long IDLE_COMMIT_NANOS = Duration.ofSeconds(1).toNanos();

    private final SlotStream stream;
    private final SourceValues values;
    private final Looks looks;
    private final Announcements announcements;
    private final Runnable refreshPartitions;
    private final List<String> followed;
    private final Map<Long, FollowedTable> tables = new HashMap<>();
    private final Map<Long, TableName> typeNames = new HashMap<>();
    private final Queue<ChangeEvent> ready = new ArrayDeque<>();

    private Position position;
    private Position.@Nullable Transaction last;
    private long committedAt = System.nanoTime();

    /** The last transaction to begin, or at first a recent one. The log gives only the low bits of each. */
    private long transaction;

    private @Nullable Instant transactionTime;

    private @Nullable FollowedTable justAnnounced;
    private State state = State.BETWEEN;
    private volatile boolean hurried;

    PostgresLogReader(
            SlotStream stream,
            SourceValues values,
            Looks looks,
            Runnable refreshPartitions,
            List<SourceTable> shapes,
            long recentTransaction) {
        this.stream = stream;
        this.values = values;
        this.looks = looks;
        announcements = new Announcements(looks, typeNames);
        this.refreshPartitions = refreshPartitions;
        followed = shapes.stream().map(SourceTable::id).toList();
        shapes.forEach(shape -> tables.put(Long.valueOf(shape.id()), new FollowedTable(shape)));
        position = stream.start();
        last = position.last();
        transaction = recentTransaction;
    }

    @Override
    public @Nullable ChangeEvent next() {
        // Within a transaction the next message is nearly always there, and nothing falls due with time.
        if (ready.isEmpty() && state == State.BEGUN) {
            ByteBuffer message = stream.poll();
            if (message != null) {
                take(message);
            }
        }
        if (!ready.isEmpty()) {
            return ready.remove();
        }
        long start = System.nanoTime();
        // The longer the log has been quiet, the less likely it is that someone waits for an acknowledgement or the
        // end.
        long patience = Math.max(LEAST_PATIENCE_NANOS, Math.min((start - committedAt) / 2, MOST_PATIENCE_NANOS));
        for (long left = patience; ready.isEmpty() && left > 0; left = start + patience - System.nanoTime()) {
            if (state == State.BETWEEN) {
                stream.advanceIfDue(position);
            }
            ByteBuffer message = stream.poll();
            if (message != null) {
                take(message);
            }
            if (state == State.BETWEEN
                    && position.isBefore(stream.received())
                    && System.nanoTime() - committedAt >= idleCommitNanos()) {
                commit(stream.received());
            }
            if (message == null && ready.isEmpty()) {
                if (hurried) {
                    hurried = false;
                    return null;
                }
                stream.await(Duration.ofNanos(left));
            }
        }
        return ready.poll();
    }

    /** The next event, if it has come already. */
    @Nullable
    ChangeEvent pending() {
        while (ready.isEmpty()) {
            ByteBuffer message = stream.poll();
            if (message == null) {
                return null;
            }
            take(message);
        }
        return ready.remove();
    }

    /** A little log that is not ours is not worth a commit at the destination.  */
    private long idleCommitNanos() {
        return stream.received().asLong() - position.place().asLong() >= IDLE_BYTES
                ? IDLE_COMMIT_NANOS
                : RARE_COMMIT_NANOS;
    }

    @Override
    public void keepAlive() {
        stream.keepAlive();
    }

    @Override
    public void hurry() {
        hurried = true;
        stream.prompt();
    }

    @Override
    public void acknowledge(String durable) {
        stream.acknowledge(Position.parse(durable));
    }

    @Override
    public void check(long token) {
        looks.mark(followed, token);
    }

    @Override
    public void close() {
        stream.close();
    }

    private void take(ByteBuffer message) {
        char kind = Pgoutput.kind(message);
        if (state == State.EMPTY && kind != 'C') {
            state = State.SILENT;
        }
        FollowedTable parent = justAnnounced;
        justAnnounced = kind == 'Y' ? parent : null;
        switch (kind) {
            case 'B' -> {
                Pgoutput.Begin begin = Pgoutput.begin(message);
                transaction = Visibility.widen(begin.transaction(), transaction);
                transactionTime = begin.time();
                state = State.EMPTY;
            }
            case 'C' -> end(message);
            case 'I' -> change(message, ChangeEvent.Operation.INSERT);
            case 'U' -> change(message, ChangeEvent.Operation.UPDATE);
            case 'D' -> change(message, ChangeEvent.Operation.DELETE);
            case 'T' -> truncate(message);
            case 'R' -> relation(message, parent);
            case 'Y' -> typeNames.put(Pgoutput.oid(message), Pgoutput.name(message, values::name));
            case 'M' -> marker(message);
            case 'O' -> {
                // Changes that came to the source by replication are followed like its own.
            }
            default ->
                throw new Failure(
                        Reason.INTERNAL_ERROR,
                        "The source's log has a message of the unknown kind " + kind,
                        Problem.REPORT);
        }
    }

    private void end(ByteBuffer message) {
        Position.Transaction ended = Pgoutput.commit(message);
        last = state == State.EMPTY ? last : ended;
        if (state == State.BEGUN) {
            commit(ended.end());
        }
        state = State.BETWEEN;
    }

    private void change(ByteBuffer message, ChangeEvent.Operation operation) {
        FollowedTable table = tables.get(Pgoutput.oid(message));
        if (table != null && table.skipsRows()) {
            emit(table.skipped());
        } else if (table != null) {
            ChangeEvent.RowChanged sent = Pgoutput.change(message, operation, table.shape());
            Row after = converted(sent.change().after(), table);
            emit(after == null ? null : table.written(after));
            if (table.lacksLabel()) {
                emit(table.relabelled(
                        transaction, looks.after(transaction, table.shape().id())));
            }
            emit(new ChangeEvent.RowChanged(
                    sent.table(), operation, converted(sent.change().before(), table), after));
        }
    }

    private @Nullable Row converted(@Nullable Row row, FollowedTable table) {
        return row == null ? null : values.logged(row, table.shape().columns());
    }

    private void truncate(ByteBuffer message) {
        for (long oid : Pgoutput.truncated(message)) {
            FollowedTable table = tables.get(oid);
            if (table != null) {
                emit(new ChangeEvent.Truncate(table.shape().id()));
            }
        }
    }

    private void relation(ByteBuffer message, @Nullable FollowedTable parent) {
        long oid = Pgoutput.oid(message);
        FollowedTable table = tables.get(oid);
        if (table != null) {
            emit(announcements.table(table, Pgoutput.relation(message, values::name), transaction));
            justAnnounced = table;
        } else if (parent != null) {
            emit(announcements.beforePartition(parent, oid, transaction));
            emit(parent.announcedPartition(oid));
        }
        FollowedTable changed = table != null ? table : parent;
        if (changed != null && changed.awaitsMarker() && !looks.isLookingUnasked()) {
            looks.mark(followed, null);
        }
    }

    private void marker(ByteBuffer message) {
        Looks.Pending passed = looks.passed(message);
        if (passed == null) {
            return;
        }
        announcements.forget();
        boolean agreed = true;
        boolean refreshed = false;
        for (String id : followed) {
            FollowedTable table = tables.get(Long.valueOf(id));
            CatalogTable found = passed.look().tables().get(id);
            if (table != null && found != null) {
                Unlogged unlogged = Storage.compare(table.shape(), found.shape());
                if (!refreshed && (!unlogged.parts().isEmpty() || unlogged.rowsRemoved())) {
                    // Before anyone hears of it, so that reading the partition again covers what the log left out.
                    refreshPartitions.run();
                    refreshed = true;
                }
                emit(table.passed(found, passed.look()));
                agreed &= table.shape().columns().equals(found.shape().columns()) && !table.hasNotes();
            } else if (table != null) {
                tables.remove(Long.valueOf(id));
                emit(new ChangeEvent.Gone(id));
            }
        }
        Long token = passed.token();
        if (token != null && agreed) {
            emit(new ChangeEvent.Checked(token));
        } else if (token != null) {
            // The log overtook the look, so nothing has confirmed the columns that it showed.
            looks.markAgain(followed, token);
        }
    }

    private void emit(@Nullable ChangeEvent event) {
        if (event == null) {
            return;
        }
        if (state != State.BEGUN) {
            ready.add(new ChangeEvent.Begin(Long.toString(transaction), transactionTime));
            state = State.BEGUN;
        }
        ready.add(event);
    }

    private void commit(LogSequenceNumber place) {
        position = position.at(place).after(last);
        committedAt = System.nanoTime();
        ready.add(new ChangeEvent.Commit(position.text()));
    }

    private enum State {
        BETWEEN,

        /** In a transaction that has had no message so far. Version 14 sends every transaction of the database. */
        EMPTY,
        /** In one that has had nothing for us. */
        SILENT,

        BEGUN
    }
}
