package dev.schemahold.spi.sink;

import dev.schemahold.core.schema.ObjectName;
import java.util.Set;

/**
 * What a transaction must allow for when its tables have the source's own objects.
 *
 * @param replica whether the source has run its foreign keys and triggers already, so that the sink's must not act on the rows again
 * @param foreignKeys those that the engine can drop. Where a sink cannot switch one off, a write that it would act on fails with a {@link ConstraintConflict}.
 * @param generated whether a generated column is left to compute its own value
 * @param sequences whether the sequence of a column that is written is moved past its values
 */
public record CarriedObjects(boolean replica, Set<ObjectName> foreignKeys, boolean generated, boolean sequences) {

    public static final CarriedObjects NONE = new CarriedObjects(false, Set.of(), false, false);
}
