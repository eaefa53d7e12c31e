package dev.schemahold.connectors.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.mysql.session.MySqlHost;
import dev.schemahold.connectors.mysql.source.MySqlSource;
import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.core.Problem;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.spi.source.ChangeEvent;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.LogReader;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Unlogged;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.MySqlEnd;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows tables of a MySQL source, keeping its position and shapes as the engine would, and says what it reads in few words. */
public final class Tail implements AutoCloseable {
    public final MySqlEnd end;
    public final MySqlSource source;
    public final ChangeLog log;
    public final List<Row> inserted = new ArrayList<>();
    public final List<String> stamps = new ArrayList<>();
    public String position;

    private final MySqlHost host;
    private final Map<String, SourceTable> shapes = new LinkedHashMap<>();
    private LogReader reader;
    private long token;

    public Tail(MySqlServer server) {
        end = MySqlEnd.source(server);
        host = new MySqlHost(end.endpoint());
        source = new MySqlSource(host);
        log = source.log(end.schema());
    }

    public SourceTable table(String name) {
        return source.catalog(List.of(TablePattern.of(new TableName(end.schema(), name))), Set.of())
                .get(0);
    }

    /** The table as the log last gave it. */
    public SourceTable shape(String name) {
        return shapes.values().stream()
                .filter(table -> table.name().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public Map<String, Problem> refusals(String name) {
        return log.follow(List.of(new ChangeLog.Followed(table(name), List.of())))
                .refused();
    }

    public void follow(String name) {
        position = position == null ? log.create() : position;
        assertThat(refusals(name)).isEmpty();
        SourceTable table = log.entering(table(name));
        shapes.put(table.id(), table);
        stop();
    }

    public List<Row> read(SourceTable table, Selection selection) {
        List<Row> rows = new ArrayList<>();
        try (Snapshot snapshot = source.snapshot(table, false)) {
            snapshot.read(selection, rows::add);
        }
        return rows;
    }

    /** Everything up to now. */
    public List<String> sync() {
        reader = reader == null ? log.read(position, List.copyOf(shapes.values())) : reader;
        reader.check(++token);
        List<String> said = new ArrayList<>();
        long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
        for (boolean checked = false; ; ) {
            assertThat(deadline - System.nanoTime())
                    .as("time left after %s", said)
                    .isPositive();
            ChangeEvent event = reader.next();
            checked |= new ChangeEvent.Checked(token).equals(event);
            if (event instanceof ChangeEvent.Commit commit) {
                position = commit.position();
                if (checked) {
                    return said;
                }
            } else {
                take(event, said);
            }
        }
    }

    public void stop() {
        if (reader != null) {
            reader.close();
        }
        reader = null;
    }

    @Override
    public void close() {
        stop();
        host.close();
        end.close();
    }

    private void take(ChangeEvent event, List<String> said) {
        if (event instanceof ChangeEvent.Begin begin) {
            stamps.add(begin.txId());
        } else if (event instanceof ChangeEvent.RowChanged change) {
            said.add(Bench.show(change));
            if (change.change().operation() == ChangeEvent.Operation.INSERT) {
                inserted.add(change.change().after());
            }
        } else if (event instanceof ChangeEvent.Shape shape) {
            SourceTable table = shape.table();
            SourceTable before = shapes.put(table.id(), table);
            Unlogged unlogged = source.compare(before, table);
            if (!table.name().equals(before.name())) {
                said.add("now " + table.name().name());
            } else if (!table.sameShape(before)) {
                said.add(table.columns().stream()
                        .map(column -> describe(column, before, unlogged))
                        .collect(joining(", ")));
            } else if (!unlogged.columns().isEmpty()) {
                said.add("read columns again");
            }
            if (shape.keyEarly() || unlogged.rowsRemoved()) {
                said.add("reload " + table.name().name());
            }
        } else if (event instanceof ChangeEvent.Gone gone) {
            said.add("gone " + shapes.remove(gone.table()).name().name());
        } else if (event instanceof ChangeEvent.Truncate) {
            said.add("truncate");
        }
    }

    private static String describe(SourceColumn column, SourceTable before, Unlogged unlogged) {
        String was = before.column(column.id()).map(SourceColumn::name).orElse("");
        return column.name()
                + (was.isEmpty()
                        ? unlogged.empty().contains(column.id()) ? " new and empty" : " new"
                        : was.equals(column.name()) ? "" : " was " + was)
                + (unlogged.columns().contains(column.id()) ? " to read" : "");
    }
}
