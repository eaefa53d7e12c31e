package dev.schemahold.engine.inspect;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes two snapshots comparable. They often come from different databases, such as production and one that a pull
 * request's migrations built, where the same table has another id.
 */
final class SnapshotIds {
    private SnapshotIds() {}

    /** The later tables, with the ids that they have in the earlier snapshot. */
    static List<SourceTable> align(List<SourceTable> before, List<SourceTable> after) {
        Map<TableName, SourceTable> named = new HashMap<>();
        before.forEach(table -> named.put(table.name(), table));
        boolean oneDatabase = after.stream()
                        .anyMatch(table -> named.containsKey(table.name())
                                && named.get(table.name()).id().equals(table.id()))
                || after.stream().noneMatch(table -> named.containsKey(table.name()));
        if (oneDatabase) {
            return after;
        }
        return after.stream()
                .map(table -> {
                    SourceTable earlier = named.get(table.name());
                    return earlier == null
                            ? new SourceTable(
                                    "new " + table.id(), table.name(), table.columns(), table.key(), table.storage())
                            : align(earlier, table);
                })
                .toList();
    }

    /** Columns keep their ids where all that share a name also share an id. Otherwise they go by name, and a rename reads as a drop and an addition. */
    private static SourceTable align(SourceTable earlier, SourceTable table) {
        boolean agree = table.columns().stream()
                .allMatch(column -> earlier.column(column.name())
                        .map(same -> same.id() == column.id())
                        .orElse(true));
        int last = earlier.columns().stream().mapToInt(SourceColumn::id).max().orElse(0);
        Map<Integer, Integer> ids = new HashMap<>();
        table.columns()
                .forEach(column -> ids.put(
                        column.id(),
                        agree
                                ? column.id()
                                : earlier.column(column.name())
                                        .map(SourceColumn::id)
                                        .orElse(last + column.id())));
        return new SourceTable(
                earlier.id(),
                table.name(),
                table.columns().stream()
                        .map(column -> new SourceColumn(
                                requireNonNull(ids.get(column.id())), column.name(), column.type(), column.logged()))
                        .toList(),
                table.key().stream().map(id -> requireNonNull(ids.get(id))).toList(),
                table.storage());
    }
}
