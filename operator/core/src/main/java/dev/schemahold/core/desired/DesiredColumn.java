package dev.schemahold.core.desired;

import dev.schemahold.core.schema.Column;
import dev.schemahold.core.settings.Mask;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * A source column, and the column that it should have in the destination.
 *
 * @param type of its values as they arrive, which is text when they are masked
 * @param column its name may still be too long for the destination, or taken
 * @param columnPolicy a {@link ColumnPolicy#label()}
 * @param suspectOf why it may have a hidden column's values, for which it is excluded, and what to do about it
 */
public record DesiredColumn(
        int sourceId,
        String name,
        DataType type,
        Column column,
        String columnPolicy,
        @Nullable String suspectOf) {
    public DesiredColumn {
        name = name.intern();
        type = type.shared();
    }

    /** The same, with another type in the destination. */
    public DesiredColumn storedAs(DataType other) {
        return new DesiredColumn(sourceId, name, type, column.typed(other), columnPolicy, suspectOf);
    }

    public boolean excluded() {
        return columnPolicy.equals(ColumnPolicy.EXCLUDED);
    }

    /** What its mask writes. */
    public DataType maskedValues() {
        return DataType.of(new Values.Characters(
                columnPolicy.startsWith(Mask.Kind.HASH.storedName()) ? 64 : Mask.REDACTED.length(), false, false));
    }

    public boolean masked() {
        return !columnPolicy.isEmpty() && !excluded();
    }
}
