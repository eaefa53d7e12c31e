package dev.schemahold.connectors.embedded;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.embedded.engine.EngineRun;
import dev.schemahold.connectors.jdbcsource.JdbcSource;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.LogReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Reads whole transactions from a run of Debezium's engine, each once, and answers checks between them. */
final class EmbeddedReader<P> implements LogReader {
    private static final Duration WAIT = Duration.ofMillis(100);

    private final VendorLog<P> vendor;
    private final JdbcSource source;
    private final Deque<ChangeEvent> ready = new ArrayDeque<>();
    private final Deque<SourceRecord> unread = new ArrayDeque<>();
    private final FollowedTables tables;
    private final AtomicLong asked = new AtomicLong();

    private P position;
    private @Nullable EngineRun run;

    /** The shapes with which the run was started, and whether a table has had another since this was last looked at. */
    private List<SourceTable> started = List.of();

    private boolean reshaped;
    private boolean polled;
    private @Nullable Check<P> check;
    private long answered;
    private int heartbeats;

    /** Whether a {@link ChangeEvent.Begin} has been given, and no commit since. */
    private boolean begun;

    private @Nullable Transaction transaction;
    private @Nullable Envelope moved;

    /** The source's transaction that is being read, and its last record so far. */
    private record Transaction(String id, boolean repeat, SourceRecord last) {}

    /** The catalog as it was listed before the head was taken. */
    private record Check<P>(
            long token,
            long adoptions,
            List<SourceTable> shapes,
            Map<String, Listed> catalog,
            VendorLog.Head<P> head) {}

    EmbeddedReader(VendorLog<P> vendor, JdbcSource source, P position, List<FollowedTable> followed) {
        this.vendor = vendor;
        this.source = source;
        this.position = position;
        tables = new FollowedTables(vendor, source, followed, this::emit);
        start();
    }

    private void start() {
        if (vendor.readsChangeTables()) {
            // The connector is about to take its schema from the catalog.
            tables.adoptAll();
            commit(position);
        }
        reshaped = false;
        started = tables.shapes();
        if (tables.shapes().isEmpty()) {
            return;
        }
        try (Session session = source.sessions().pooled()) {
            vendor.requireLog(session, position, tables.entries());
            run = new EngineRun(
                    ExactSettings.of(vendor, session, tables.shapes()),
                    vendor.offset(position),
                    tables.notes().stream()
                            .map(TableNote::history)
                            .filter(entry -> !entry.isEmpty())
                            .toList(),
                    source.sessions(),
                    vendor::diagnose);
        }
    }

    /** What was read after the position is read again. */
    private void restart() {
        close();
        unread.clear();
        heartbeats = 0;
        start();
    }

    @Override
    public @Nullable ChangeEvent next() {
        if (ready.isEmpty() && unread.isEmpty()) {
            betweenTransactions();
            if (ready.isEmpty()) {
                poll();
            }
        }
        while (ready.isEmpty() && !unread.isEmpty()) {
            take(requireNonNull(run));
            betweenTransactions();
        }
        return ready.poll();
    }

    private void poll() {
        polled = true;
        if (run == null) {
            LockSupport.parkNanos(WAIT.toNanos());
            return;
        }
        List<SourceRecord> batch = run.poll(WAIT);
        if (batch.isEmpty()) {
            return;
        }
        Set<TableName> names = batch.stream()
                .flatMap(record -> Records.row(record).stream())
                .map(Envelope::table)
                .collect(toSet());
        tables.list(names);
        if (!vendor.readsChangeTables() || isSound(batch, names)) {
            unread.addAll(batch);
        }
    }

    /** A check is looked at only at the start and the end of a batch, as that may take a query. */
    private void betweenTransactions() {
        if (transaction != null) {
            return;
        }
        if (polled || unread.isEmpty() || check == null) {
            polled = false;
            answer();
        }
        if (reshaped) {
            reshaped = false;
            if (vendor.readsChangeTables()
                    || !ExactSettings.lists(vendor, started).equals(ExactSettings.lists(vendor, tables.shapes()))) {
                restart();
            }
        }
    }

    /** Whether no table was altered, and no change was removed, before the connector had read the batch. */
    private boolean isSound(List<SourceRecord> batch, Set<TableName> names) {
        if (tables.isBehind()) {
            if (transaction != null) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT, "a table was altered while its changes were being read", Problem.RETRIED);
            }
            restart();
            return false;
        }
        if (!names.isEmpty()
                || !vendor.advance(position, batch.get(batch.size() - 1)).equals(position)) {
            try (Session session = source.sessions().pooled()) {
                vendor.requireLog(session, position, tables.entries());
            }
        }
        return true;
    }

    /** Takes the next record, or ends the transaction before it. */
    private void take(EngineRun engine) {
        Optional<Envelope> row = Records.row(unread.element());
        if (transaction != null
                && row.isPresent()
                && !vendor.transaction(row.get()).equals(transaction.id())) {
            commit(vendor.advance(position, transaction.last()));
            return;
        }
        SourceRecord record = unread.remove();
        if (row.isPresent()) {
            change(record, row.get(), engine);
        } else if (Records.isHeartbeat(record)) {
            heartbeats++;
            // One heartbeat may follow any row. A second comes only once the change tables have been read to a
            // transaction's end.
            if (transaction == null || (vendor.readsChangeTables() && heartbeats > 1)) {
                commit(vendor.advance(position, record));
            }
        } else if (Records.endsTransaction(record)) {
            commit(vendor.advance(position, record));
        } else {
            Records.ddl(record).ifPresent(ddl -> {
                tables.alter(ddl.text(), ddl.subject(), engine.history(ddl.text()));
                if (transaction == null) {
                    commit(vendor.advance(position, record));
                }
            });
        }
    }

    private void change(SourceRecord record, Envelope event, EngineRun engine) {
        heartbeats = 0;
        String id = transaction == null ? vendor.transaction(event) : transaction.id();
        boolean repeat = transaction == null ? vendor.isRepeat(position, event) : transaction.repeat();
        transaction = new Transaction(id, repeat, record);
        if (record.headers().lastWithName(Envelope.NEW_KEY) != null) {
            moved = event;
            return;
        }
        if (!repeat) {
            tables.change(event, moved, id, engine.placeholder());
        }
        moved = null;
    }

    private void emit(ChangeEvent event) {
        if (!begun) {
            begun = true;
            ready.add(
                    transaction == null
                            ? new ChangeEvent.Begin("", null)
                            : new ChangeEvent.Begin(
                                    transaction.id(),
                                    Records.row(transaction.last())
                                            .map(Envelope::changedAt)
                                            .orElse(null)));
        }
        reshaped |= event instanceof ChangeEvent.Gone
                || (event instanceof ChangeEvent.Shape shape && !isSame(shape.table()));
        ready.add(event);
    }

    private boolean isSame(SourceTable shape) {
        return started.stream().anyMatch(shape::sameShape);
    }

    private void commit(P next) {
        if (!next.equals(position)) {
            heartbeats = 0;
        }
        if (begun || !next.equals(position)) {
            ready.add(new ChangeEvent.Commit(vendor.form().write(next)));
        }
        position = next;
        begun = false;
        transaction = null;
    }

    private void answer() {
        long token = asked.get();
        if (token == answered) {
            return;
        }
        // A doubt ends with the check, which must therefore lie beyond the catalog that raised it.
        if (check == null || check.adoptions() != tables.adoptions()) {
            List<SourceTable> shapes = tables.shapes();
            Map<String, Listed> catalog = tables.listAll();
            check = new Check<>(
                    token,
                    tables.adoptions(),
                    shapes,
                    catalog,
                    shapes.isEmpty()
                            ? (at, idle) -> Optional.of(at)
                            : vendor.head(source.sessions(), tables.entries().keySet()));
            heartbeats = 0;
        }
        Check<P> open = check;
        open.head().reachedAt(position, heartbeats).ifPresent(reached -> conclude(open, reached));
    }

    private void conclude(Check<P> open, P reached) {
        check = null;
        if (!tables.reach(open.shapes(), open.catalog())) {
            return;
        }

        if (vendor.readsChangeTables()) {
            try (Session session = source.sessions().pooled()) {
                vendor.requireLog(session, position, tables.entries());
            }
        }
        answered = open.token();
        emit(new ChangeEvent.Checked(answered));
        commit(reached);
    }

    /** The engine has threads of its own. */
    @Override
    public void keepAlive() {}

    /** The server keeps its log for a time, however far any reader is. */
    @Override
    public void acknowledge(String durable) {}

    @Override
    public void check(long token) {
        asked.set(token);
    }

    @Override
    public void close() {
        if (run != null) {
            run.close();
            run = null;
        }
    }
}
