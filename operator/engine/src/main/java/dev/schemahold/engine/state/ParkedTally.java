package dev.schemahold.engine.state;

import dev.schemahold.core.plan.Misfit;
import dev.schemahold.core.type.DataType;
import java.util.Map;

/**
 * A tally of one table's parked values.
 *
 * @param held how many values wait for a decision, by column mapping id
 * @param entries all its entries, companions and marks of discarded values included
 * @param largest the most bytes that one row has had there
 * @param types every type that its values have
 * @param misfits for some of the column mappings with held values, why
 */
public record ParkedTally(
        Map<Integer, Long> held,
        long entries,
        long bytes,
        long largest,
        Map<ParkedType, DataType> types,
        Map<Integer, Misfit> misfits) {
    public static final ParkedTally NONE = new ParkedTally(Map.of(), 0, 0, 0, Map.of(), Map.of());
}
