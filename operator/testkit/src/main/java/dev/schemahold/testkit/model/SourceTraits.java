package dev.schemahold.testkit.model;

import java.util.List;
import java.util.Set;

/** The modes in which a source can be read, and what a history must do without. */
public record SourceTraits(List<String> modes, Set<Ability> lacking) {
    /** Those of PostgreSQL and MySQL. */
    public static final SourceTraits ALL = of("cdc cdc cdc incremental full");

    /** What a source can have, or a flow can see of it. */
    public enum Ability {
        /** A change of shape is seen without a row. */
        CATALOG,
        /** A rename, or a change of values that keeps names and types, is seen without a row. */
        COLUMN_IDS,
        /** A flow can compare a table with the source, and read all of it again. */
        RESYNC,
        KEYLESS_TABLES,
        PARTITIONS,
        CONSTRAINTS,
        /** A table can be renamed, or dropped and made again. */
        TABLE_RENAMES,
        KEY_CHANGES,
        /** A column can be renamed, retyped and filled, and its name used again. */
        COLUMN_CHANGES
    }

    /** Takes the modes with spaces between them, each as often as it is to be chosen. */
    public static SourceTraits of(String modes, Ability... lacking) {
        return new SourceTraits(List.of(modes.split(" ", -1)), Set.of(lacking));
    }

    boolean has(Ability ability) {
        return !lacking.contains(ability);
    }
}
