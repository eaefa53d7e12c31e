package dev.schemahold.engine.state;

import dev.schemahold.core.Digests;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Locale;

/**
 * A table that {@code excludeStreams} names, as it was last seen, by which it is known under another name.
 *
 * @param columns a digest of its columns' names
 */
public record ExcludedTable(TableName name, String id, String columns) {
    public static ExcludedTable of(SourceTable table) {
        List<String> names = table.columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .sorted()
                .toList();
        return new ExcludedTable(table.name(), table.id(), Digests.of(12, names));
    }

    /** Whether another table may be this one, a part of it or a copy. */
    public boolean mayBe(SourceTable other) {
        return id.equals(other.id()) || columns.equals(of(other).columns);
    }
}
