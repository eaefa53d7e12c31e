package dev.schemahold.simulation;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.schema.TableName;
import dev.schemahold.simulation.memory.SinkRows;
import dev.schemahold.simulation.memory.SinkServer;
import dev.schemahold.spi.state.StateStore;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads what the sink and the state store have committed, as docs/reference/stored-format.md describes it, and without the engine. */
final class SinkView {
    private final World world;

    /** The tables and the rows that did not change are the same objects, so each is searched once. */
    private final Map<Object, Set<String>> searched = new IdentityHashMap<>();

    /**
     * A cell in {@code held_values}.
     *
     * @param column its name in the sink; null for the cell that has a withdrawn row's other columns
     */
    record HeldCell(String column, String value, boolean cause, String hold, boolean fromTable) {}

    record HeldRow(String key, boolean whole, long copies, List<HeldCell> cells) {
        boolean has(String value) {
            return cells.stream().anyMatch(cell -> value.equals(cell.value()));
        }

        String value(String column) {
            return cells.stream()
                    .filter(cell -> column.equals(cell.column()))
                    .findFirst()
                    .map(HeldCell::value)
                    .orElse(null);
        }
    }

    SinkView(World world) {
        this.world = world;
    }

    Optional<TableName> name(Subject subject) {
        return world.sink.tables().keySet().stream()
                .filter(name -> name.schema().equals(Spec.SINK_SCHEMA) && world.subject(name.name()) == subject)
                .findFirst();
    }

    Optional<SinkRows> table(Subject subject) {
        return name(subject).map(world.sink.tables()::get);
    }

    Stream<Map<String, String>> state(String table) {
        return records(world.state, table);
    }

    /** A table of {@code _schemahold}. */
    static Stream<Map<String, String>> records(SinkServer server, String table) {
        return Stream.ofNullable(server.tables().get(new TableName(StateStore.SCHEMA, table)))
                .flatMap(rows -> rows.rows().values().stream());
    }

    /** The made-up values that stand anywhere in the tables of a schema, in whatever encoding. */
    Set<String> valuesIn(String schema) {
        Set<String> all = new HashSet<>();
        world.servers()
                .forEach(server -> server.tables().forEach((name, table) -> {
                    if (name.schema().equals(schema)) {
                        if (!searched.containsKey(table)) {
                            searched.put(
                                    table,
                                    table.rows().values().stream()
                                            .flatMap(row -> valuesIn(row).stream())
                                            .collect(toSet()));
                        }
                        all.addAll(searched.get(table));
                    }
                }));
        return all;
    }

    Set<String> valuesIn(Map<String, String> row) {
        return searched.computeIfAbsent(row, absent -> {
            Set<String> found = new HashSet<>();
            row.values().forEach(cell -> world.origins.findIn(decode(cell), found));
            return found;
        });
    }

    private static String decode(String cell) {
        return cell != null && cell.startsWith("\\x")
                ? new String(HexFormat.of().parseHex(cell, 2, cell.length()), StandardCharsets.ISO_8859_1)
                : cell;
    }

    /** The rows that have held values, apart from those that were discarded. */
    List<HeldRow> held(Subject subject) {
        Map<String, Map<String, String>> columns = state("columns")
                .filter(column -> world.subject(column.get("table_name")) == subject)
                .collect(toMap(column -> column.get("table_id") + "/" + column.get("column_id"), column -> column));
        Set<String> ids =
                columns.values().stream().map(column -> column.get("table_id")).collect(toSet());
        Map<String, HeldRow> rows = new TreeMap<>();
        state("held_values")
                .filter(cell ->
                        ids.contains(cell.get("table_id")) && cell.get("state").equals("held"))
                .forEach(cell -> {
                    Map<String, String> column =
                            columns.getOrDefault(cell.get("table_id") + "/" + cell.get("column_id"), new HashMap<>());
                    rows.computeIfAbsent(
                                    cell.get("row_id"),
                                    absent -> new HeldRow(
                                            cell.get("row_key").replaceAll("[^0-9]", ""),
                                            cell.get("whole_row").equals("t"),
                                            Long.parseLong(cell.get("copies")),
                                            new ArrayList<>()))
                            .cells()
                            .add(new HeldCell(
                                    column.get("column_name"),
                                    decode(cell.get("value")),
                                    cell.get("role").equals("cause"),
                                    column.get("hold"),
                                    column.isEmpty() || cell.get("source_type").startsWith("kept as ")));
                });
        return List.copyOf(rows.values());
    }

    /** The columns of which readers are told that a hold leaves them out of date. */
    List<String> staleColumns(Subject subject) {
        return records(world.sink, "stale_columns")
                .filter(column -> world.subject(column.get("table_name")) == subject
                        && column.get("state").equals("held"))
                .map(column -> column.get("column_name"))
                .toList();
    }

    /** Whether a staged sink tells its readers of each value that is the cause of a hold, and of none that is not held. */
    boolean listsHeldCells(Subject subject) {
        Function<Map<String, String>, String> id =
                cell -> cell.get("table_id") + "/" + cell.get("row_id") + "/" + cell.get("column_id");
        Set<String> tables = state("columns")
                .filter(column -> world.subject(column.get("table_name")) == subject)
                .map(column -> column.get("table_id"))
                .collect(toSet());
        List<Map<String, String>> held = state("held_values")
                .filter(cell -> cell.get("state").equals("held") && tables.contains(cell.get("table_id")))
                .toList();
        Set<String> listed = records(world.sink, "held_cells")
                .filter(cell -> world.subject(cell.get("table_name")) == subject
                        && !cell.get("table_id").endsWith("/stale"))
                .map(id)
                .collect(toSet());
        return held.stream().map(id).toList().containsAll(listed)
                && held.stream()
                        .filter(cell -> cell.get("role").equals("cause"))
                        .map(id)
                        .allMatch(listed::contains);
    }

    /** Both ends of a table, for a failure's message. */
    String describe(Subject subject) {
        StringBuilder text = new StringBuilder("\n  stream " + subject.stream);
        subject.rows()
                .values()
                .forEach(row -> text.append("\n  source ")
                        .append(subject.shape().columns().stream()
                                .map(column -> column.name() + "=" + row.get(column.id()))
                                .collect(joining(" "))));
        table(subject).ifPresent(table -> {
            text.append("\n  sink has ")
                    .append(table.columns().stream()
                            .map(column -> column.name() + ":" + column.type())
                            .collect(joining(" ")));
            table.rows()
                    .values()
                    .forEach(row -> text.append("\n  sink   ")
                            .append(table.columns().stream()
                                    .map(column -> column.name() + "=" + row.get(column.name()))
                                    .collect(joining(" "))));
        });
        held(subject)
                .forEach(row -> text.append("\n  held   ")
                        .append(row.whole() ? "row " : "cells ")
                        .append(row.key())
                        .append(row.copies() == 1 ? "" : " x" + row.copies())
                        .append(row.cells().stream()
                                .map(cell -> " " + cell.column() + (cell.cause() ? "!" : "=") + cell.value())
                                .collect(joining())));
        return text.toString();
    }
}
