package dev.schemahold.core.object;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Problem;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.Grants;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the steps, SQL and hazards of a change to one object. */
final class ObjectSteps {

    private final ObjectDialect dialect;
    private final ObjectListing observed;
    private final Dependents dependents;
    private final Map<TableName, ObservedTable> tables = new HashMap<>();

    /**
     * Steps, with their SQL.
     *
     * @param remade the objects that are dropped and made again around its own step
     * @param objection why a view that they drop may not be dropped now
     */
    record Steps(
            ObjectStep own,
            List<ObjectStep> all,
            List<String> sql,
            List<Hazard> hazards,
            List<ObjectName> remade,
            @Nullable Problem objection) {

        /** An object that was dropped for a while replaces no values but those that it gave. */
        List<Hazard> hazardsOfRemake() {
            return hazards.stream()
                    .filter(hazard -> hazard.code() != Hazard.Code.REMOVES_DATA)
                    .toList();
        }
    }

    ObjectSteps(ObjectDialect dialect, ObjectListing observed, List<PlacedTable> placed) {
        this.dialect = dialect;
        this.observed = observed;
        dependents = new Dependents(observed);
        placed.stream()
                .map(PlacedTable::observed)
                .filter(Objects::nonNull)
                .forEach(table -> tables.put(table.name(), table));
    }

    /** The objects that stand in the way of a change, each before those that it uses. */
    List<SchemaObject> inTheWay(ObjectName name, @Nullable SchemaObject from, @Nullable SchemaObject to) {
        boolean staysStored =
                to == null && from != null && from.definition() instanceof Definition.Generated was && !was.virtual();
        if (name.kind() == ObjectName.Kind.GENERATED && !staysStored) {
            return dependents.of(List.of(name.as(ObjectName.Kind.COLUMN))).stream()
                    .filter(other -> !other.name().equals(name))
                    .toList();
        }
        return from == null || (to != null && dialect.altersInPlace(from, to))
                ? List.of()
                : dependents.of(List.of(name));
    }

    /**
     * The steps from one form of an object to another.
     *
     * @param kept see {@link ObjectRecord#grants}
     * @param users see {@link #inTheWay}
     * @param again gives each of those as it is to be made again, or null when it is not
     */
    Steps of(
            @Nullable SchemaObject from,
            @Nullable SchemaObject to,
            List<String> kept,
            List<SchemaObject> users,
            Function<SchemaObject, @Nullable SchemaObject> again) {
        List<ObjectStep> steps = new ArrayList<>();
        Map<TableName, ObservedTable> edited = new HashMap<>();
        // A comment goes with what it is on.
        users.stream().filter(user -> !user.kind().isComment()).forEach(user -> steps.add(step(user, null, edited)));
        ObjectStep own =
                step(from, to == null ? null : to.granting(from == null ? Grants.of(kept) : from.grants()), edited);
        steps.add(own);
        List<ObjectName> remade = new ArrayList<>();
        for (int i = users.size() - 1; i >= 0; i--) {
            SchemaObject next = again.apply(users.get(i));
            if (next != null) {
                steps.add(step(null, next.granting(users.get(i).grants()), edited));
                remade.add(next.name());
            }
        }
        Set<Hazard> hazards = new LinkedHashSet<>();
        steps.forEach(step -> hazards.addAll(dialect.hazards(step)));
        loss(own).ifPresent(hazards::add);
        if (users.stream().anyMatch(user -> !user.kind().isComment())) {
            hazards.add(new Hazard(
                    users.stream().anyMatch(user -> user.kind() == ObjectName.Kind.VIEW)
                            ? Hazard.Code.REBUILDS_VIEWS
                            : Hazard.Code.LOSES_GUARANTEE,
                    "First drops "
                            + users.stream()
                                    .filter(user -> !user.kind().isComment())
                                    .map(user -> user.name().toString())
                                    .collect(joining(", "))));
        }
        return new Steps(
                own,
                steps,
                steps.stream()
                        .flatMap(step -> dialect.statements(step).stream())
                        .toList(),
                List.copyOf(hazards),
                remade,
                objection(own, users));
    }

    private @Nullable Problem objection(ObjectStep own, List<SchemaObject> users) {
        SchemaObject from = own.from();
        SchemaObject to = own.to();
        boolean replaced = from != null && to != null && !dialect.altersInPlace(from, to);
        return objection(Stream.concat(users.stream(), Stream.ofNullable(replaced ? from : null))
                        .toList())
                .orElse(null);
    }

    /** Why one of these could not be given its owner and grants again. */
    static Optional<Problem> objection(List<SchemaObject> dropped) {
        return dropped.stream()
                .flatMap(object -> Stream.ofNullable(object.grants().objection()))
                .findFirst();
    }

    /** Later steps are to suppose that these have run. */
    void suppose(List<ObjectStep> steps) {
        steps.forEach(
                step -> tables.computeIfPresent(step.name().table(), (name, table) -> dialect.after(step, table)));
    }

    /** Takes the tables as the steps before it have left them, and adds its own. */
    private ObjectStep step(
            @Nullable SchemaObject from, @Nullable SchemaObject to, Map<TableName, ObservedTable> edited) {
        TableName name = requireNonNull(to == null ? from : to).table();
        ObservedTable table = edited.containsKey(name) ? edited.get(name) : tables.get(name);
        ObjectStep step = new ObjectStep(from, to, table, observed.isPartitioned(name));
        if (table != null) {
            edited.put(name, dialect.after(step, table));
        }
        return step;
    }

    private static Optional<Hazard> loss(ObjectStep step) {
        SchemaObject from = step.from();
        ObjectName name = step.name();
        if (from != null
                && from.usable()
                && from.definition().restrictsRows()
                && (step.to() == null || name.kind() != ObjectName.Kind.IDENTITY)) {
            return Optional.of(new Hazard(
                    Hazard.Code.LOSES_GUARANTEE,
                    "No longer enforces " + from.definition().describe()));
        }
        String lost = switch (name.kind()) {
            case GENERATED -> from == null ? "Replaces the values of " + name.name() : null;
            case SEQUENCE -> step.to() == null ? "Loses the position of " + name.table() : null;
            case ROW ->
                from == null
                        ? null
                        : step.to() == null
                                ? "Removes the row, and any that its foreign keys take with it"
                                : "Replaces values of the row";
            default -> null;
        };
        return Optional.ofNullable(lost).map(message -> new Hazard(Hazard.Code.REMOVES_DATA, message));
    }
}
