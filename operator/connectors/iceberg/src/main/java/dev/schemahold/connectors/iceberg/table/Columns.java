package dev.schemahold.connectors.iceberg.table;

import dev.schemahold.connectors.iceberg.files.Lookup;
import dev.schemahold.connectors.iceberg.parquet.TextRows;
import dev.schemahold.connectors.iceberg.type.Cells;
import dev.schemahold.connectors.iceberg.type.IcebergTypes;
import dev.schemahold.connectors.iceberg.type.Tuple;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Some columns of a table in a caller's order, checked against its schema. It takes rows between their text and the table's values. */
final class Columns {

    /** Begins the name of the table property that has a column's default as text. Format 2 has no place for one. */
    static final String DEFAULT = "schemahold.default.";

    private final List<Types.NestedField> fields = new ArrayList<>();
    private final Type[] types;
    private final int[] positions;

    /** Fails unless the table has these columns, of these types. */
    Columns(Schema schema, List<Column> columns) {
        Map<String, Integer> byName = new HashMap<>();
        schema.columns().forEach(field -> byName.put(field.name(), byName.size()));
        positions = new int[columns.size()];
        for (Column column : columns) {
            Integer position = byName.get(column.name());
            if (position == null) {
                throw changed("it has no column " + column.name());
            }
            Types.NestedField field = schema.columns().get(position);
            if (!IcebergTypes.of(field.type()).sameAs(column.type())) {
                throw changed(column.name() + " is " + field.type() + ", not " + column.type());
            }
            positions[fields.size()] = position;
            fields.add(field);
        }
        types = fields.stream().map(Types.NestedField::type).toArray(Type[]::new);
    }

    /** The columns of a table that has just those of the target. */
    static Columns of(Target target) {
        List<Types.NestedField> fields = new ArrayList<>();
        target.columns()
                .forEach(column -> fields.add(Types.NestedField.optional(
                        fields.size() + 1, column.name(), IcebergTypes.type(column.type()))));
        return new Columns(new Schema(fields), target.columns());
    }

    static Failure changed(String how) {
        return new Failure(Reason.DESTINATION_CHANGED, "The table is not as it was last seen: " + how, Problem.RETRIED);
    }

    /** A row of the table in which nothing has been set. */
    static Tuple defaults(TableMetadata table) {
        return new Tuple(table.schema().columns().stream()
                .map(field -> Optional.ofNullable(table.properties().get(DEFAULT + field.fieldId()))
                        .map(text -> Cells.parse(field.type(), text))
                        .orElse(field.writeDefault()))
                .toArray());
    }

    List<Types.NestedField> fields() {
        return fields;
    }

    int size() {
        return positions.length;
    }

    boolean isSame(Columns others) {
        return Arrays.equals(positions, others.positions);
    }

    boolean covers(Columns others) {
        return isSame(others) || (size() > others.size() && fields.containsAll(others.fields));
    }

    /** So many values, from a row's cells from one on. */
    Tuple values(Row row, int from, int count) {
        @Nullable Object[] values = new Object[count];
        for (int i = 0; i < count; i++) {
            values[i] = row.isNull(from + i) ? null : Cells.parse(types[i], row, from + i);
        }
        return new Tuple(values);
    }

    /** What a {@link Lookup} knows a row by that begins with these columns. */
    Object id(Row row) {
        return Lookup.id(values(row), size());
    }

    /** About what the values of these columns take in memory, of a row that begins with them. */
    long weight(Row row) {
        return IntStream.range(0, size())
                .mapToLong(cell -> 56L + row.length(cell))
                .sum();
    }

    Tuple values(Row row) {
        return values(row, 0, size());
    }

    /** A copy of a row of the table, with these values in these columns. */
    Tuple over(Tuple whole, StructLike values) {
        Tuple row = whole.copy();
        for (int i = 0; i < positions.length; i++) {
            row.set(positions[i], values.get(i, Object.class));
        }
        return row;
    }

    /** The same from text. */
    Tuple over(Tuple whole, Row text) {
        return over(whole, values(text));
    }

    /** Whether two rows of the table are equal in all but the last of these columns. */
    boolean sameButForLast(Tuple one, Tuple other) {
        return IntStream.range(0, size() - 1)
                .allMatch(i -> Objects.equals(one.get(positions[i]), other.get(positions[i])));
    }

    /** Texts that have these columns, as rows of the table. */
    TextRows rows(List<Row> texts, Tuple defaults) {
        int[] cells = new int[defaults.size()];
        Arrays.fill(cells, -1);
        for (int cell = 0; cell < positions.length; cell++) {
            cells[positions[cell]] = cell;
        }
        return new TextRows(texts, cells, defaults);
    }

    /** The text of these columns, of a row that was read with those others. */
    Function<StructLike, Row> text(List<Types.NestedField> read) {
        int[] cells = fields.stream().mapToInt(read::indexOf).toArray();
        return row -> {
            RowBuilder text = new RowBuilder(cells.length);
            for (int i = 0; i < cells.length; i++) {
                Object value = row.get(cells[i], Object.class);
                text.add(value == null ? null : Cells.format(types[i], value));
            }
            return text.build();
        };
    }

    /** Those of some columns that are not among these. */
    List<Types.NestedField> others(List<Types.NestedField> columns) {
        Set<Types.NestedField> own = Set.copyOf(fields);
        return columns.stream().filter(column -> !own.contains(column)).toList();
    }

    /** Makes rows of the table out of those that were read with these columns and then all the {@link #others}. */
    Function<StructLike, Tuple> whole(Schema schema) {
        List<Types.NestedField> read = Stream.concat(fields.stream(), others(schema.columns()).stream())
                .toList();
        int[] cells = schema.columns().stream().mapToInt(read::indexOf).toArray();
        return row -> {
            @Nullable Object[] values = new Object[cells.length];
            Arrays.setAll(values, i -> row.get(cells[i], Object.class));
            return new Tuple(values);
        };
    }
}
