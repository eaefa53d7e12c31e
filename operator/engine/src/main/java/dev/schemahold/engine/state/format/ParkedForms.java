package dev.schemahold.engine.state.format;

import static dev.schemahold.engine.state.format.PlanForms.MISFIT;
import static dev.schemahold.engine.state.format.SchemaForms.DATA_TYPE;
import static dev.schemahold.spi.format.StoredForm.LONG;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.Digests;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.engine.state.ParkedTally;
import dev.schemahold.engine.state.ParkedType;
import dev.schemahold.engine.state.SinkOnlyValues;
import dev.schemahold.spi.format.StoredForm;
import dev.schemahold.spi.state.HeldValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parked rows, as one {@link HeldValue} for each cell and one for their sink-only values. */
public final class ParkedForms {

    /** What the sink-only values are stored under. No column mapping has this id. */
    private static final int SINK_ONLY_COLUMN = -1;

    /** The type of that value, by which a tally shows that some row has one. */
    public static final DataType SINK_ONLY_TYPE = new DataType("", "json", new Values.Named("json"));

    /** Begins the name of a type of the sink's, so that it differs from any of the source's. */
    private static final String OF_SINK = "kept as ";

    /** About what a value takes in the store besides its text. */
    private static final long OVERHEAD_BYTES = 160;

    private static final Map<String, ParkedCell.Role> ROLES =
            Stream.of(ParkedCell.Role.values()).collect(toMap(ParkedForms::name, role -> role));

    private static final StoredForm<SinkOnlyValues.Value> VALUE = object(json -> new SinkOnlyValues.Value(
            json.required("id", TEXT, SinkOnlyValues.Value::id),
            json.required("name", TEXT, SinkOnlyValues.Value::name),
            type(json.required("type", TEXT, value -> name(value.type()))),
            json.nullable("text", TEXT, SinkOnlyValues.Value::text)));

    private static final StoredForm<SinkOnlyValues.SoftDelete> SOFT_DELETE =
            object(json -> new SinkOnlyValues.SoftDelete(
                    json.required("column", TEXT, SinkOnlyValues.SoftDelete::column),
                    json.required("time", TEXT, SinkOnlyValues.SoftDelete::time)));

    public static final StoredForm<SinkOnlyValues> SINK_ONLY = object(json -> new SinkOnlyValues(
            json.required("values", VALUE.list(), SinkOnlyValues::values),
            json.nullable("mark", SOFT_DELETE, SinkOnlyValues::deleted)));

    static final StoredForm<ParkedTally> TALLY = object(json -> new ParkedTally(
            json.required("held", LONG.byNumber(), ParkedTally::held),
            json.required("entries", LONG, ParkedTally::entries),
            json.required("bytes", LONG, ParkedTally::bytes),
            json.required("largest", LONG, ParkedTally::largest),
            byName(json.required("types", DATA_TYPE.list(), tally -> listed(tally.types()))),
            json.optional("misfits", MISFIT.byNumber(), ParkedTally::misfits, Map.of())));

    private ParkedForms() {}

    public static List<HeldValue> write(ParkedRow row) {
        List<HeldValue> values = new ArrayList<>(row.cells().size() + 1);
        if (row.sinkOnly() != null) {
            values.add(write(
                    row,
                    SINK_ONLY_COLUMN,
                    ParkedCell.companion(ParkedType.ofSink(SINK_ONLY_TYPE), SINK_ONLY.write(row.sinkOnly()))));
        }
        row.cells().forEach((column, cell) -> values.add(write(row, column, cell)));
        return values;
    }

    /** A discarded value counts against no limit. */
    private static HeldValue write(ParkedRow row, int column, ParkedCell cell) {
        long size = !cell.hasValue()
                ? 0
                : OVERHEAD_BYTES + (cell.value() == null ? 0 : cell.value().getBytes(UTF_8).length);
        return new HeldValue(
                row.id(),
                column,
                name(cell.role()),
                row.copies(),
                size,
                !cell.hasValue(),
                row.whole(),
                row.key(),
                name(cell.type()),
                cell.digest(),
                cell.value());
    }

    /** The rows that the values belong to, by id and in their order. */
    public static Map<String, ParkedRow> read(List<HeldValue> values) {
        Map<String, ParkedRow> rows = new LinkedHashMap<>();
        for (HeldValue value : values) {
            ParkedRow row = rows.computeIfAbsent(
                    value.row(),
                    id -> new ParkedRow(id, value.key(), new TreeMap<>(), null, value.wholeRow(), value.copies()));
            if (value.column() == SINK_ONLY_COLUMN) {
                rows.put(
                        row.id(),
                        new ParkedRow(
                                row.id(),
                                row.key(),
                                row.cells(),
                                SINK_ONLY.read(requireNonNull(value.value())),
                                row.whole(),
                                row.copies()));
            } else {
                row.cells()
                        .put(
                                value.column(),
                                new ParkedCell(role(value.role()), type(value.type()), value.value(), value.digest()));
            }
        }
        return rows;
    }

    /** The id of a row with no key: a digest of its values by column, without the NULLs. */
    public static String keylessId(Map<Integer, String> values, @Nullable SinkOnlyValues sinkOnly) {
        Map<Integer, String> all = new TreeMap<>(values);
        if (sinkOnly != null) {
            all.put(SINK_ONLY_COLUMN, SINK_ONLY.write(sinkOnly));
        }
        return Digests.of(
                32,
                all.entrySet().stream()
                        .flatMap(value -> Stream.of(value.getKey().toString(), value.getValue()))
                        .toList());
    }

    public static ParkedCell.Role role(String stored) {
        return requireNonNull(ROLES.get(stored));
    }

    private static String name(ParkedCell.Role role) {
        return switch (role) {
            case CAUSE -> "cause";
            case COMPANION -> "companion";
            case WAIVED -> "waived";
            case DISCARDED -> "discarded";
        };
    }

    private static String name(ParkedType type) {
        return type.ofSink() ? OF_SINK + type.name() : type.name();
    }

    private static ParkedType type(String stored) {
        boolean ofSink = stored.startsWith(OF_SINK);
        return new ParkedType(ofSink ? stored.substring(OF_SINK.length()) : stored, ofSink);
    }

    private static List<DataType> listed(Map<ParkedType, DataType> types) {
        return types.entrySet().stream()
                .map(type -> type.getKey().ofSink() ? spelled(type.getValue(), name(type.getKey())) : type.getValue())
                .toList();
    }

    private static Map<ParkedType, DataType> byName(List<DataType> stored) {
        Map<ParkedType, DataType> types = new LinkedHashMap<>();
        for (DataType type : stored) {
            ParkedType name = type(type.toString());
            types.put(name, name.ofSink() ? spelled(type, name.name()) : type);
        }
        return types;
    }

    private static DataType spelled(DataType type, String sql) {
        return new DataType(type.dialect(), sql, type.values(), type.limit(), type.userType());
    }
}
