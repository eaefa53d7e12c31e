package dev.schemahold.core.plan;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives a table the source's shape, with no versions and no kept columns, for all its rows to be read again. The table
 * itself stays, and with it its views and grants, unless it has run out of columns.
 *
 * @param plan its steps run in the transaction that brings the rows
 * @param empties whether they remove every row, so that they are best run once the rows have been staged
 * @param removed the columns that go
 * @param emptied other people's columns, whose values go
 */
public record Rebuild(
        Plan plan,
        Migration migration,
        boolean empties,
        List<String> removed,
        List<String> emptied,
        Displacement displacement) {

    private Rebuild(Plan plan, Migration migration, boolean empties, List<String> removed, List<String> emptied) {
        this(plan, migration, empties, removed, emptied, Displacement.NONE);
    }

    public static Rebuild of(PlanInput input) {
        Rebuild first = ofTable(input);
        TableObjects.Way way =
                input.observed() == null ? null : input.objects().clear(input.observed(), first.migration.steps());
        if (way == null || way.drops().isEmpty()) {
            return first;
        }
        PlanInput in = input.cleared(way);
        Rebuild own = ofTable(in);
        PlanInput after = in.after(own.plan.accepted(), own.plan.after(), SourceChanges.NONE);
        return new Rebuild(
                own.plan, own.migration, own.empties, own.removed, own.emptied, Displacement.of(way.drops(), after));
    }

    /** All that it leads to, in order. */
    public List<String> sql() {
        return Stream.concat(
                        Stream.concat(Displacement.statements(displacement.drops()), migration.sql().stream()),
                        displacement.remakeSql().stream())
                .toList();
    }

    public List<Hazard> hazards() {
        return displacement.around(migration.hazards());
    }

    private static Rebuild ofTable(PlanInput input) {
        if (input.facts().rival() != null) {
            throw new Failure(
                    Reason.TABLE_TAKEN,
                    input.desired().table() + " is the destination's name for "
                            + input.facts().rival(),
                    "Give one of them another table");
        }
        SourceChanges moved = input.sourceChanges().moved() ? SourceChanges.MOVED : SourceChanges.NONE;
        PlanInput in = TypeChoice.settle(
                input.after(input.accepted(), input.observed(), moved)
                        .with(PlanInput.Facts.NONE.with(input.facts().types())),
                true);
        ObservedTable observed = in.observed();
        if (observed == null) {
            Plan plan = created(in);
            return new Rebuild(plan, migrate(in, plan.steps()), true, List.of(), List.of());
        }
        PlanBuilder builder = new PlanBuilder(in, Map.of());
        List<String> removed = reshape(builder);
        List<String> foreign = builder.table.columns().stream()
                .filter(builder::isForeign)
                .map(ObservedColumn::name)
                .toList();
        if (builder.table.slots() > in.settings().dialect().maxColumns()) {
            Plan plan = created(in.after(in.accepted(), null, in.sourceChanges()));
            List<Step> steps = Stream.concat(Stream.of(new Step.DropTable()), plan.steps().stream())
                    .toList();
            return new Rebuild(
                    plan,
                    migrate(in, steps),
                    true,
                    Stream.concat(removed.stream(), foreign.stream()).toList(),
                    List.of());
        }
        List<Step> steps = new ArrayList<>(builder.table.steps());
        // Rows are merged in place, under the DDL's lock, where emptying the table would lose what the source never
        // had.
        boolean precious = !foreign.isEmpty() || builder.deletedAt != null;
        boolean empties = !steps.isEmpty() && !(precious && steps.stream().allMatch(Rebuild::suitsAnyRows));
        if (empties) {
            steps.add(0, new Step.Truncate());
        }
        return new Rebuild(
                builder.finish(),
                migrate(in, steps),
                empties,
                removed,
                empties || builder.keyless() ? foreign : List.of());
    }

    private static Plan created(PlanInput in) {
        PlanBuilder builder = new PlanBuilder(in, Map.of());
        NewTablePlanner.create(builder);
        return builder.finish();
    }

    private static Migration migrate(PlanInput in, List<Step> steps) {
        ObservedTable observed = in.observed();
        return in.settings()
                .dialect()
                .migration(observed == null ? in.desired().table() : observed.name(), observed, steps);
    }

    private static boolean suitsAnyRows(Step step) {
        if (step instanceof Step.AlterType alter) {
            return Widening.covers(alter.to(), alter.from()) && !alter.to().hasUserTypes();
        }
        if (step instanceof Step.RedefineType) {
            return false;
        }
        return !(step instanceof Step.SetKey) && !(step instanceof Step.SetNullable set && !set.nullable());
    }

    private static List<String> reshape(PlanBuilder builder) {
        DesiredTable desired = builder.in.desired();
        if (builder.in.accepted().established()) {
            ColumnMatcher.withDestination(builder);
            ColumnMatcher.withSource(builder);
        } else {
            NewTablePlanner.bindByName(builder);
        }
        builder.sinkOnly = builder.sinkOnly.keepingRows(false);
        List<String> removed = new ArrayList<>();
        for (PlannedMapping mapping : List.copyOf(builder.mappings)) {
            boolean stays = mapping.present && !mapping.seen.excluded() && mapping.placed();
            for (SinkColumn place : stays ? mapping.versions : mapping.columns()) {
                removed.add(place.name());
                builder.table.run(new Step.DropColumn(place.name()));
            }
            mapping.versions.clear();
            mapping.status = mapping.seen.excluded() ? ColumnMapping.Status.EXCLUDED : ColumnMapping.Status.LIVE;
            mapping.place = stays
                    ? new SinkColumn(
                            mapping.place().id(),
                            mapping.place().name(),
                            mapping.place().type(),
                            "")
                    : null;
            if (!mapping.present) {
                builder.mappings.remove(mapping);
            }
        }
        SinkColumns.rename(
                builder,
                builder.mappings.stream().filter(PlannedMapping::placed).toList());
        for (DesiredColumn column : desired.columns()) {
            boolean needed = desired.key().contains(column.sourceId()) || desired.cursor() == column.sourceId();
            Optional<PlannedMapping> known = builder.mappingOf(column.sourceId());
            if (!column.excluded()
                    && (known.isPresent()
                            || needed
                            || builder.in.settings().stream().schemaPolicy() != SchemaPolicy.IGNORE)) {
                PlannedMapping mapping = known.orElseGet(() -> builder.add(column));
                if (needed || mapping.placed() || !builder.table.isRowFull()) {
                    retype(builder, mapping);
                }
            }
        }
        SinkColumns.timeColumns(builder);
        SinkColumns.key(builder);
        Constraints.planColumns(builder, true);
        Formats.plan(builder);
        if (!builder.table.name().equals(desired.table())) {
            builder.table.run(new Step.RenameTable(desired.table()));
        }
        return removed;
    }

    private static void retype(PlanBuilder builder, PlannedMapping mapping) {
        DataType want = mapping.seen.column().type();
        mapping.acceptName();
        DataType before = mapping.wanted.type();
        if (!mapping.placed()) {
            SinkColumns.foreign(builder, mapping.seen.column().name())
                    .filter(column -> Widening.covers(column.type(), want))
                    .ifPresentOrElse(
                            column -> SinkColumns.adopt(mapping, column), () -> SinkColumns.add(builder, mapping, ""));
        }
        DataType actual = builder.table.column(mapping.place()).type();
        if (want.hasUserTypes() || actual.hasUserTypes()) {
            new Redefinition(builder, mapping, before).rebuild();
        } else if (!actual.sameAs(want)) {
            builder.table.run(new Step.AlterType(mapping.place().name(), actual, want));
        }
        mapping.place = mapping.place().typed(want);
        mapping.acceptType();
        mapping.stale = false;
        mapping.unfilled = false;
    }
}
