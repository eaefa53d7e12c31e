package dev.schemahold.engine.records;

import dev.schemahold.core.plan.Misfit;
import dev.schemahold.core.type.DataType;
import java.util.List;
import java.util.Map;

/**
 * A tally of one table's ledger.
 *
 * @param held how many values wait for a decision, by binding id
 * @param entries all its entries, companions and marks of discarded values included
 * @param largest the most bytes that one row has had there
 * @param types every type that its values have
 * @param misfits for some of the bindings with held values, why
 */
public record Parked(
        Map<Integer, Long> held,
        long entries,
        long bytes,
        long largest,
        List<DataType> types,
        Map<Integer, Misfit> misfits) {
    public static final Parked NONE = new Parked(Map.of(), 0, 0, 0, List.of(), Map.of());
}
