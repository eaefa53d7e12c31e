package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObjectName;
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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's values go under a plan that has run.
 *
 * @param cells the key's first
 * @param sourceKey the source's ids of the columns of its own key
 * @param cleared columns that a written row leaves NULL: a value's other types, and the mark of a soft delete
 * @param deletedAt the column that a delete sets, or null when it removes the row
 * @param syncedAt the column that says when a row was last written, or null
 * @param filtered whether the table has only some of the source's rows, so that one may leave it and come back
 * @param excluded the names of the columns, versions too, whose values the stream no longer lets in
 * @param others the table's remaining columns, such as kept ones and those that someone added
 * @param columnSlots see {@link ObservedTable#columnSlots()}
 */
public record RowLayout(
        TableName table,
        List<CellMapping> cells,
        int keySize,
        List<Integer> sourceKey,
        List<Column> cleared,
        @Nullable Column deletedAt,
        @Nullable Column syncedAt,
        boolean filtered,
        List<String> excluded,
        List<Column> others,
        int columnSlots) {
    private static final DataType TEXT = DataType.of(Values.Characters.UNBOUNDED);

    /** Takes an input whose accepted schema is the plan's, and whose table has the plan's shape. */
    public static RowLayout of(PlanInput in, Set<Integer> blocked) {
        AcceptedSchema accepted = in.accepted();
        ObservedTable table = requireNonNull(in.observed());
        List<CellMapping> cells = new ArrayList<>();
        List<Column> cleared = new ArrayList<>();
        for (ColumnMapping mapping : accepted.mappings()) {
            Optional<ObservedColumn> column =
                    Optional.ofNullable(mapping.place()).flatMap(place -> locate(table, place));
            boolean held = blocked.contains(mapping.id());
            if (mapping.status() == ColumnMapping.Status.EXCLUDED || (column.isEmpty() && !held)) {
                continue;
            }
            boolean sent = in.desired().source().column(mapping.sourceId()).isPresent();
            cells.add(new CellMapping(
                    mapping.id(),
                    sent ? mapping.sourceId() : 0,
                    mapping.seen().name(),
                    mapping.seen().type(),
                    column.map(found -> written(in, found)).orElse(null),
                    held,
                    column.map(found -> standIn(in, mapping, found)).orElse(StandIn.NULL),
                    holdsRow(in, mapping, accepted.key().contains(mapping.id()), column.orElse(null)),
                    group(in.desired(), mapping),
                    column.map(found -> digits(in, mapping, found.type())).orElse(CellMapping.Digits.EXACT)));
            if (sent && Versions.byType(in.settings().destination().versioning())) {
                mapping.versions()
                        .forEach(version -> locate(table, version)
                                .map(ObservedColumn::column)
                                .ifPresent(cleared::add));
            }
        }
        cells.sort(Comparator.comparingInt(mapping -> accepted.key().contains(mapping.id())
                ? accepted.key().indexOf(mapping.id())
                : accepted.key().size()));
        Optional<Column> deletedAt =
                Optional.ofNullable(accepted.deletedAt()).flatMap(table::column).map(ObservedColumn::column);
        deletedAt.ifPresent(cleared::add);
        Set<String> written = new HashSet<>();
        cells.stream()
                .filter(cell -> cell.to() != null)
                .forEach(cell -> written.add(cell.column().name()));
        cleared.forEach(column -> written.add(column.name()));
        return new RowLayout(
                table.name(),
                cells,
                accepted.key().size(),
                in.desired().source().key(),
                cleared,
                in.settings().deletesSoftly() ? deletedAt.orElse(null) : null,
                Optional.ofNullable(accepted.syncedAt())
                        .flatMap(table::column)
                        .map(ObservedColumn::column)
                        .orElse(null),
                accepted.filter() != null,
                excluded(accepted, table),
                table.columns().stream()
                        .filter(column -> !written.contains(column.name()))
                        .map(ObservedColumn::column)
                        .toList(),
                table.columnSlots());
    }

    /** The cells of the key's columns. */
    public List<CellMapping> key() {
        return cells.subList(0, keySize);
    }

    private static Optional<ObservedColumn> locate(ObservedTable table, SinkColumn place) {
        return table.column(place.name())
                .filter(column -> place.id().isEmpty() || place.id().equals(column.id()));
    }

    private static List<String> excluded(AcceptedSchema accepted, ObservedTable table) {
        return accepted.mappings().stream()
                .filter(mapping -> mapping.status() == ColumnMapping.Status.EXCLUDED)
                .flatMap(mapping -> mapping.columns().stream())
                .flatMap(place -> locate(table, place).stream())
                .map(ObservedColumn::name)
                .toList();
    }

    private static CellMapping.Digits digits(PlanInput in, ColumnMapping mapping, DataType type) {
        DataType from = mapping.seen().type();
        if (!(from.values() instanceof Values.Decimal)) {
            return CellMapping.Digits.EXACT;
        }
        boolean inKey = in.accepted().key().contains(mapping.id());
        if (type.values() instanceof Values.Floating) {
            boolean wide = !inKey
                    && type.sameAs(mapping.wanted().type())
                    && Decimals.isWide(from, in.settings().dialect().map(from));
            boolean allowed = in.settings().destination().wideDecimals() == DestinationSettings.WideDecimals.DOUBLE;
            return allowed && (wide || requireNonNull(mapping.place()).legacy())
                    ? CellMapping.Digits.NEAREST
                    : CellMapping.Digits.EXACT;
        }
        return inKey && type.values() instanceof Values.Characters
                ? CellMapping.Digits.CANONICAL
                : CellMapping.Digits.EXACT;
    }

    private static int group(DesiredTable desired, ColumnMapping mapping) {
        for (int i = 0; i < desired.groups().size(); i++) {
            if (desired.groups().get(i).contains(mapping.sourceId())) {
                return i + 1;
            }
        }
        return 0;
    }

    static boolean holdsRow(PlanInput in, ColumnMapping mapping, boolean inKey, @Nullable ObservedColumn column) {
        return inKey
                || in.desired().key().isEmpty()
                || (mapping.sourceId() != 0
                        && mapping.sourceId() == in.desired().cursor())
                || in.settings().stream().quarantine() == StreamSettings.Quarantine.ROW
                || (column != null
                        && (in.settings().objects().computesFrom(in, column)
                                || hasNoStandIn(
                                        written(in, column),
                                        standIn(in, mapping, column).kind())));
    }

    /** A domain's default would fill in a cell that a new row leaves out. */
    private static boolean hasNoStandIn(Column column, StandIn.Kind kind) {
        return kind != StandIn.Kind.VALUE
                && (!column.nullable()
                        || column.type().mayRefuseNull()
                        || (kind == StandIn.Kind.LAST && column.type().hasDefault()));
    }

    /** A NOT NULL that was carried gives way to a NULL, whether the source sent it or it stands in for a held value. */
    static Column written(PlanInput in, ObservedColumn column) {
        boolean yields = in.observed() != null
                && in.settings()
                        .objects()
                        .carries(ObjectName.Kind.NOT_NULL, in.observed().name(), column.name());
        return yields && !column.type().refusesNull() ? Column.optional(column.name(), column.type()) : column.column();
    }

    /** A stream's own value stands in where the column can take it, and NULL elsewhere. A column's own must fit. */
    private static StandIn standIn(PlanInput in, ColumnMapping mapping, ObservedColumn column) {
        ColumnSettings settings = in.desired().settings().get(mapping.sourceId());
        StandIn own = settings == null ? null : settings.standIn();
        StandIn standIn = own == null ? in.settings().stream().standIn() : own;
        if (standIn.kind() != StandIn.Kind.VALUE) {
            return standIn;
        }
        String value = spell(
                requireNonNull(standIn.value()), column.type(), in.settings().dialect());
        if (value != null) {
            return new StandIn(StandIn.Kind.VALUE, value);
        }
        if (own == null) {
            return StandIn.NULL;
        }
        if (in.settings().dialect().fit(TEXT, column.type()) == ValueFit.NEVER) {
            // Only the destination can tell what such a type takes.
            return own;
        }
        throw new Failure(unfit(mapping.seen().name(), column.type()));
    }

    /** A stand-in's text as the type stores it, or null when it is not known to be a value of the type. */
    public static @Nullable String spell(String value, DataType type, Dialect dialect) {
        boolean truth = type.values() instanceof Values.Bool && (value.equals("true") || value.equals("false"));
        return dialect.fit(TEXT, type).fit(truth ? value.substring(0, 1) : value);
    }

    public static Problem unfit(String column, DataType type) {
        return new Problem(
                Reason.INVALID_STREAM,
                "the heldValue of " + column + " is not exactly a value of " + type,
                "Write it as the destination prints one");
    }
}
