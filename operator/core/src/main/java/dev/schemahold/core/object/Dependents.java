package dev.schemahold.core.object;

import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Which of a destination's objects use which. */
public final class Dependents {

    private final Map<ObjectName, List<SchemaObject>> users = new HashMap<>();

    public Dependents(ObjectListing observed) {
        observed.objects()
                .values()
                .forEach(object -> object.uses()
                        .forEach(used -> users.computeIfAbsent(used, none -> new ArrayList<>())
                                .add(object)));
    }

    /** All that must be dropped before these can be, each before those that it uses. */
    public List<SchemaObject> of(Collection<ObjectName> names) {
        Map<ObjectName, SchemaObject> found = new LinkedHashMap<>();
        Set<ObjectName> seen = new HashSet<>();
        names.forEach(name -> collect(name, seen, found));
        return List.copyOf(found.values());
    }

    private void collect(ObjectName name, Set<ObjectName> seen, Map<ObjectName, SchemaObject> found) {
        if (seen.add(name)) {
            for (SchemaObject user : users.getOrDefault(name, List.of())) {
                collect(user.name(), seen, found);
                found.putIfAbsent(user.name(), user);
            }
        }
    }

    /** The items by kind, except that each comes after those that it uses. */
    static <T> List<T> inOrder(Collection<T> items, Function<T, ObjectName> name, Function<T, Set<ObjectName>> uses) {
        Map<ObjectName, T> left = new LinkedHashMap<>();
        items.stream()
                .sorted(Comparator.comparing(item -> name.apply(item).kind()))
                .forEach(item -> left.put(name.apply(item), item));
        List<T> ordered = new ArrayList<>();
        List.copyOf(left.keySet()).forEach(next -> take(next, left, uses, ordered));
        return ordered;
    }

    private static <T> void take(
            ObjectName name, Map<ObjectName, T> left, Function<T, Set<ObjectName>> uses, List<T> ordered) {
        T item = left.remove(name);
        if (item != null) {
            uses.apply(item).forEach(used -> take(used, left, uses, ordered));
            ordered.add(item);
        }
    }
}
