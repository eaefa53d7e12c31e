package dev.schemahold.core.plan;

import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.desired.BoundFilter;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans for what no catalog shows: rows that could be written only by assuming something, at the cost of values. */
public final class WriteConflicts {
    /** In a table with no key, an update or a delete has an old row that the destination lacks. */
    public static final Change NOT_FOUND =
            Change.ofTable(Change.Kind.ROWS_UNMATCHED, "a row that the source has changed or deleted", null);

    private WriteConflicts() {}

    /** The named key, of these columns, is NULL in some row or the same in several. */
    public static Change keyNotUnique(List<String> key) {
        return Change.ofTable(Change.Kind.KEY_NOT_UNIQUE, Constraints.spell(key), null);
    }

    /** The input for queued changes from before the source's table had a key, which the stream needs by now. */
    public static PlanInput beforeKey(PlanInput in, DesiredTable newest) {
        if (!lacksKey(in) || newest.key().isEmpty() || awaitsKey(in)) {
            return in;
        }
        Change change =
                Change.ofTable(Change.Kind.KEY_CHANGED, Constraints.spell(List.of()), Constraints.spell(keyOf(newest)));
        return in.after(in.accepted(), in.observed(), in.sourceChanges().with(change));
    }

    static boolean awaitsKey(PlanInput in) {
        return in.sourceChanges().conflicts().stream().anyMatch(change -> change.kind() == Change.Kind.KEY_CHANGED);
    }

    private static boolean lacksKey(PlanInput in) {
        return in.accepted().established()
                && in.accepted().key().isEmpty()
                && in.desired().key().isEmpty()
                && in.settings().needsKey();
    }

    private static List<String> keyOf(DesiredTable table) {
        return table.key().stream().map(id -> table.column(id).name()).toList();
    }

    /** The stream's {@code where} gives no answer for a row. It takes what is odd about that row, if anything is. */
    public static Change filterFailed(String where, @Nullable String oddity) {
        return Change.ofTable(Change.Kind.FILTER_FAILED, where, oddity);
    }

    /** A row may have moved to another partition, and has values in these columns of the destination's own. */
    public static Change moved(List<String> columns) {
        return Change.ofTable(Change.Kind.ROW_MOVED, null, String.join(", ", columns));
    }

    /** A staged table's marker is not the one in the state store. */
    public static Change diverged(TableName table) {
        return Change.ofTable(Change.Kind.TABLE_DIVERGED, null, table);
    }

    private static final String DIVERGENCE = "either was restored from a backup, or another Pipeline writes the table";

    static void plan(PlanBuilder builder, @Nullable Action decision) {
        for (Change conflict : builder.in.sourceChanges().conflicts()) {
            switch (conflict.kind()) {
                case KEY_CHANGED -> {
                    if (lacksKey(builder.in)) {
                        builder.holdTable(conflict, "changes from before that are still queued");
                    }
                }
                case KEY_NOT_UNIQUE -> {
                    if (conflict.equals(keyNotUnique(keyOf(builder.in.desired())))) {
                        builder.holdTable(
                                conflict,
                                "one row would overwrite another",
                                "Fix those rows at the source and release the hold with apply, or give the stream another key, or none");
                    }
                }
                case FILTER_FAILED -> {
                    BoundFilter filter = builder.in.desired().filter();
                    if (filter != null && filter.where().equals(conflict.from())) {
                        builder.holdTable(
                                conflict,
                                "the row is neither delivered nor left out",
                                "Make where cover it, as row.n != null && row.n > 0 covers a NULL, or fix the row at the source and release the hold with apply");
                    }
                }
                case ROWS_UNMATCHED -> {
                    if (conflict.equals(NOT_FOUND)) {
                        notFound(builder);
                    } else {
                        unmatched(builder, conflict);
                    }
                }
                case TABLE_DIVERGED -> {
                    builder.holdTable(conflict, DIVERGENCE);
                    builder.load = Followup.Load.DIVERGED;
                }
                case ROW_MOVED -> {
                    builder.holdTable(conflict, "the log cannot tell the two apart");
                    builder.sinkOnly = builder.sinkOnly.movingRows(decision != Action.DISCARD);
                }
                default -> {
                    builder.holdTable(conflict, "nothing shows which of them were deleted");
                    if (decision != Action.DISCARD) {
                        builder.load = Followup.Load.DIVERGED;
                        builder.sinkOnly = builder.sinkOnly.keepingRows(false);
                    }
                }
            }
        }
    }

    private static void unmatched(PlanBuilder builder, Change conflict) {
        builder.holdTable(conflict, "writing them would lose those", "Copy what you need before you release the hold");
        builder.sinkOnly = builder.sinkOnly.givingUp(builder.ownColumns());
        if (builder.keyless()) {
            builder.load = Followup.Load.DIVERGED;
            builder.sinkOnly = builder.sinkOnly.keepingRows(false);
        }
    }

    private static void notFound(PlanBuilder builder) {
        builder.holdTable(
                NOT_FOUND,
                "the table has no key, so the row may be there with other values and would stay",
                "Have Debezium take a blocking snapshot of the table, which replaces its rows, and then release the hold with apply");
        builder.sinkOnly = builder.sinkOnly.keepingRows(true);
    }

    /** What applying or discarding does, where this kind of change is a write conflict. */
    static @Nullable String effect(Change change, Action action) {
        boolean applies = action == Action.APPLY;
        return switch (change.kind()) {
            case KEY_NOT_UNIQUE ->
                applies ? "Reads the rows again, and goes on if each now has a key of its own." : null;
            case FILTER_FAILED ->
                applies ? "Reads the rows again, and goes on if the filter now has an answer for each." : null;
            case ROWS_UNMATCHED ->
                !applies
                        ? null
                        : change.equals(NOT_FOUND)
                                ? "Writes the changes. Until the table's next snapshot, an old row that is not found stays beside its new one, with no hold."
                                : "Writes the rows, and asks no more for these columns.";
            case TABLE_DIVERGED ->
                applies
                        ? "Takes the table over with the columns that it has, and reads the source's rows into it."
                        : null;
            case ROW_MOVED ->
                applies
                        ? "Takes this and every later such delete and insert for one row, which keeps those values."
                        : "Takes this and every later such delete and insert for two rows. The deleted row's values go with it.";
            case ROWS_MISSING ->
                applies
                        ? "Makes the table equal to the source's."
                        : "Keeps every row, also any that the source has deleted.";
            default -> null;
        };
    }
}
