package dev.schemahold.core.schema;

import dev.schemahold.core.type.DataType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The schema objects of some tables, and the views and sequences around them.
 *
 * @param dialect whose SQL their definitions have
 * @param tables those of the tables that were there
 * @param leftovers the indexes that a build which was stopped left under a temporary name
 * @param types at a source, the users' types in the tables' schemas that no column has
 * @param notes for the status: at a source, what it has that is never carried; at a sink, advice on carrying foreign keys
 */
public record ObjectListing(
        String dialect,
        Map<TableName, Table> tables,
        Map<ObjectName, SchemaObject> objects,
        List<SchemaObject> leftovers,
        List<String> notes,
        List<DataType> types) {
    public static final ObjectListing NONE = of("", Map.of(), List.of(), List.of(), List.of());

    private static final int MOST_NAMED = 20;

    /** A table as it was when its objects were read. */
    public record Table(List<String> columns, boolean partitioned) {}

    public static ObjectListing of(
            String dialect,
            Map<TableName, Table> tables,
            Collection<SchemaObject> objects,
            List<SchemaObject> leftovers,
            List<String> notes) {
        Map<ObjectName, SchemaObject> byName = new LinkedHashMap<>();
        objects.forEach(object -> byName.put(object.name(), object));
        return new ObjectListing(dialect, tables, byName, leftovers, notes, List.of());
    }

    /** A source's note on what it has of one kind. */
    public static String neverCarried(String kind, List<String> names) {
        return kind + " are never carried: " + String.join(", ", names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    /** The same with these objects in the place of its own. */
    public ObjectListing having(Collection<SchemaObject> others) {
        return of(dialect, tables, others, leftovers, notes).withTypes(types);
    }

    public ObjectListing withTypes(List<DataType> others) {
        return new ObjectListing(dialect, tables, objects, leftovers, notes, others);
    }

    /** Whether the two differ in no more than the positions of sequences. */
    public boolean hasSameObjects(ObjectListing other) {
        return objects.size() == other.objects.size()
                && objects.values().stream().allMatch(object -> {
                    SchemaObject same = other.objects.get(object.name());
                    return same != null
                            && same.definition().equals(object.definition())
                            && same.grants().equals(object.grants());
                });
    }

    public boolean isPartitioned(TableName name) {
        Table table = tables.get(name);
        return table != null && table.partitioned();
    }
}
