package dev.schemahold.engine.state;

import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.schema.SourceTable;
import java.util.List;
import java.util.Set;

/**
 * The shape of a table's next rows, and what else has happened to it.
 *
 * @param columnPolicies for each column, the label of what was done to its cells before they were stored
 */
public record SchemaEvent(SourceTable shape, List<String> columnPolicies, SourceChanges sourceChanges) {
    public SchemaEvent then(SchemaEvent later) {
        return new SchemaEvent(later.shape, later.columnPolicies, sourceChanges.then(later.sourceChanges));
    }

    /** The same, with the values of these columns not to be trusted. */
    public SchemaEvent rewriting(Set<Integer> columns) {
        return with(sourceChanges.then(new SourceChanges(
                columns, Set.of(), List.of(), SourceChanges.Removal.NONE, false, false, sourceChanges.gone())));
    }

    public SchemaEvent with(SourceChanges other) {
        return new SchemaEvent(shape, columnPolicies, other);
    }
}
