package dev.schemahold.core.plan;

import dev.schemahold.core.Spelling;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.desired.BoundFilter;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.settings.SchemaPolicy;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Plans for a table of which other rows may pass its stream's {@code where} than did. It is read again. */
public final class Filters {
    static final String REMOVAL = "Deletes the rows that do not pass the filter";

    private Filters() {}

    static void plan(PlanBuilder builder) {
        PlanInput in = builder.in;
        BoundFilter wanted = in.desired().filter();
        boolean rewritten = wanted != null
                && !Collections.disjoint(wanted.columns(), in.sourceChanges().rewritten());
        if (in.sourceChanges().gone()
                || (!rewritten && Objects.equals(wanted, in.accepted().filter()))) {
            return;
        }
        builder.load = Followup.Load.DIVERGED;
        String where = wanted == null ? null : wanted.where();
        if (Objects.equals(where, in.accepted().where()) && !readsOtherColumns(in)) {
            return;
        }
        Change change = Change.ofTable(Change.Kind.FILTER_CHANGED, in.accepted().where(), where);
        SchemaPolicy policy = in.settings().stream().schemaPolicy();
        Set<String> own = builder.ownColumns();
        if (policy == SchemaPolicy.QUARANTINE || policy == SchemaPolicy.BLOCK) {
            builder.holdTable(change, "the schemaPolicy is " + Spelling.lowerCamel(policy));
        } else if (where != null && !own.isEmpty() && !in.settings().deletesSoftly()) {
            builder.holdTable(
                    change, "the rows that it would delete have destination-only values in " + String.join(", ", own));
        } else {
            builder.carried.add(change);
        }
    }

    /** Whether a name in the same text has passed to another column. The ids of another server or table say nothing of that. */
    private static boolean readsOtherColumns(PlanInput in) {
        BoundFilter wanted = in.desired().filter();
        BoundFilter accepted = in.accepted().filter();
        return wanted != null
                && accepted != null
                && !in.sourceChanges().moved()
                && in.accepted().source().equals(in.desired().source().id())
                && !accepted.columns().containsAll(wanted.columns());
    }

    /** What a change does that no statement shows, if it is one of the filter. */
    public static List<Hazard> hazards(Change change) {
        if (change.kind() != Change.Kind.FILTER_CHANGED) {
            return List.of();
        }
        Hazard reads = new Hazard(Hazard.Code.READS_SOURCE, "Reads every row, and delivers those that now pass");
        return change.to() == null ? List.of(reads) : List.of(reads, new Hazard(Hazard.Code.REMOVES_DATA, REMOVAL));
    }
}
