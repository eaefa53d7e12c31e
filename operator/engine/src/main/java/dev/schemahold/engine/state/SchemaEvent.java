package dev.schemahold.engine.state;

import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.schema.SourceTable;
import java.util.List;

/**
 * The shape of a table's next rows, and what else has happened to it.
 *
 * @param columnPolicies for each column, the label of what was done to its cells before they were stored
 */
public record SchemaEvent(SourceTable shape, List<String> columnPolicies, SourceChanges sourceChanges) {
    public SchemaEvent then(SchemaEvent later) {
        return new SchemaEvent(later.shape, later.columnPolicies, sourceChanges.then(later.sourceChanges));
    }

    public SchemaEvent with(SourceChanges other) {
        return new SchemaEvent(shape, columnPolicies, other);
    }
}
