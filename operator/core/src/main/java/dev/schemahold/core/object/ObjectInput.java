package dev.schemahold.core.object;

import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.settings.FlowSettings;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan of objects depends on.
 *
 * @param observed the destination's objects, with the look-up rows that are wanted or recorded
 * @param failing the subjects of the changes that failed when they were last tried
 * @param canonical gives the destination's spelling of a wanted object, or null when it has none for it
 */
public record ObjectInput(
        FlowSettings settings,
        ObjectDialect dialect,
        List<PlacedTable> tables,
        List<WantedObject> wanted,
        ObjectListing observed,
        ObjectLedger ledger,
        Set<String> failing,
        Function<WantedObject, @Nullable Definition> canonical) {}
