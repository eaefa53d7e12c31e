package dev.schemahold.core.object;

import dev.schemahold.core.Problem;
import dev.schemahold.core.schema.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One pass of the {@link ObjectPlanner}.
 *
 * @param ledger with what it has adopted and forgotten
 * @param changes in the order in which they run
 * @param unknown the subjects of holds that it cannot judge now
 * @param positions where sequences and identities are behind the source's
 * @param numbered the columns whose sequences may be behind their rows
 * @param uncomputed the records of generated columns that are plain now, and so must be read from the source
 * @param warnings what is not carried, and why
 * @param problems what is declared and cannot be made
 */
public record ObjectPlan(
        ObjectLedger ledger,
        List<ObjectChange> changes,
        Set<String> unknown,
        Map<ObjectName, Long> positions,
        Set<ObjectName> numbered,
        List<ObjectRecord> uncomputed,
        List<String> warnings,
        List<Problem> problems) {}
