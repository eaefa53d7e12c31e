package dev.schemahold.core.schema;

import dev.schemahold.core.Interner;
import java.util.List;
import java.util.Optional;

/**
 * The shape of a table at the source, at one moment.
 *
 * @param id survives a rename; a table that is dropped and made again has another
 * @param columns where a source types each value, later columns of one name have its values of other types
 * @param key the ids of the columns that identify a row; empty when the source declares none
 * @param storage whatever the source needs to notice, later, that values changed with no row event
 */
public record SourceTable(String id, TableName name, List<SourceColumn> columns, List<Integer> key, String storage) {
    private static final Interner<List<SourceColumn>> COLUMNS = new Interner<>();

    public SourceTable {
        columns = COLUMNS.of(List.copyOf(columns));
        storage = storage.intern();
    }

    public Optional<SourceColumn> column(int columnId) {
        return columns.stream().filter(column -> column.id() == columnId).findFirst();
    }

    public Optional<SourceColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    /** Whether the two agree in everything but their storage. */
    public boolean sameShape(SourceTable other) {
        return id.equals(other.id) && name.equals(other.name) && columns.equals(other.columns) && key.equals(other.key);
    }
}
