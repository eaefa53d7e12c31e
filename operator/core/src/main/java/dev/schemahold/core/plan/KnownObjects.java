package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Carry;
import java.util.Optional;
import java.util.Set;

/**
 * What the planner of a table needs to know of its schema objects, which have a planner of their own.
 *
 * @param carried the objects that the flow has carried, which give way to rows
 * @param views those that the flow has made, which nobody need be asked about
 * @param source the source's objects
 */
public record KnownObjects(Set<ObjectName> carried, Set<TableName> views, ObjectListing source) {

    public static final KnownObjects NONE = new KnownObjects(Set.of(), Set.of(), ObjectListing.NONE);

    private static final SchemaObject ANY_NOT_NULL = new SchemaObject(
            ObjectName.of(ObjectName.Kind.NOT_NULL, new TableName("", "")), new Definition.NotNull(), Set.of());

    /** Whether NOT NULL is an object of this destination, so that rows which violate it open a hold. */
    public static boolean takesNotNull(Dialect dialect) {
        return dialect.objects().objection(ANY_NOT_NULL) == null;
    }

    boolean carries(ObjectName.Kind kind, TableName table, String column) {
        return !carried.isEmpty() && carried.contains(new ObjectName(kind, table, column));
    }

    /** Whether a generated column reads this one, and so would compute its value from the stand-in of a held cell. */
    boolean computesFrom(PlanInput in, ObservedColumn column) {
        ObjectName input = ObjectName.column(in.desired().source().name(), column.name());
        return in.observed() != null
                && !carried.isEmpty()
                && in.observed().columns().stream()
                        .filter(other -> !other.equals(column)
                                && carries(
                                        ObjectName.Kind.GENERATED,
                                        requireNonNull(in.observed()).name(),
                                        other.name()))
                        .map(other -> source.objects()
                                .get(new ObjectName(ObjectName.Kind.GENERATED, input.table(), other.name())))
                        .anyMatch(generated ->
                                generated == null || generated.uses().contains(input));
    }

    /** The step that makes a column, with what it is best given at once: an empty table is checked for nothing, and no other way keeps a generated column's place. */
    static Step.AddColumn adding(PlanInput in, DesiredColumn desired, Column column) {
        PlanSettings settings = in.settings();
        boolean isNew = in.observed() == null;
        boolean required = isNew
                && in.desired().settingsOf(desired).nullable() == null
                && carriedAs(in, ObjectName.Kind.NOT_NULL, desired).isPresent();
        Definition fill = settings.stream().declarations().stream()
                .filter(declared -> declared.name().equals(desired.name()) && !settings.movesRows())
                .filter(declared -> declared.kind() == ObjectName.Kind.GENERATED
                        || (!isNew
                                && (declared.kind() == ObjectName.Kind.DEFAULT
                                        || declared.kind() == ObjectName.Kind.IDENTITY)))
                .map(declared -> declared.on(in.desired().table(), Set.of()))
                .filter(object -> settings.dialect().objects().objection(object) == null)
                .findFirst()
                .map(object -> object.definition()
                        .rewritten(name -> name, settings.dialect().objects()::expression))
                .or(() -> carriedAs(in, ObjectName.Kind.GENERATED, desired)
                        .filter(object -> isNew && isComputable(in, object))
                        .map(SchemaObject::definition))
                .orElse(null);
        boolean nullable = column.nullable() && !required && !(fill instanceof Definition.Identity);
        return new Step.AddColumn(new Column(column.name(), column.type(), nullable, column.defaultValue()), fill);
    }

    private static Optional<SchemaObject> carriedAs(PlanInput in, ObjectName.Kind kind, DesiredColumn column) {
        PlanSettings settings = in.settings();
        return Optional.ofNullable(settings.objects()
                        .source()
                        .objects()
                        .get(new ObjectName(kind, in.desired().source().name(), column.name())))
                .filter(object -> settings.destination().carry().contains(Carry.of(object))
                        && settings.dialect().objects().objection(object) == null);
    }

    /** Whether it reads nothing but columns that arrive just as they are. */
    private static boolean isComputable(PlanInput in, SchemaObject generated) {
        return in.settings().dialect().objects().skipsGeneratedColumns()
                && in.settings()
                        .objects()
                        .source()
                        .dialect()
                        .equals(in.settings().dialect().objects().name())
                && generated.uses().stream()
                        .allMatch(used -> used.kind() == ObjectName.Kind.COLUMN
                                && in.desired().columns().stream()
                                        .anyMatch(column -> column.name().equals(used.name())
                                                && column.columnPolicy().isEmpty()
                                                && column.column().name().equals(column.name())
                                                && column.column().defaultValue() == null
                                                && column.column().type().sameAs(column.type())))
                && in.desired().key().stream()
                        .noneMatch(id -> in.desired()
                                .column(id)
                                .name()
                                .equals(generated.name().name()));
    }
}
