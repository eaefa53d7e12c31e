package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.StandIn;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Decimals;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's values go under a plan that has run.
 *
 * @param routes the key's first
 * @param cleared columns that a written row leaves NULL: a value's other types, and the mark of a soft delete
 * @param deletedAt the column that a delete sets, or null when it removes the row
 * @param excluded the names of the columns, versions too, whose values the stream no longer lets in
 * @param columnSlots see {@link ObservedTable#columnSlots()}
 */
public record Routes(
        TableName table,
        List<Route> routes,
        int keySize,
        List<Column> cleared,
        @Nullable Column deletedAt,
        List<String> excluded,
        int columnSlots) {
    private static final DataType TEXT = DataType.of(Values.Characters.UNBOUNDED);

    /** Takes a situation whose contract is the plan's, and whose table has the plan's shape. */
    public static Routes of(Situation in, Set<Integer> blocked) {
        Contract contract = in.contract();
        ObservedTable table = requireNonNull(in.observed());
        List<Route> routes = new ArrayList<>();
        List<Column> cleared = new ArrayList<>();
        for (Binding binding : contract.bindings()) {
            Optional<ObservedColumn> column =
                    Optional.ofNullable(binding.place()).flatMap(place -> locate(table, place));
            boolean held = blocked.contains(binding.id());
            if (binding.status() == Binding.Status.EXCLUDED || (column.isEmpty() && !held)) {
                continue;
            }
            boolean sent = in.desired().source().column(binding.sourceId()).isPresent();
            routes.add(new Route(
                    binding.id(),
                    sent ? binding.sourceId() : 0,
                    binding.seen().name(),
                    binding.seen().type(),
                    column.map(ObservedColumn::column).orElse(null),
                    held,
                    column.map(found -> standIn(in, binding, found)).orElse(StandIn.NULL),
                    holdsRow(in, binding, contract.key().contains(binding.id()), column.orElse(null)),
                    group(in.desired(), binding),
                    column.map(found -> digits(in, binding, found.type())).orElse(Route.Digits.EXACT)));
            if (sent && Versions.byType(in.rules().destination().versioning())) {
                binding.versions()
                        .forEach(version -> locate(table, version)
                                .map(ObservedColumn::column)
                                .ifPresent(cleared::add));
            }
        }
        routes.sort(Comparator.comparingInt(route -> contract.key().contains(route.id())
                ? contract.key().indexOf(route.id())
                : contract.key().size()));
        Optional<Column> deletedAt =
                Optional.ofNullable(contract.deletedAt()).flatMap(table::column).map(ObservedColumn::column);
        deletedAt.ifPresent(cleared::add);
        return new Routes(
                table.name(),
                routes,
                contract.key().size(),
                cleared,
                in.rules().deletesSoftly() ? deletedAt.orElse(null) : null,
                excluded(contract, table),
                table.columnSlots());
    }

    /** The same, with one more route at the end. */
    public Routes plus(Route last) {
        return new Routes(
                table,
                Stream.concat(routes.stream(), Stream.of(last)).toList(),
                keySize,
                cleared,
                deletedAt,
                excluded,
                columnSlots);
    }

    /** The routes of the key's columns. */
    public List<Route> key() {
        return routes.subList(0, keySize);
    }

    private static Optional<ObservedColumn> locate(ObservedTable table, Placement place) {
        return table.column(place.name())
                .filter(column -> place.id().isEmpty() || place.id().equals(column.id()));
    }

    private static List<String> excluded(Contract contract, ObservedTable table) {
        return contract.bindings().stream()
                .filter(binding -> binding.status() == Binding.Status.EXCLUDED)
                .flatMap(binding -> binding.columns().stream())
                .flatMap(place -> locate(table, place).stream())
                .map(ObservedColumn::name)
                .toList();
    }

    private static Route.Digits digits(Situation in, Binding binding, DataType type) {
        DataType from = binding.seen().type();
        if (!(from.values() instanceof Values.Decimal)) {
            return Route.Digits.EXACT;
        }
        boolean inKey = in.contract().key().contains(binding.id());
        if (type.values() instanceof Values.Floating) {
            boolean wide = !inKey
                    && type.sameAs(binding.wanted().type())
                    && Decimals.isWide(from, in.rules().dialect().map(from));
            boolean allowed = in.rules().destination().wideDecimals() == DestinationSettings.WideDecimals.DOUBLE;
            return allowed && (wide || requireNonNull(binding.place()).legacy())
                    ? Route.Digits.NEAREST
                    : Route.Digits.EXACT;
        }
        return inKey && type.values() instanceof Values.Characters ? Route.Digits.CANONICAL : Route.Digits.EXACT;
    }

    private static int group(Desired desired, Binding binding) {
        for (int i = 0; i < desired.groups().size(); i++) {
            if (desired.groups().get(i).contains(binding.sourceId())) {
                return i + 1;
            }
        }
        return 0;
    }

    static boolean holdsRow(Situation in, Binding binding, boolean inKey, @Nullable ObservedColumn column) {
        return inKey
                || in.desired().key().isEmpty()
                || (binding.sourceId() != 0
                        && binding.sourceId() == in.desired().cursor())
                || in.rules().stream().quarantine() == StreamSettings.Quarantine.ROW
                || (column != null
                        && !column.nullable()
                        && standIn(in, binding, column).kind() != StandIn.Kind.VALUE);
    }

    /** A stream's own value stands in where the column can take it, and NULL elsewhere. A column's own must fit. */
    private static StandIn standIn(Situation in, Binding binding, ObservedColumn column) {
        ColumnSettings settings = in.desired().settings().get(binding.sourceId());
        StandIn own = settings == null ? null : settings.standIn();
        StandIn standIn = own == null ? in.rules().stream().standIn() : own;
        if (standIn.kind() != StandIn.Kind.VALUE) {
            return standIn;
        }
        String value =
                spell(requireNonNull(standIn.value()), column.type(), in.rules().dialect());
        if (value != null) {
            return new StandIn(StandIn.Kind.VALUE, value);
        }
        if (own == null) {
            return StandIn.NULL;
        }
        if (in.rules().dialect().fit(TEXT, column.type()) == ValueFit.NEVER) {
            // Only the destination can tell what such a type takes.
            return own;
        }
        throw new Failure(Reason.INVALID_STREAM, unfit(binding.seen().name(), column.type()));
    }

    /** A stand-in's text as the type stores it, or null when it is not known to be a value of the type. */
    public static @Nullable String spell(String value, DataType type, Dialect dialect) {
        boolean truth = type.values() instanceof Values.Bool && (value.equals("true") || value.equals("false"));
        return dialect.fit(TEXT, type).fit(truth ? value.substring(0, 1) : value);
    }

    public static String unfit(String column, DataType type) {
        return "the heldValue of " + column + " is not exactly a value of " + type
                + ". Write it as the destination prints one";
    }
}
