package dev.schemahold.core.desired;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Identifiers;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Decimals;
import dev.schemahold.core.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the columns that a stream's settings name, and checks that what they ask can be had. */
final class Resolution {
    private static final DataType MASKED = DataType.of(Values.Characters.UNBOUNDED);

    private static final DataType DOUBLE = DataType.of(new Values.Floating(Double.SIZE, true));

    private final SourceTable source;
    private final NameHistory nameHistory;
    private final StreamSettings stream;
    private final List<String> warnings = new ArrayList<>();

    Resolution(SourceTable source, NameHistory nameHistory, StreamSettings stream) {
        this.source = source;
        this.nameHistory = nameHistory;
        this.stream = stream;
    }

    DesiredTable resolve(DestinationSettings destination, Dialect dialect) {
        stream.key().forEach(name -> require(name, "key"));
        List<Integer> key = DesiredTable.keyOf(source, nameHistory, stream);
        if (key.size() > dialect.maxKeyColumns()) {
            throw invalid(
                    "its key has " + key.size() + " columns, and the destination takes " + dialect.maxKeyColumns()
                            + " at most",
                    "Name fewer that are unique in the stream's key, or remove the stream");
        }
        int cursor = cursor();
        boolean renamesFirst = stream.schemaPolicy() == SchemaPolicy.VERSION
                && destination.versioning() == DestinationSettings.Versioning.TYPE_RENAME_FIRST;
        Map<Integer, ColumnSettings> settings = settings();
        List<ColumnPolicy> columnPolicies = ColumnPolicy.of(stream, source, nameHistory);
        List<DataType> keyTypes = dialect.mapKey(
                key.stream().map(id -> source.column(id).orElseThrow().type()).toList());
        Variants variants = new Variants(source);
        DeclaredType declared = new DeclaredType(
                stream,
                dialect,
                source.name().schema().isEmpty()
                        ? requireNonNullElse(destination.schema(), "")
                        : source.name().schema());
        List<DesiredColumn> columns = new ArrayList<>();
        for (int i = 0; i < columnPolicies.size(); i++) {
            SourceColumn column = source.columns().get(i);
            ColumnPolicy columnPolicy = columnPolicies.get(i);
            boolean inKey = key.contains(column.id());
            String suspicion = ColumnPolicy.suspectOf(stream, column, nameHistory);
            if (suspicion != null && (inKey || column.id() == cursor)) {
                throw new Failure(ColumnPolicy.explain(
                        "its " + (inKey ? "key " : "cursor ") + column.name() + " is not read: ", suspicion));
            }
            if (columnPolicy.hides() && (inKey || column.id() == cursor)) {
                throw invalid(
                        column.name() + " is the " + (inKey ? "key" : "cursor") + ", so it must be delivered as it is",
                        "Include it and give it no mask, or name another");
            }
            ColumnSettings own = settings.getOrDefault(column.id(), ColumnSettings.named(column.name()));
            if (own.unmasked() && own.mask() != null) {
                throw invalid(column.name() + " has both a mask and unmasked: true", "Remove one of them");
            }
            DataType type = columnPolicy.mask() == null ? column.type() : dialect.map(MASKED);
            DataType mapped = inKey ? keyTypes.get(key.indexOf(column.id())) : dialect.map(type);
            if (!inKey
                    && !columnPolicy.excluded()
                    && own.type() == null
                    && destination.wideDecimals() == DestinationSettings.WideDecimals.DOUBLE
                    && Decimals.isWide(type, mapped)) {
                mapped = dialect.map(DOUBLE);
                warnings.add(
                        column.name() + " is rounded to " + mapped
                                + ", because wideDecimals is double. The digits that do not fit are lost in the destination. Remove that setting to have new columns exact");
            }
            String as = settings.getOrDefault(variants.originOf(column), own).as();
            Column wanted = new Column(
                    (as == null ? column.name() : as) + variants.suffix(column, renamesFirst, dialect),
                    TypeLocation.inSchema(
                            own.type() == null ? carried(type, mapped, dialect) : declared.read(own.type()),
                            dialect.hasUserTypes(mapped.dialect()) ? destination.schema() : null),
                    !inKey && !Boolean.FALSE.equals(own.nullable()),
                    own.defaultValue());
            Defaults.requireConstant(wanted);
            columns.add(new DesiredColumn(column.id(), column.name(), type, wanted, columnPolicy.label(), suspicion));
        }
        if (columns.stream().allMatch(DesiredColumn::excluded)) {
            throw new Failure(columns.stream()
                    .filter(column -> column.suspectOf() != null)
                    .map(column -> ColumnPolicy.explain(
                            "it has no column to deliver. " + column.name() + " is not read: ",
                            requireNonNull(column.suspectOf())))
                    .findFirst()
                    .orElse(new Problem(
                            Reason.INVALID_STREAM,
                            "it has no column to deliver",
                            "Include one, or remove the stream")));
        }
        if (stream.source().pollsWholeTable() && destination.truncates() != DestinationSettings.Truncates.APPLY) {
            warnings.add(
                    "a full stream cannot tell a truncate from deletes, so truncates does not apply to it. Rows that the source truncates are deleted here too. Use deletes: soft to keep the rows");
        }
        TableName table = new TableName(
                destination.schema() == null ? source.name().schema() : destination.schema(),
                stream.table() == null ? source.name().name() : stream.table().nameOf(source.name()));
        return new DesiredTable(
                source,
                Identifiers.fit(table, dialect),
                columns,
                key,
                cursor,
                stream.where() == null ? null : BoundFilter.of(stream.where(), source, nameHistory),
                groups(),
                settings,
                destination.iceberg() == null ? null : partitions(),
                variants.ids(),
                warnings,
                stream.name().exact() == null ? nameHistory.resembles() : null);
    }

    /** The source's own type, where that is a user's which the destination may be able to have. A plan settles whether it can. */
    private static DataType carried(DataType type, DataType mapped, Dialect dialect) {
        return type.hasUserTypes() && dialect.hasUserTypes(type.dialect()) && mapped.sameAs(dialect.map(type))
                ? type
                : mapped;
    }

    private int cursor() {
        if (!stream.source().hasCursor()) {
            return 0;
        }
        if (stream.cursor() == null) {
            throw invalid("an incremental stream needs a cursor", "Name a column that grows with every change");
        }
        SourceColumn column = require(stream.cursor(), "cursor");
        if (!stream.lookback().isZero() && !(column.type().values() instanceof Values.Temporal)) {
            throw invalid(
                    "lookback needs a date or time cursor, and " + column.name() + " is " + column.type(),
                    "Remove lookback");
        }
        return column.id();
    }

    private Map<Integer, ColumnSettings> settings() {
        Map<Integer, ColumnSettings> settings = new HashMap<>();
        for (ColumnSettings own : stream.columns()) {
            find(own.name(), "columns").ifPresent(column -> {
                if (column.name().equals(own.name()) || !settings.containsKey(column.id())) {
                    settings.put(column.id(), own);
                }
            });
        }
        return settings;
    }

    private @Nullable List<Partition> partitions() {
        List<Partition> declared = stream.partitionBy();
        return declared == null
                ? null
                : declared.stream()
                        .flatMap(part -> nameHistory
                                .find(part.column(), source)
                                .map(column -> part.of(column.name()))
                                // A pattern's tables need not all have the column.
                                .or(() -> Optional.of(part)
                                        .filter(missing -> stream.name().exact() != null))
                                .stream())
                        .toList();
    }

    private List<Set<Integer>> groups() {
        return stream.groups().stream()
                .map(group -> group.stream()
                        .flatMap(name -> find(name, "groups").stream())
                        .flatMap(found -> source.columns().stream()
                                .filter(column -> column.name().equals(found.name())))
                        .map(SourceColumn::id)
                        .collect(Collectors.toSet()))
                .toList();
    }

    private Optional<SourceColumn> find(String name, String field) {
        Optional<SourceColumn> column = nameHistory.find(name, source);
        if (column.isEmpty() && stream.name().exact() != null) {
            warnings.add(
                    field + " names " + name
                            + ", which the table does not have. That entry does nothing, so if it is misspelled it misses the column that it was meant for. Correct the name, or remove it if the column is gone for good");
        }
        return column;
    }

    private SourceColumn require(String name, String field) {
        return nameHistory
                .find(name, source)
                .orElseThrow(() -> invalid(
                        field + " names " + name + ", which the table does not have",
                        "Correct the name. Its columns are "
                                + source.columns().stream()
                                        .map(SourceColumn::name)
                                        .collect(Collectors.joining(", "))));
    }

    private static Failure invalid(String happened, String next) {
        return new Failure(Reason.INVALID_STREAM, happened, next);
    }
}
