package dev.schemahold.connectors.jdbcsource.value;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one column are selected, read and named in a condition. Each operator takes the column's SQL.
 *
 * @param select gives an expression of which the reader gets every digit and byte
 * @param literal takes a value in its text form, and gives a constant that compares with {@code sorted} in its order. For text that
 *     is no such value it throws an {@link IllegalArgumentException} or a {@link DateTimeException}.
 * @param sorted gives what rows are sorted and found by
 * @param exact gives what is equal only for equal values, whatever the collation
 * @param size gives about how many bytes a value takes as text; null where none is large, or the reader stops by itself
 * @param clock how a cursor in it tells the time; null when it does not
 * @param nests whether it may be selected in a subquery, and so in a query for the first rows
 * @param unreadable why its values cannot be read exactly, and what to do; null when they can
 */
public record Codec(
        DataType type,
        UnaryOperator<String> select,
        CellReader reader,
        UnaryOperator<String> literal,
        UnaryOperator<String> sorted,
        UnaryOperator<String> exact,
        @Nullable UnaryOperator<String> size,
        Values.Temporal.@Nullable Form clock,
        boolean nests,
        @Nullable Unreadable unreadable) {

    /**
     * Why a column's values cannot be read exactly.
     *
     * @param why follows the column's name in a message
     * @param remedy a next step that can be followed by ", or"
     */
    public record Unreadable(String why, String remedy) {}

    /** Reads one cell in the text form of {@link Values}. */
    @FunctionalInterface
    public interface CellReader {
        @Nullable
        String read(ResultSet row, int column) throws SQLException;

        /** One that gets a cell from the driver, and converts it unless it is NULL. */
        static <T> CellReader of(Getter<T> getter, Function<T, String> text) {
            return (row, column) -> {
                T value = getter.get(row, column);
                return value == null || row.wasNull() ? null : text.apply(value);
            };
        }

        static CellReader ofText(UnaryOperator<String> text) {
            return CellReader.<String>of(ResultSet::getString, text);
        }

        static CellReader ofBytes(Function<byte[], String> text) {
            return CellReader.<byte[]>of(ResultSet::getBytes, text);
        }
    }

    /** One of a result's getters. */
    @FunctionalInterface
    public interface Getter<T> {
        @Nullable
        T get(ResultSet row, int column) throws SQLException;
    }

    /** For a column that is selected, sorted and compared as it is. */
    public static Codec of(DataType type, CellReader reader, UnaryOperator<String> literal) {
        UnaryOperator<String> same = UnaryOperator.identity();
        Values.Temporal.Form clock = type.values() instanceof Values.Temporal time
                        && time.form() != Values.Temporal.Form.TIME
                        && time.form() != Values.Temporal.Form.TIME_WITH_ZONE
                ? time.form()
                : null;
        return new Codec(type, same, reader, literal, same, same, null, clock, true, null);
    }

    /** For a type that is not known. No destination's type has its name, so its column is text there. */
    public static Codec unknown(String dialect, String sql) {
        return of(
                        new DataType(dialect, sql, new Values.Named(dialect + " " + sql)),
                        ResultSet::getString,
                        value -> "NULL")
                .refused("has the type " + sql + ", which Schemahold cannot read exactly", "Change its type");
    }

    public Codec selecting(UnaryOperator<String> expression) {
        return new Codec(type, expression, reader, literal, sorted, exact, size, clock, nests, unreadable);
    }

    public Codec named(UnaryOperator<String> constant) {
        return new Codec(type, select, reader, constant, sorted, exact, size, clock, nests, unreadable);
    }

    public Codec sortedBy(UnaryOperator<String> expression) {
        return new Codec(type, select, reader, literal, expression, exact, size, clock, nests, unreadable);
    }

    public Codec distinctBy(UnaryOperator<String> expression) {
        return new Codec(type, select, reader, literal, sorted, expression, size, clock, nests, unreadable);
    }

    public Codec sizedBy(UnaryOperator<String> expression) {
        return new Codec(type, select, reader, literal, sorted, exact, expression, clock, nests, unreadable);
    }

    /** For text that spells a time with its offset, and that the server compares as an instant. */
    public Codec tellingInstants() {
        return new Codec(
                type, select, reader, literal, sorted, exact, size, Values.Temporal.Form.INSTANT, nests, unreadable);
    }

    public Codec outermostOnly() {
        return new Codec(type, select, reader, literal, sorted, exact, size, clock, false, unreadable);
    }

    public Codec refused(String why, String remedy) {
        return new Codec(type, select, reader, literal, sorted, exact, size, clock, nests, new Unreadable(why, remedy));
    }
}
