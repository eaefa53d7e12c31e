package dev.schemahold.core.plan;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;

/**
 * A destination column that a binding owns.
 *
 * @param id the destination's own, by which it is followed when someone renames it; empty until it has been seen
 * @param type as it was last accepted
 * @param suffix what follows the column's name because it is a version, such as {@code __v2}
 * @param legacy whether it was found as a float, in a table that existed already, where the source has a decimal
 */
public record Placement(String id, String name, DataType type, String suffix, boolean legacy) {
    public Placement {
        name = name.intern();
        type = type.shared();
    }

    Placement(String id, String name, DataType type, String suffix) {
        this(id, name, type, suffix, false);
    }

    Placement at(String nowId, String nowName) {
        return new Placement(nowId, nowName, type, suffix, legacy);
    }

    Placement named(String now) {
        return at(id, now);
    }

    Placement typed(DataType now) {
        return new Placement(id, name, now, suffix, legacy && now.values() instanceof Values.Floating);
    }
}
