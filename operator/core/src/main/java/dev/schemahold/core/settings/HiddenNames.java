package dev.schemahold.core.settings;

import java.util.Set;
import java.util.TreeSet;

/** The column names by which a stream keeps values out of the destination. */
public final class HiddenNames {
    private HiddenNames() {}

    /** Those that it excludes or masks, in a set that the caller may change. */
    public static Set<String> of(StreamSettings stream) {
        Set<String> names = new TreeSet<>(stream.excludeColumns());
        stream.columns().stream().filter(column -> column.mask() != null).forEach(column -> names.add(column.name()));
        return names;
    }

    /** Those, and the ones that it includes: every name in which a typo would let values through. */
    public static Set<String> withIncluded(StreamSettings stream) {
        Set<String> names = of(stream);
        names.addAll(stream.includeColumns());
        return names;
    }

    /** Whether it leaves out or masks a column of this name. */
    public static boolean hides(StreamSettings stream, String name) {
        return of(stream).contains(name)
                || !(stream.includeColumns().isEmpty()
                        || stream.includeColumns().contains(name));
    }
}
