package dev.schemahold.core.schema;

import dev.schemahold.core.type.DataType;
import java.util.List;

/**
 * A column at the source.
 *
 * @param id positive; survives a rename or a type change, and is never given to another column of the table
 * @param logged whether the source's log carries its values, which it may not for a generated column
 * @param formerly the ids of columns that vanished as this one appeared, where the source cannot rule out a rename
 */
public record SourceColumn(int id, String name, DataType type, boolean logged, List<Integer> formerly) {
    public SourceColumn {
        name = name.intern();
        type = type.shared();
        formerly = List.copyOf(formerly);
    }

    public SourceColumn(int id, String name, DataType type, boolean logged) {
        this(id, name, type, logged, List.of());
    }
}
