package dev.schemahold.core.desired;

import dev.schemahold.core.schema.Column;
import dev.schemahold.core.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A source column, and the column that it should have in the destination.
 *
 * @param type of its values as they arrive, which is text when they are masked
 * @param column its name may still be too long for the destination, or taken
 * @param treatment a {@link Treatment#label()}
 * @param suspectOf the hidden column that it may be under a new name, for which it is excluded
 */
public record DesiredColumn(
        int sourceId,
        String name,
        DataType type,
        Column column,
        String treatment,
        @Nullable String suspectOf) {
    public DesiredColumn {
        name = name.intern();
        type = type.shared();
    }

    public boolean excluded() {
        return treatment.equals(Treatment.EXCLUDED);
    }

    public boolean masked() {
        return !treatment.isEmpty() && !excluded();
    }
}
