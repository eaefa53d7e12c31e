package dev.schemahold.core.schema;

import dev.schemahold.core.type.DataType;
import java.util.List;

/**
 * A column as the destination has it.
 *
 * @param id survives a rename and is never given to another column; empty where the destination has no such thing
 * @param hasDefault whether an insert that leaves it out gives it a value
 * @param clauses the rest of its definition, where the destination must be told all of that to change any
 */
public record ObservedColumn(
        String id, String name, DataType type, boolean nullable, boolean hasDefault, List<String> clauses) {
    public ObservedColumn {
        name = name.intern();
        type = type.shared();
    }

    public ObservedColumn(String id, String name, DataType type, boolean nullable, boolean hasDefault) {
        this(id, name, type, nullable, hasDefault, List.of());
    }

    /** The same, as it is written. */
    public Column column() {
        return new Column(name, type, nullable && !type.refusesNull(), null);
    }

    public ObservedColumn typed(DataType other) {
        return new ObservedColumn(id, name, other, nullable, hasDefault, clauses);
    }
}
