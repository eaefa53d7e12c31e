package dev.schemahold.core.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.plan.SinkColumn;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of the objects that a flow made or adopted, brought up to date for one pass of the planner. */
final class RecordedObjects {

    private final ObjectInput in;
    private final Map<String, PlacedTable> tables;
    private final Map<ObjectName, WantedObject> wanted;
    private final Map<String, ObjectRecord> records;
    private final Set<ObjectName> names = new HashSet<>();
    private final Map<ObjectName, ObjectRecord> surplus = new LinkedHashMap<>();
    private final List<String> unsettled = new ArrayList<>();
    private final List<ObjectRecord> uncomputed = new ArrayList<>();

    RecordedObjects(ObjectInput in, Map<String, PlacedTable> tables, Map<ObjectName, WantedObject> wanted) {
        this.in = in;
        this.tables = tables;
        this.wanted = wanted;
        records = new TreeMap<>(in.ledger().records());
        Map<String, WantedObject> byKey =
                wanted.values().stream().collect(toMap(WantedObject::key, object -> object, (first, second) -> second));
        List.copyOf(records.values()).forEach(stored -> update(stored, byKey.get(stored.key())));
    }

    private void update(ObjectRecord stored, @Nullable WantedObject now) {
        PlacedTable table = tables.get(stored.owner());
        SchemaObject found = observed(stored.name());
        // A sequence stays with its table, though that is gone at the source.
        PlacedTable keeper =
                now == null && found != null && found.definition() instanceof Definition.SequenceOwner owner
                        ? tableNamed(owner.table())
                        : table;
        ObjectRecord record = stored.keeping(found == null ? stored.grants() : List.of())
                .named(
                        now == null || now.status() == WantedObject.Status.LEFT_OUT
                                ? located(stored, table)
                                : now.name());
        records.put(record.key(), record);
        names.add(record.name());
        boolean stillWanted = now != null
                && now.status() != WantedObject.Status.LEFT_OUT
                && (now.object() != null || now.status() == WantedObject.Status.UNKNOWN);
        if (keeper != null && keeper.state() == PlacedTable.State.UNSETTLED) {
            unsettled.add(record.key());
        } else if (!stillWanted) {
            retire(record, table, keeper, now == null && wanted.containsKey(record.name()));
        }
    }

    private void retire(
            ObjectRecord record, @Nullable PlacedTable table, @Nullable PlacedTable keeper, boolean replaced) {
        if (observed(record.name()) == null || replaced) {
            records.remove(record.key());
            if (record.name().kind() == ObjectName.Kind.GENERATED && record.carry() != null && table != null) {
                uncomputed.add(record);
            }
        } else if (keeper != null
                && keeper.state() == PlacedTable.State.GONE
                && record.name().kind() != ObjectName.Kind.FOREIGN_KEY) {
            // A table that is kept keeps its objects, apart from those that would tie down another.
            records.remove(record.key());
            names.remove(record.name());
        } else if ((table != null || record.owner().isEmpty())
                && (record.carry() == null
                        || in.settings().destination().carry().contains(record.carry()))) {
            surplus.put(record.name(), record);
        }
    }

    /** The objects that should go, each before those that it uses. */
    List<ObjectRecord> surplus() {
        List<ObjectRecord> ordered = Dependents.inOrder(
                surplus.values(),
                ObjectRecord::name,
                record -> requireNonNull(observed(record.name())).uses());
        Collections.reverse(ordered);
        return ordered;
    }

    /** The keys of the records whose tables are not known well enough to judge them. */
    List<String> unsettled() {
        return unsettled;
    }

    /** The generated columns that no longer compute their values. */
    List<ObjectRecord> uncomputed() {
        return uncomputed;
    }

    Map<String, ObjectRecord> records() {
        return records;
    }

    @Nullable
    ObjectRecord record(String key) {
        return records.get(key);
    }

    boolean contains(ObjectName name) {
        return names.contains(name);
    }

    boolean isSurplus(ObjectName name) {
        return surplus.containsKey(name);
    }

    /** Notes that an object may be made with no decision, so that this still holds after a stop. */
    void expect(WantedObject want) {
        records.put(want.key(), ObjectRecord.of(want, null));
    }

    void adopt(WantedObject want, Definition found) {
        records.put(want.key(), ObjectRecord.of(want, ObjectRecord.digest(found)));
        names.add(want.name());
    }

    void release(ObjectRecord record) {
        records.remove(record.key());
    }

    private @Nullable SchemaObject observed(ObjectName name) {
        return in.observed().objects().get(name);
    }

    private @Nullable PlacedTable tableNamed(TableName name) {
        return in.tables().stream()
                .filter(table -> name.equals(table.accepted().table()))
                .findFirst()
                .orElse(null);
    }

    /** Follows its table and its column through renames. */
    private static ObjectName located(ObjectRecord record, @Nullable PlacedTable table) {
        ObjectName name = record.name();
        TableName place = table == null ? null : table.accepted().table();
        if (table == null || place == null) {
            return name;
        }
        String own = table.accepted().mappings().stream()
                .filter(mapping -> name.kind().isOfColumn() && record.key().endsWith("/" + mapping.id()))
                .flatMap(mapping -> Stream.ofNullable(mapping.place()))
                .map(SinkColumn::name)
                .findFirst()
                .orElse(name.name());
        return new ObjectName(name.kind(), place, own);
    }
}
