package dev.schemahold.connectors.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.LogReader;
import dev.schemahold.spi.source.Unlogged;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Follows tables of a bench, keeping its position and shapes as the engine would, and says what it reads in few words. */
public final class Follower implements AutoCloseable {
    public final ChangeLog log;
    public final Map<String, SourceTable> shapes = new LinkedHashMap<>();
    public final List<Row> inserted = new ArrayList<>();
    public final List<String> stamps = new ArrayList<>();
    public String position;
    public LogReader reader;

    private final Bench bench;
    private boolean inTransaction;
    private long token;

    public Follower(Bench bench, String... tables) {
        this.bench = bench;
        log = bench.store.source().log(bench.database.name());
        position = log.create();
        Arrays.stream(tables).map(bench::table).forEach(table -> shapes.put(table.id(), table));
        assertThat(follow().refused()).isEmpty();
    }

    public ChangeLog.Following follow() {
        return log.follow(shapes.values().stream()
                .map(table -> new ChangeLog.Followed(table, table.key()))
                .toList());
    }

    public LogReader open() {
        if (reader == null) {
            reader = log.read(position, List.copyOf(shapes.values()));
        }
        return reader;
    }

    /** Everything up to now. */
    public List<String> sync() {
        long asked = ++token;
        open().check(asked);
        return until(event -> event.equals(new ChangeEvent.Checked(asked)));
    }

    /** Everything up to the end of the transaction that has such an event. */
    public List<String> until(Predicate<ChangeEvent> last) {
        List<String> said = new ArrayList<>();
        long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
        for (boolean seen = false; !seen || inTransaction; ) {
            assertThat(deadline - System.nanoTime())
                    .as("time left after %s", said)
                    .isPositive();
            ChangeEvent event = open().next();
            if (event != null) {
                take(event, said);
                seen |= last.test(event);
            }
        }
        return said;
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    private void take(ChangeEvent event, List<String> said) {
        if (event instanceof ChangeEvent.Commit commit) {
            position = commit.position();
            inTransaction = false;
            return;
        }
        assertThat(inTransaction)
                .as("within a transaction at %s", event)
                .isEqualTo(!(event instanceof ChangeEvent.Begin));
        inTransaction = true;
        if (event instanceof ChangeEvent.Begin begin) {
            stamps.add(begin.txId());
        } else if (event instanceof ChangeEvent.RowChanged change) {
            said.add(Bench.show(change));
            if (change.change().operation() == ChangeEvent.Operation.INSERT) {
                inserted.add(change.change().after());
            }
        } else if (event instanceof ChangeEvent.Shape shape) {
            describe(shapes.put(shape.table().id(), shape.table()), shape, said);
        } else if (event instanceof ChangeEvent.Gone gone) {
            said.add("gone " + shapes.remove(gone.table()).name().name());
        } else if (event instanceof ChangeEvent.Truncate truncate) {
            said.add("truncate " + shapes.get(truncate.table()).name().name());
        }
    }

    private void describe(SourceTable before, ChangeEvent.Shape shape, List<String> said) {
        SourceTable table = shape.table();
        if (!table.sameShape(before)) {
            said.add(table.name().name()
                    + table.columns().stream()
                            .map(column -> column.id() + " " + column.name() + " " + column.type())
                            .collect(joining(", ", "(", ")"))
                    + " key " + table.key() + (shape.keyEarly() ? " early" : ""));
        }
        Unlogged unlogged = bench.store.source().compare(before, table);
        Set<Integer> again = new TreeSet<>(unlogged.columns());
        again.addAll(shape.doubtful());
        if (!again.isEmpty()) {
            said.add("read again " + again);
        }
        if (!unlogged.empty().isEmpty()) {
            said.add("empty " + new TreeSet<>(unlogged.empty()));
        }
        unlogged.parts().forEach(part -> said.add("part " + bench.database.queryOne("SELECT " + part + "::regclass")));
        if (unlogged.rowsRemoved()) {
            said.add("rows removed");
        }
    }
}
