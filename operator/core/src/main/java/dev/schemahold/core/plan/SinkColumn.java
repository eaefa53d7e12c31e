package dev.schemahold.core.plan;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;

/**
 * A destination column that a column mapping owns.
 *
 * @param id the destination's own, by which it is followed when someone renames it; empty until it has been seen
 * @param type as it was last accepted
 * @param suffix what follows the column's name because it is a version, such as {@code __v2}
 * @param legacy whether it was found as a float, in a table that existed already, where the source has a decimal
 */
public record SinkColumn(String id, String name, DataType type, String suffix, boolean legacy) {
    public SinkColumn {
        name = name.intern();
        type = type.shared();
    }

    SinkColumn(String id, String name, DataType type, String suffix) {
        this(id, name, type, suffix, false);
    }

    SinkColumn at(String nowId, String nowName) {
        return new SinkColumn(nowId, nowName, type, suffix, legacy);
    }

    SinkColumn named(String now) {
        return at(id, now);
    }

    SinkColumn typed(DataType now) {
        return new SinkColumn(id, name, now, suffix, legacy && now.values() instanceof Values.Floating);
    }
}
