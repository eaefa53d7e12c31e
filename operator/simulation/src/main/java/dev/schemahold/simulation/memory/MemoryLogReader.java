package dev.schemahold.simulation.memory;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.LogReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a capture's transactions into events. Like PostgreSQL, it leaves out the cells that a reader can do without. */
final class MemoryLogReader implements LogReader {
    /** An update does not send a longer value than this unless it changed. */
    private static final int LONGEST_REPEATED = 11;

    private final SourceServer server;
    private final Supplier<SourceServer.Capture> current;
    private final SourceServer.Capture capture;
    private final int turn;
    private final Map<String, SourceTable> shapes = new LinkedHashMap<>();
    private final Queue<ChangeEvent> ready = new ArrayDeque<>();

    /** The tokens of the checks that are still to be answered, by the positions of their transactions. */
    private final Map<Long, Long> checks = new HashMap<>();

    private long position;

    MemoryLogReader(
            SourceServer server, Supplier<SourceServer.Capture> current, long position, List<SourceTable> known) {
        this.server = server;
        this.current = current;
        this.position = position;
        capture = current.get();
        turn = ++capture.readers;
        known.forEach(shape -> shapes.put(shape.id(), shape));
    }

    @Override
    public @Nullable ChangeEvent next() {
        keepAlive();
        Map.Entry<Long, List<SourceServer.Entry>> transaction = capture.transactions.higherEntry(position);
        if (ready.isEmpty() && transaction != null) {
            position = transaction.getKey();
            ready.add(new ChangeEvent.Begin(Long.toString(position), null));
            transaction.getValue().forEach(this::decode);
            Optional.ofNullable(checks.remove(position))
                    .map(ChangeEvent.Checked::new)
                    .ifPresent(ready::add);
            ready.add(new ChangeEvent.Commit(MemoryLog.POSITION + position));
        }
        return ready.poll();
    }

    private void decode(SourceServer.Entry entry) {
        SourceTable shape = entry.shape();
        if (!shapes.containsKey(shape.id())) {
            return;
        }
        if (entry.event() instanceof ChangeEvent.Gone) {
            shapes.remove(shape.id());
        } else if (!shape.equals(shapes.put(shape.id(), shape))) {
            ready.add(new ChangeEvent.Shape(shape, Set.of(), Set.of(), false));
        }
        if (entry.event() != null) {
            ready.add(entry.event() instanceof ChangeEvent.RowChanged change ? abridge(change, shape) : entry.event());
        }
    }

    private ChangeEvent abridge(ChangeEvent.RowChanged change, SourceTable shape) {
        Row before = change.change().before();
        Row after = change.change().after();
        if (before == null || shape.key().isEmpty() || !shape.key().equals(capture.followed.get(shape.id()))) {
            return change;
        }
        IntPredicate inKey =
                cell -> shape.key().contains(shape.columns().get(cell).id());
        if (after == null) {
            return new ChangeEvent.RowChanged(change.table(), change.change().operation(), only(before, inKey), null);
        }
        return new ChangeEvent.RowChanged(
                change.table(),
                change.change().operation(),
                only(before, inKey).equals(only(after, inKey)) ? null : only(before, inKey),
                only(after, inKey.or(cell -> after.length(cell) <= LONGEST_REPEATED || !after.sameCell(cell, before))));
    }

    private static Row only(Row row, IntPredicate sent) {
        return row.select(IntStream.range(0, row.size())
                .map(cell -> sent.test(cell) ? cell : -1)
                .toArray());
    }

    @Override
    public void keepAlive() {
        if (current.get() != capture || capture.readers != turn) {
            throw new Failure(Reason.UNREACHABLE, "another reader has taken the capture", Problem.RETRIED);
        }
    }

    @Override
    public void acknowledge(String durable) {
        capture.acknowledged = Math.max(capture.acknowledged, MemoryLog.number(durable));
        capture.transactions.headMap(capture.acknowledged, true).clear();
    }

    /** Writes the catalog into the log, where it comes after all that has been committed. */
    @Override
    public void check(long token) {
        List<SourceServer.Entry> catalog = new ArrayList<>();
        shapes.forEach((id, known) -> {
            SourceRows table = server.tables().get(id);
            catalog.add(
                    table == null
                            ? new SourceServer.Entry(known, new ChangeEvent.Gone(id))
                            : new SourceServer.Entry(table.shape(), null));
        });
        long at = server.nextPosition();
        capture.transactions.put(at, catalog);
        checks.put(at, token);
    }

    @Override
    public void close() {}
}
