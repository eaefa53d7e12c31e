package dev.schemahold.core.plan;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.desired.TypeLocation;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles which columns have a user's type in the destination. Each of the others gets the built-in type that holds its values. */
public final class TypeChoice {
    private final PlanInput in;
    private final boolean rebuilding;
    private final List<String> warnings = new ArrayList<>();

    /** The destination's types, with those that earlier columns are to bring. */
    private final Map<TableName, UserType> types = new HashMap<>();

    private TypeChoice(PlanInput in, boolean rebuilding) {
        this.in = in;
        this.rebuilding = rebuilding;
        in.facts().types().forEach((name, found) -> types.put(name, found.type()));
    }

    /** The types that a plan must know about the destination: those that are wanted, and then those that the table has. */
    public static List<UserType> toInspect(PlanInput in) {
        TypeChoice choice = new TypeChoice(in, false);
        Stream<UserType> wanted = in.desired().columns().stream()
                .filter(choice::wantsUserTypes)
                .flatMap(column -> choice.located(column).userTypes().stream());
        return Stream.of(
                        wanted,
                        SpareTypes.of(in).stream().flatMap(type -> type.userTypes().stream()),
                        Stream.ofNullable(in.observed()).flatMap(table -> table.userTypes().stream()))
                .flatMap(some -> some)
                .distinct()
                .toList();
    }

    /**
     * The input, with the types that its columns are to have.
     *
     * @param rebuilding whether the table is emptied and read again, so that its columns need not stay as they are
     */
    static PlanInput settle(PlanInput in, boolean rebuilding) {
        TypeChoice choice = new TypeChoice(in, rebuilding);
        if (in.desired().columns().stream().noneMatch(choice::wantsUserTypes)) {
            return in;
        }
        List<DesiredColumn> columns =
                in.desired().columns().stream().map(choice::choose).toList();
        return in.wanting(in.desired().with(columns, choice.warnings));
    }

    private boolean wantsUserTypes(DesiredColumn column) {
        DataType type = column.column().type();
        return type.hasUserTypes() && in.settings().dialect().hasUserTypes(type.dialect());
    }

    private DesiredColumn choose(DesiredColumn column) {
        if (!wantsUserTypes(column)) {
            return column;
        }
        DataType plain = in.settings().dialect().map(column.type());
        if (column.excluded()) {
            return column.storedAs(plain);
        }
        DataType type = located(column).withUserTypes(this::asInstalled);
        boolean declared = in.desired().settingsOf(column).type() != null;
        String obstacle = obstacle(column, type, declared);
        if (obstacle == null) {
            type.userTypes().forEach(each -> types.putIfAbsent(each.name(), each));
            warnOfRules(column, type);
            return column.storedAs(type);
        }
        if (declared) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    column.name() + " cannot be " + type.declaration() + ": " + obstacle,
                    "Fix that, or give the column another type");
        }
        if (existing(column).isEmpty() || !has(column, type)) {
            warnings.add(column.name() + " is " + plain + " in the destination, and not "
                    + column.type().declaration()
                    + ", so the destination does not enforce that type's rules, though no value is changed: "
                    + obstacle);
        }
        return column.storedAs(plain);
    }

    /** Where the column has a type of the wanted one's name already, that is the one, in whatever schema it is. */
    private DataType located(DesiredColumn column) {
        List<UserType> present =
                existing(column).map(found -> found.type().userTypes()).orElse(List.of());
        return TypeLocation.renamed(
                column.column().type(),
                name -> present.stream()
                        .map(UserType::name)
                        .filter(name::equals)
                        .findFirst()
                        .or(() -> present.stream()
                                .map(UserType::name)
                                .filter(other -> other.name().equals(name.name()))
                                .findFirst())
                        .orElse(name));
    }

    private UserType asInstalled(UserType wanted) {
        UserType found = types.get(wanted.name());
        if (!(wanted.definition() instanceof UserType.Installed installed)
                || found == null
                || found.definition() instanceof UserType.Unusable) {
            return wanted;
        }
        if (found.definition() instanceof UserType.Installed) {
            return wanted.named(found.name());
        }
        return installed.extension().isEmpty() ? found : wanted;
    }

    /** Why the column cannot have the type, as a clause with the next step; null when it can. */
    private @Nullable String obstacle(DesiredColumn column, DataType type, boolean declared) {
        boolean had = has(column, type);
        for (UserType each : type.userTypes()) {
            String obstacle =
                    obstacle(each, had || (declared && existing(column).isPresent()));
            if (obstacle != null) {
                return obstacle;
            }
        }
        if (!in.settings().movesRows() && declared) {
            return null;
        }
        boolean findsRows =
                in.desired().key().contains(column.sourceId()) || in.desired().cursor() == column.sourceId();
        if (findsRows && in.settings().movesRows() && !isComparable(type)) {
            return "rows are found by it, and that takes a type that PostgreSQL itself can compare";
        }
        if (!declared && !carriesValues(type)) {
            return "it is made of a type that means something else in another database";
        }
        if (rebuilding || had || in.observed() == null) {
            return null;
        }
        if (existing(column).isPresent()) {
            return declared ? null : "a column that exists is not changed. A resync brings the type";
        }
        return type.mayRefuseNull() && in.settings().movesRows()
                ? "the rows that are there have no value for it yet. A resync brings the type"
                : null;
    }

    private @Nullable String obstacle(UserType wanted, boolean inUse) {
        if (wanted.definition() instanceof UserType.Opaque) {
            return wanted.needs();
        }
        UserType found = types.get(wanted.name());
        if (found != null && found.definition() instanceof UserType.Unusable) {
            return found.needs();
        }
        if (wanted.definition() instanceof UserType.Installed installed) {
            if (types.values().stream()
                    .anyMatch(each ->
                            each.name().equals(wanted.name()) && each.definition() instanceof UserType.Installed)) {
                return null;
            }
            return installed.extension().isEmpty()
                    ? "the destination has no type " + wanted.name()
                            + ". Create its extension there, or declare it in enums or domains"
                    : "the destination lacks the extension " + installed.extension() + ". Create that there";
        }
        if (found != null) {
            ObservedType observed = in.facts().types().get(wanted.name());
            boolean same = observed != null && observed.access() == ObservedType.Access.SOURCE;
            return inUse || same || wanted.id().isEmpty() || TypeMerge.takes(found, wanted)
                    ? null
                    : "the destination has another type of that name, " + found + ". Rename or drop that";
        }
        if (!wanted.needs().isEmpty()) {
            return "it is made with " + wanted.needs() + ". Create the type in the destination yourself";
        }
        if (wanted.name().equals(in.desired().table())) {
            return "its table has that name. Give the stream another table";
        }
        Stream<String> labels =
                wanted.definition() instanceof UserType.Labels own ? own.texts().stream() : Stream.empty();
        return Stream.concat(Stream.of(wanted.name().schema(), wanted.name().name()), labels)
                .filter(name -> !in.settings().dialect().takesName(name))
                .findFirst()
                .map(name -> "the destination takes no name or label like '" + name + "'. Shorten or change it")
                .orElse(null);
    }

    /** An extension's operators may take values for equal that differ, and a domain hides those of an enum and of an array. */
    private static boolean isComparable(DataType type) {
        Values values = type.values();
        boolean hidden = values instanceof Values.ArrayOf array
                ? !array.element().domains().isEmpty()
                : values instanceof Values.Enumeration && !type.domains().isEmpty();
        return !hidden && type.userTypes().stream().noneMatch(each -> each.definition() instanceof UserType.Installed);
    }

    /** Whether each built-in type in it is carried as it is. */
    private boolean carriesValues(DataType type) {
        Dialect dialect = in.settings().dialect();
        return type.userTypes().stream()
                .flatMap(each -> each.definition().parts().stream())
                .allMatch(part -> part.hasUserTypes() || dialect.map(part).sameAs(part));
    }

    private void warnOfRules(DesiredColumn column, DataType type) {
        for (UserType each : type.userTypes()) {
            if (each.definition() instanceof UserType.Domain domain) {
                ObservedType found = in.facts().types().get(each.name());
                List<String> present = found != null && found.type().definition() instanceof UserType.Domain own
                        ? rules(own).map(UserType.Rule::name).toList()
                        : List.of();
                rules(domain)
                        .filter(rule -> !rule.needs().isEmpty() && !present.contains(rule.name()))
                        .forEach(
                                rule -> warnings.add(
                                        column.name() + "'s domain " + each.name() + " lacks its "
                                                + (rule.name().isEmpty() ? "default" : "check " + rule.name())
                                                + ", which needs "
                                                + rule.needs()
                                                + ". The destination does not apply it, and replicated values are not affected. Add it yourself if you want it"));
            }
        }
    }

    private static Stream<UserType.Rule> rules(UserType.Domain domain) {
        return Stream.concat(Stream.ofNullable(domain.byDefault()), domain.checks().stream());
    }

    /** Whether the column was given a user's type, or was found with this one. */
    private boolean has(DesiredColumn column, DataType type) {
        return mapping(column)
                        .filter(mapping -> mapping.place() != null
                                && mapping.wanted().type().hasUserTypes())
                        .isPresent()
                || existing(column)
                        .filter(found -> found.type().declaration().equals(type.declaration()))
                        .isPresent();
    }

    private Optional<ColumnMapping> mapping(DesiredColumn column) {
        boolean byName = ColumnMatcher.replaced(in);
        return in.accepted().mappings().stream()
                .filter(mapping ->
                        byName ? mapping.seen().name().equals(column.name()) : mapping.sourceId() == column.sourceId())
                .findFirst();
    }

    /** The column that it has in the destination, or that it would adopt. */
    private Optional<ObservedColumn> existing(DesiredColumn column) {
        ObservedTable table = in.observed();
        if (table == null) {
            return Optional.empty();
        }
        SinkColumn place = mapping(column).map(ColumnMapping::place).orElse(null);
        if (place != null) {
            return table.columns().stream()
                    .filter(found -> !place.id().isEmpty() && found.id().equals(place.id()))
                    .findFirst()
                    .or(() -> table.column(place.name()));
        }
        return table.column(column.column().name())
                .filter(found -> in.accepted().mappings().stream()
                        .filter(mapping -> mapping.status() != ColumnMapping.Status.DROPPING)
                        .flatMap(mapping -> mapping.columns().stream())
                        .noneMatch(owned -> owned.name().equals(found.name())));
    }
}
