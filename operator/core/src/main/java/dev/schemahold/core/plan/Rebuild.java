package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.desired.DesiredColumn;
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
public record Rebuild(Plan plan, Migration migration, boolean empties, List<String> removed, List<String> emptied) {

    public static Rebuild of(Situation situation) {
        Situation in = new Situation(
                situation.rules(),
                situation.contract(),
                situation.desired(),
                situation.observed(),
                situation.news().moved() ? News.MOVED : News.NONE,
                Situation.Facts.NONE,
                situation.now());
        ObservedTable observed = in.observed();
        if (observed == null) {
            Plan plan = created(in);
            return new Rebuild(plan, migrate(in, plan.steps()), true, List.of(), List.of());
        }
        Draft draft = new Draft(in, Map.of());
        List<String> removed = reshape(draft);
        List<String> foreign = draft.table.columns().stream()
                .filter(column ->
                        draft.ownerOf(column).isEmpty() && !column.name().equals(draft.deletedAt))
                .map(ObservedColumn::name)
                .toList();
        if (draft.table.slots() > in.rules().dialect().maxColumns()) {
            Plan plan = created(
                    new Situation(in.rules(), in.contract(), in.desired(), null, in.news(), in.facts(), in.now()));
            List<Step> steps = Stream.concat(Stream.of(new Step.DropTable()), plan.steps().stream())
                    .toList();
            return new Rebuild(
                    plan,
                    migrate(in, steps),
                    true,
                    Stream.concat(removed.stream(), foreign.stream()).toList(),
                    List.of());
        }
        List<Step> steps = new ArrayList<>(draft.table.steps());
        // Rows are merged in place, under the DDL's lock, where emptying the table would lose what the source never
        // had.
        boolean precious = !foreign.isEmpty() || draft.deletedAt != null;
        boolean empties = !steps.isEmpty() && !(precious && steps.stream().allMatch(Rebuild::suitsAnyRows));
        if (empties) {
            steps.add(0, new Step.Truncate());
        }
        return new Rebuild(
                draft.finish(), migrate(in, steps), empties, removed, empties || draft.keyless() ? foreign : List.of());
    }

    private static Plan created(Situation in) {
        Draft draft = new Draft(in, Map.of());
        Founding.create(draft);
        return draft.finish();
    }

    private static Migration migrate(Situation in, List<Step> steps) {
        ObservedTable observed = in.observed();
        return in.rules()
                .dialect()
                .migration(observed == null ? in.desired().table() : observed.name(), observed, steps);
    }

    private static boolean suitsAnyRows(Step step) {
        if (step instanceof Step.AlterType alter) {
            return Widening.covers(alter.to(), alter.from());
        }
        return !(step instanceof Step.SetKey) && !(step instanceof Step.SetNullable set && !set.nullable());
    }

    private static List<String> reshape(Draft draft) {
        Desired desired = draft.in.desired();
        if (draft.in.contract().established()) {
            Matching.withDestination(draft);
            Matching.withSource(draft);
        } else {
            Founding.bindByName(draft);
        }
        draft.safeguards = draft.safeguards.keepingRows(false);
        List<String> removed = new ArrayList<>();
        for (Slot slot : List.copyOf(draft.slots)) {
            boolean stays = slot.present && !slot.seen.excluded() && slot.placed();
            for (Placement place : stays ? slot.versions : slot.columns()) {
                removed.add(place.name());
                draft.table.run(new Step.DropColumn(place.name()));
            }
            slot.versions.clear();
            slot.status = slot.seen.excluded() ? Binding.Status.EXCLUDED : Binding.Status.LIVE;
            slot.place = stays
                    ? new Placement(
                            slot.place().id(), slot.place().name(), slot.place().type(), "")
                    : null;
            if (!slot.present) {
                draft.slots.remove(slot);
            }
        }
        Placing.rename(draft, draft.slots.stream().filter(Slot::placed).toList());
        for (DesiredColumn column : desired.columns()) {
            boolean needed = desired.key().contains(column.sourceId()) || desired.cursor() == column.sourceId();
            Optional<Slot> known = draft.slotOf(column.sourceId());
            if (!column.excluded()
                    && (known.isPresent()
                            || needed
                            || draft.in.rules().stream().schemaPolicy() != SchemaPolicy.IGNORE)) {
                Slot slot = known.orElseGet(() -> draft.add(column));
                if (needed || slot.placed() || !draft.table.isRowFull()) {
                    retype(draft, slot);
                }
            }
        }
        Placing.markDeletes(draft);
        Placing.key(draft);
        Constraints.planColumns(draft, true);
        if (!draft.table.name().equals(desired.table())) {
            draft.table.run(new Step.RenameTable(desired.table()));
        }
        return removed;
    }

    private static void retype(Draft draft, Slot slot) {
        DataType want = slot.seen.column().type();
        slot.acceptName();
        if (!slot.placed()) {
            Placing.foreign(draft, slot.seen.column().name())
                    .filter(column -> Widening.covers(column.type(), want))
                    .ifPresentOrElse(column -> Placing.adopt(slot, column), () -> Placing.add(draft, slot, ""));
        }
        DataType actual = draft.table.column(slot.place()).type();
        if (!actual.sameAs(want)) {
            draft.table.run(new Step.AlterType(slot.place().name(), actual, want));
        }
        slot.place = slot.place().typed(want);
        slot.acceptType();
        slot.stale = false;
        slot.unfilled = false;
    }
}
