package dev.schemahold.engine.object;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Has tables planned again when the objects that their plans went by have changed. */
final class OutdatedPlans {

    private final StateCache cache;
    private ObjectListing source = ObjectListing.NONE;
    private ObjectListing observed = ObjectListing.NONE;

    OutdatedPlans(StateCache cache) {
        this.cache = cache;
    }

    /** How a table's values are written depends on its columns' objects. */
    void changed(Stream<ObjectName> objects) {
        Set<TableName> names = objects.filter(
                        name -> name.kind().isOfColumn() && !name.kind().isComment())
                .map(ObjectName::table)
                .collect(toSet());
        replan(table -> names.contains(table.state().accepted().table()));
    }

    /**
     * The SQL that a hold offers depends on both ends' objects, and on which of them are the flow's own.
     *
     * @param recorded whether the flow has just gained or given up one
     */
    void seen(ObjectListing sourceNow, ObjectListing observedNow, boolean recorded) {
        if (recorded || !source.hasSameObjects(sourceNow) || !observed.hasSameObjects(observedNow)) {
            replan(table -> table.state().holds().stream().anyMatch(Hold::undecided));
        }
        source = sourceNow;
        observed = observedNow;
    }

    private void replan(Predicate<Table> which) {
        cache.tables().stream()
                .filter(table -> table.state().accepted().established() && which.test(table))
                .toList()
                .forEach(table -> cache.apply(table.id(), new TableEvent.PlanOutdated(null)));
    }
}
