package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.ObservedTable;
import java.util.List;

/** The flow's own schema objects that belong to one table or use it. Pure. */
public interface TableObjects {

    /** For a table that has none, and for a plan whose statements are neither shown nor run. */
    TableObjects NONE = new TableObjects() {
        @Override
        public Way clear(ObservedTable table, List<Step> steps) {
            return new Way(List.of(), table, this);
        }

        @Override
        public List<Displacement.Remake> remakes(List<Displacement.Drop> drops, PlanInput after) {
            return List.of();
        }
    };

    /**
     * What comes before some steps.
     *
     * @param drops in the order in which they run
     * @param table as the drops leave it
     * @param after the objects once the steps have run too
     */
    record Way(List<Displacement.Drop> drops, ObservedTable table, TableObjects after) {}

    Way clear(ObservedTable table, List<Step> steps);

    /** What makes those of the dropped objects again that are still wanted, in order. The input is as the steps have left it. */
    List<Displacement.Remake> remakes(List<Displacement.Drop> drops, PlanInput after);
}
