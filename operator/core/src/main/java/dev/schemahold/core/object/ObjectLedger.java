package dev.schemahold.core.object;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.plan.KnownObjects;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.settings.Carry;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All that a flow stores about its schema objects.
 *
 * @param records by key
 * @param carried the entries of {@code carry} whose objects have been looked at
 * @param dismissed the signatures of changes that someone discarded
 */
public record ObjectLedger(Map<String, ObjectRecord> records, Set<Carry> carried, Set<String> dismissed) {

    public static final ObjectLedger EMPTY = new ObjectLedger(Map.of(), Set.of(), Set.of());

    /** With these in the place of any under the same keys. */
    public ObjectLedger with(Collection<ObjectRecord> more) {
        Map<String, ObjectRecord> all = new TreeMap<>(records);
        more.forEach(record -> all.put(record.key(), record));
        return new ObjectLedger(all, carried, dismissed);
    }

    /** With these keys as that ledger has them. Their grants stay, as their objects may have been dropped since. */
    public ObjectLedger reverting(Collection<String> keys, ObjectLedger earlier) {
        Map<String, ObjectRecord> all = new TreeMap<>(records);
        keys.forEach(key -> all.compute(key, (same, now) -> {
            ObjectRecord was = earlier.records.get(key);
            return was == null || now == null ? was : was.keeping(now.grants());
        }));
        return new ObjectLedger(all, carried, dismissed);
    }

    public Map<ObjectName, ObjectRecord> byName() {
        return records.values().stream().collect(toMap(ObjectRecord::name, record -> record, (first, second) -> first));
    }

    /** See {@link ObjectRecord#displaced}. */
    public ObjectRecord.@Nullable Displaced displaced(String key) {
        ObjectRecord record = records.get(key);
        return record == null ? null : record.displaced();
    }

    /** What the planner of tables needs of it. */
    public KnownObjects known(ObjectListing source) {
        return new KnownObjects(
                records.values().stream()
                        .filter(record -> record.carry() != null
                                && !(record.isPending() && record.name().kind() == ObjectName.Kind.GENERATED))
                        .map(ObjectRecord::name)
                        .collect(toSet()),
                records.values().stream()
                        .map(ObjectRecord::name)
                        .filter(name -> name.kind() == ObjectName.Kind.VIEW)
                        .map(ObjectName::table)
                        .collect(toSet()),
                source);
    }

    public ObjectLedger dismissing(String signature) {
        Set<String> all = new TreeSet<>(dismissed);
        all.add(signature);
        return new ObjectLedger(records, carried, all);
    }
}
