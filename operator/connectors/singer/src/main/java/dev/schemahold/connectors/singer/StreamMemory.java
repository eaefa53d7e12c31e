package dev.schemahold.connectors.singer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a stream from one run to the next. It is stored with the stream's shape.
 *
 * @param lastId the highest column id ever given
 * @param properties all that it ever had, so that one which returns finds its column
 */
record StreamMemory(int lastId, List<Property> properties, List<String> key, Versions versions) {
    static final StreamMemory NONE = new StreamMemory(0, List.of(), List.of(), Versions.NONE);

    /**
     * One property.
     *
     * @param declared what the last schema said of it; null when that did not name it
     * @param formerly the ids of the columns that vanished as it appeared
     * @param columns the first is its own, and the others have its values of other types
     */
    record Property(
            String name, @Nullable Field declared, boolean present, List<Integer> formerly, List<Column> columns) {
        Property with(List<Column> now) {
            return new Property(name, declared, true, formerly, List.copyOf(now));
        }

        Property absent() {
            return new Property(name, null, false, formerly, columns);
        }
    }

    record Column(int id, FieldType type) {}

    /**
     * Where the stream's table versions stand.
     *
     * @param begun whether it has had a record or a version. Its first version has nothing to replace.
     * @param active the version that every row is taken to have
     * @param pending another, of which records have come
     * @param promised whether that one was activated before its records, so that its sweep is still owed
     * @param aside whether its rows, which have no key, are all still kept out of the table
     * @param unactivated whether the tap has never activated a version, and may never do so
     */
    record Versions(
            boolean begun,
            @Nullable Long active,
            @Nullable Long pending,
            boolean promised,
            boolean aside,
            boolean unactivated) {
        static final Versions NONE = new Versions(false, null, null, false, false, true);

        Versions towards(long version, boolean keyless) {
            return new Versions(true, active, version, false, keyless, unactivated);
        }

        Versions activating() {
            return new Versions(begun, active, pending, promised, aside, false);
        }

        Versions promising() {
            return new Versions(true, active, pending, true, aside, false);
        }

        Versions at(@Nullable Long version) {
            return new Versions(true, version, null, false, false, unactivated);
        }
    }
}
