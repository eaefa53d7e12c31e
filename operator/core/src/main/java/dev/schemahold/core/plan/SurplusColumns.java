package dev.schemahold.core.plan;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.core.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Plans for a source table that has more columns than the destination could store. Those that find no room share one hold. */
final class SurplusColumns {
    private static final String SUBJECT = "surplus";
    private static final int NAMED = 3;
    private static final String ADVICE =
            "Choose the columns to deliver with includeColumns or excludeColumns, or give some a smaller columns[].type";

    private SurplusColumns() {}

    /** The source's ids of the columns that even a new table has no room for. The key and the cursor come first. */
    static Set<Integer> of(PlanBuilder builder) {
        DesiredTable desired = builder.in.desired();
        Dialect dialect = builder.in.settings().dialect();
        List<DataType> key = desired.key().stream()
                .map(id -> desired.column(id).column().type())
                .toList();
        List<DataType> added = new ArrayList<>();
        if (desired.cursor() != 0 && !desired.key().contains(desired.cursor())) {
            added.add(desired.column(desired.cursor()).column().type());
        }
        if (builder.in.settings().deletesSoftly()) {
            added.add(dialect.map(SinkColumns.INSTANT));
        }
        if (builder.in.settings().stampsRows()) {
            added.add(dialect.map(SinkColumns.INSTANT));
        }
        Set<Integer> surplus = new HashSet<>();
        for (DesiredColumn column : desired.columns()) {
            if (column.excluded() || desired.isVariant(column) || Additions.wantedByName(builder, column)) {
                continue;
            }
            if (!surplus.isEmpty()
                    || key.size() + added.size() >= dialect.maxColumns()
                    || dialect.isRowFull(key, List.of(), added)) {
                surplus.add(column.sourceId());
            } else {
                added.add(column.column().type());
            }
        }
        return surplus;
    }

    static void hold(PlanBuilder builder, List<PlannedMapping> mappings) {
        String names = mappings.stream()
                .limit(NAMED)
                .map(mapping -> mapping.seen.name())
                .collect(joining(", "));
        Change change = Change.ofTable(
                Change.Kind.TOO_MANY_COLUMNS,
                null,
                mappings.size() > NAMED ? names + " and " + (mappings.size() - NAMED) + " more columns" : names);
        if (builder.keyless() && builder.in.settings().reads()) {
            // Its rows are found by all their values.
            builder.holdTable(change, "its rows have no key", ADVICE);
            builder.onlyResync = change.describe();
            return;
        }
        List<Integer> ids = mappings.stream().map(mapping -> mapping.id).toList();
        PlannedMapping counted =
                mappings.stream().filter(builder::parked).findFirst().orElse(mappings.get(0));
        Finding finding = Finding.of(
                        SUBJECT, builder.keyless() ? Scope.ROW : Scope.COLUMN, change, "", List.of(Action.DISCARD))
                .advising(ADVICE)
                .holding(counted.id, false);
        if (builder.raise(finding) == Action.DISCARD) {
            builder.discard.addAll(ids);
        }
        builder.blocked.addAll(ids);
        // Values that are discarded meanwhile must still come with a column, if it is ever added.
        mappings.forEach(mapping -> mapping.stale = true);
    }
}
