package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gives columns their places and names in the destination. */
final class Placing {
    private static final String DELETED_AT = "_deleted_at";
    static final DataType INSTANT = DataType.of(new Values.Temporal(Values.Temporal.Form.INSTANT, 6));

    private Placing() {}

    /** Adds a column of the desired type. It stays nullable for now if rows are there that it has no value for. */
    static void add(Draft draft, Slot slot, String suffix) {
        Column wanted = slot.seen.column();
        makeWay(draft, slot, draft.table.natural(wanted.name(), suffix));
        boolean unfilled = draft.in.observed() != null && draft.in.rules().movesRows() && wanted.defaultValue() == null;
        Column column = new Column(
                draft.table.free(wanted.name(), suffix),
                wanted.type(),
                wanted.nullable() || unfilled,
                wanted.defaultValue());
        draft.table.run(new Step.AddColumn(column));
        slot.place = new Placement("", column.name(), column.type(), suffix);
        slot.missing = false;
        slot.acceptType();
        slot.acceptConstraints(column.nullable(), column.defaultValue());
    }

    /** A column of the wanted name that someone else made. */
    static Optional<ObservedColumn> foreign(Draft draft, String name) {
        return draft.table
                .find(draft.table.natural(name, ""))
                .filter(column ->
                        draft.ownerOf(column).isEmpty() && !column.name().equals(draft.deletedAt));
    }

    static void adopt(Slot slot, ObservedColumn column) {
        slot.place = new Placement(column.id(), column.name(), column.type(), "");
        slot.missing = false;
        slot.acceptType();
        // What the Pipeline declares is still to be done; what it does not is left as it was found.
        slot.acceptConstraints(slot.seen.column().nullable() || column.nullable(), null);
    }

    /** Renames columns all at once, so that two may trade names. */
    static void rename(Draft draft, List<Slot> slots) {
        for (Slot slot : slots) {
            String target = target(draft, slot);
            Optional<Slot> other = draft.table.find(target).flatMap(draft::ownerOf);
            if (other.isPresent()
                    && slots.indexOf(other.get()) > slots.indexOf(slot)
                    && other.get().place().name().equals(target)) {
                move(draft, other.get(), draft.table.free(target, "__renaming"));
            }
            if (!slot.place().name().equals(target)) {
                makeWay(draft, slot, target);
                move(
                        draft,
                        slot,
                        draft.table.free(slot.seen.column().name(), slot.place().suffix()));
            }
            slot.acceptName();
        }
    }

    private static String target(Draft draft, Slot slot) {
        return draft.table.natural(slot.seen.column().name(), slot.place().suffix());
    }

    static void move(Draft draft, Slot slot, String name) {
        draft.table.run(new Step.RenameColumn(slot.place().name(), name));
        slot.place = slot.place().named(name);
    }

    /** A column that the source no longer has gives up its name to another, and keeps its values. It keeps it from its own new version. */
    private static void makeWay(Draft draft, Slot comer, String name) {
        draft.table
                .find(name)
                .flatMap(draft::ownerOf)
                .filter(owner -> !owner.present
                        && owner.id != comer.id
                        && owner.placed()
                        && owner.place().name().equals(name))
                .ifPresent(owner -> move(draft, owner, draft.table.free(name, "__dropped")));
    }

    /** Lets rows be written that have no value for this column. */
    static void loosen(Draft draft, Placement place) {
        if (!draft.table.column(place).nullable() && !draft.table.key().contains(place.name())) {
            draft.table.run(new Step.SetNullable(place.name(), true));
        }
    }

    static void drop(Draft draft, Slot slot) {
        slot.columns().forEach(place -> draft.table.run(new Step.DropColumn(place.name())));
        slot.versions.clear();
        slot.place = null;
    }

    static void markDeletes(Draft draft) {
        if (draft.deletedAt != null && draft.table.find(draft.deletedAt).isEmpty()) {
            draft.deletedAt = null;
        }
        if (draft.deletedAt != null || !draft.in.rules().deletesSoftly()) {
            return;
        }
        DataType type = draft.in.rules().dialect().map(INSTANT);
        Optional<ObservedColumn> found =
                foreign(draft, DELETED_AT).filter(column -> column.type().sameAs(type));
        String name = found.map(ObservedColumn::name).orElseGet(() -> draft.table.free(DELETED_AT, ""));
        if (found.isEmpty()) {
            draft.table.run(new Step.AddColumn(Column.optional(name, type)));
        }
        draft.deletedAt = name;
    }

    /** Makes the desired key the table's key. Each of its columns has a place. */
    static void key(Draft draft) {
        List<Slot> parts = draft.in.desired().key().stream()
                .map(id -> draft.slotOf(id).orElseThrow())
                .toList();
        List<String> names = parts.stream().map(slot -> slot.place().name()).toList();
        if (!Set.copyOf(names).equals(Set.copyOf(draft.table.key()))) {
            draft.table.run(new Step.SetKey(names));
        }
        draft.key = parts.stream().map(slot -> slot.id).toList();
    }
}
