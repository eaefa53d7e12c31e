package dev.schemahold.core.plan;

import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.TableName;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan for one table depends on.
 *
 * @param observed the destination's table, under its accepted name or else its desired one; null when there is none
 * @param objects they add statements to a plan, and never change what it finds
 */
public record PlanInput(
        PlanSettings settings,
        AcceptedSchema accepted,
        DesiredTable desired,
        @Nullable ObservedTable observed,
        SourceChanges sourceChanges,
        Facts facts,
        Instant now,
        TableObjects objects) {

    public PlanInput(
            PlanSettings settings,
            AcceptedSchema accepted,
            DesiredTable desired,
            @Nullable ObservedTable observed,
            SourceChanges sourceChanges,
            Facts facts,
            Instant now) {
        this(settings, accepted, desired, observed, sourceChanges, facts, now, TableObjects.NONE);
    }

    /**
     * What the engine knows about the table.
     *
     * @param parked the column mappings that have held values
     * @param open the subjects of its open holds
     * @param heldSince when each hold that waits for a decision was opened, by subject
     * @param occupied whether a table that is not ours yet has rows
     * @param later whether a pattern took it after that pattern was first looked at
     * @param filling whether some of it is still to be read from the source
     * @param misfits for some of the column mappings with held values, why
     * @param filled the columns that someone else made and put values in, under a name that the source now has too
     * @param newName free unless the table may be renamed without a person
     * @param rival the flow's other source table that has the name which this new one wants
     * @param types what the destination has of {@link TypeChoice#toInspect}, by the names that were asked for
     */
    public record Facts(
            Set<Integer> parked,
            Set<String> open,
            Map<String, Instant> heldSince,
            boolean occupied,
            boolean later,
            boolean filling,
            Map<Integer, Misfit> misfits,
            Set<String> filled,
            NameUse newName,
            Map<TableName, ObservedType> types,
            @Nullable TableName rival) {
        public static final Facts NONE = new Facts(
                Set.of(), Set.of(), Map.of(), false, false, false, Map.of(), Set.of(), NameUse.FREE, Map.of(), null);

        public Facts with(Map<TableName, ObservedType> others) {
            return new Facts(
                    parked, open, heldSince, occupied, later, filling, misfits, filled, newName, others, rival);
        }
    }

    public PlanInput with(Facts other) {
        return new PlanInput(settings, accepted, desired, observed, sourceChanges, other, now, objects);
    }

    public PlanInput wanting(DesiredTable other) {
        return new PlanInput(settings, accepted, other, observed, sourceChanges, facts, now, objects);
    }

    public PlanInput among(TableObjects others) {
        return new PlanInput(settings, accepted, desired, observed, sourceChanges, facts, now, others);
    }

    /** As it is once the objects that are in some steps' way have been dropped. */
    PlanInput cleared(TableObjects.Way way) {
        return after(accepted, way.table(), sourceChanges).among(way.after());
    }

    /** As a plan leaves it that has run. */
    public PlanInput after(AcceptedSchema agreed, @Nullable ObservedTable table, SourceChanges rest) {
        return new PlanInput(settings, agreed, desired, table, rest, facts, now, objects);
    }
}
