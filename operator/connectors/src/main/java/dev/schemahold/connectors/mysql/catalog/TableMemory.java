package dev.schemahold.connectors.mysql.catalog;

import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.connector.Unlogged;
import dev.schemahold.engine.records.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What is remembered of a table beside its shape, since the server remembers none of it. Its text is part of the stored format.
 *
 * @param used every id that a column has had, and the first id of every name that one has borne
 * @param versions how often each column's values may have been converted
 * @param empty the columns that were known to be all NULL when they appeared
 * @param removals how often rows went with a partition
 * @param since the log says nothing new of the table before this point; empty until a log follows it
 * @param stale whether rows have changed with no row event, so that the table is to be read again at the next check
 */
public record TableMemory(
        Set<Integer> used,
        Map<Integer, Integer> versions,
        Set<Integer> empty,
        int removals,
        Hints hints,
        String since,
        List<Cascade> cascades,
        boolean stale) {
    static final TableMemory NONE = new TableMemory(Set.of(), Map.of(), Set.of(), 0, Hints.NONE, "", List.of(), false);

    public TableMemory {
        used = new TreeSet<>(used);
        versions = new TreeMap<>(versions);
        empty = new TreeSet<>(empty);
    }

    public static TableMemory of(SourceTable table) {
        return Json.read(table.storage(), TableMemory.class);
    }

    /** The same table, with this memory. */
    public SourceTable in(SourceTable table) {
        return new SourceTable(table.id(), table.name(), table.columns(), table.key(), Json.write(this));
    }

    public TableMemory with(Hints now, Set<Integer> nowUsed) {
        return new TableMemory(nowUsed, versions, empty, removals, now, since, cascades, stale);
    }

    public TableMemory following(String from, List<Cascade> now) {
        return new TableMemory(used, versions, empty, removals, hints, from, now, false);
    }

    public TableMemory spoiled() {
        return new TableMemory(used, versions, empty, removals, hints, since, cascades, true);
    }

    public TableMemory withRowsRemoved() {
        return new TableMemory(used, versions, empty, removals + 1, hints, since, cascades, stale);
    }

    public static Unlogged compare(SourceTable before, SourceTable after) {
        TableMemory old = of(before);
        TableMemory now = of(after);
        Set<Integer> rewritten = new HashSet<>();
        Set<Integer> empty = new HashSet<>();
        for (SourceColumn column : after.columns()) {
            int id = column.id();
            if (!Objects.equals(old.versions.get(id), now.versions.get(id))) {
                rewritten.add(id);
            } else if (before.column(id).isEmpty() && now.empty.contains(id)) {
                empty.add(id);
            }
        }
        Set<String> donors = new HashSet<>(old.hints.donors());
        donors.addAll(now.hints.donors());
        return new Unlogged(
                Set.copyOf(rewritten), Set.copyOf(empty), List.of(), old.removals != now.removals, Set.copyOf(donors));
    }
}
