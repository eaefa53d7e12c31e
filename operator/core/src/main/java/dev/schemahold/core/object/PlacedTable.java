package dev.schemahold.core.object;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.desired.NameHistory;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.StreamSettings;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One of a flow's tables, as the planner of objects needs it.
 *
 * @param id the engine's own
 * @param source its shape at the source now
 * @param observed null while it has no table
 * @param parked the column mappings that have held values
 * @param isNew whether its objects have never been looked at, so that they come with the table and are no change to it
 */
public record PlacedTable(
        String id,
        StreamSettings stream,
        SourceTable source,
        NameHistory names,
        AcceptedSchema accepted,
        @Nullable ObservedTable observed,
        State state,
        Set<Integer> parked,
        boolean isNew) {

    public enum State {
        /** It is held, stopped, or yet to be given the source's shape. Its objects are left as they are. */
        UNSETTLED,
        /** The source no longer has it, and the destination keeps it. */
        GONE,
        /** Rows are still to be read from the source. */
        LOADING,
        /** It may lack changes that the source made before its objects were read. */
        BEHIND,
        CURRENT
    }

    /** Only for one that is not {@link State#UNSETTLED}. */
    public ObservedTable table() {
        return requireNonNull(observed);
    }

    Optional<ColumnMapping> mapping(SourceColumn column) {
        return accepted.mappings().stream()
                .filter(mapping -> mapping.sourceId() == column.id())
                .findFirst();
    }
}
