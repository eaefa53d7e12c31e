package dev.schemahold.core.schema;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link SchemaObject} is. Two that a server describes are equal exactly when they are the same to that server. */
public sealed interface Definition {

    /** Whether rows can violate it. */
    default boolean restrictsRows() {
        return false;
    }

    /** Whether it has SQL, or anything else that only its own kind of database understands. */
    default boolean isNative() {
        return false;
    }

    /** The columns of its own table that it lists outside its SQL. */
    default List<String> columns() {
        return List.of();
    }

    /** The same, with those columns renamed and its SQL rewritten. */
    default Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> sql) {
        return this;
    }

    /** The same without what the wanted one leaves open. */
    default Definition limitedTo(Definition wanted) {
        return this;
    }

    /** All of it, for people and for digests. It differs whenever the definition does. */
    String describe();

    /** When a constraint is checked. */
    enum Timing {
        NOT_DEFERRABLE,
        IMMEDIATE,
        DEFERRED;

        /** With a space in front, unless it is empty. */
        public String sql() {
            return this == NOT_DEFERRABLE ? "" : this == IMMEDIATE ? " DEFERRABLE" : " DEFERRABLE INITIALLY DEFERRED";
        }
    }

    record NotNull() implements Definition {
        @Override
        public boolean restrictsRows() {
            return true;
        }

        @Override
        public String describe() {
            return "NOT NULL";
        }
    }

    /**
     * A column's default. It has one or both of its members.
     *
     * @param literal in a value's text form, where it is a constant
     */
    record Default(@Nullable String sql, @Nullable String literal) implements Definition {
        @Override
        public boolean isNative() {
            return sql != null;
        }

        @Override
        public Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> text) {
            return sql == null ? this : new Default(text.apply(sql), literal);
        }

        @Override
        public String describe() {
            return sql == null ? "'" + literal + "'" : sql;
        }
    }

    /** A column that the server computes. */
    record Generated(String sql, boolean virtual) implements Definition {
        @Override
        public boolean isNative() {
            return true;
        }

        @Override
        public Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> text) {
            return new Generated(text.apply(sql), virtual);
        }

        @Override
        public String describe() {
            return sql + (virtual ? " VIRTUAL" : " STORED");
        }
    }

    /** A sequence's options. Null is the server's default. */
    record Sequence(
            @Nullable String type,
            @Nullable Long start,
            @Nullable Long increment,
            @Nullable Long min,
            @Nullable Long max,
            @Nullable Long cache,
            boolean cycle)
            implements Definition {

        public static final Sequence USUAL = new Sequence(null, null, null, null, null, null, false);

        @Override
        public String describe() {
            return (part(" AS ", type)
                            + part(" START ", start)
                            + part(" INCREMENT ", increment)
                            + part(" MINVALUE ", min)
                            + part(" MAXVALUE ", max)
                            + part(" CACHE ", cache)
                            + (cycle ? " CYCLE" : ""))
                    .strip();
        }
    }

    record SequenceOwner(TableName table, String column) implements Definition {
        @Override
        public String describe() {
            return table + "." + column;
        }
    }

    /**
     * A column that numbers its rows.
     *
     * @param always whether it refuses other values
     * @param sequence its sequence's name; null for any
     */
    record Identity(boolean always, @Nullable String sequence, Sequence options) implements Definition {

        public static final Identity USUAL = new Identity(false, null, Sequence.USUAL);

        @Override
        public boolean restrictsRows() {
            return true;
        }

        @Override
        public Definition limitedTo(Definition wanted) {
            return wanted instanceof Identity other && other.sequence == null
                    ? new Identity(always, null, options)
                    : this;
        }

        @Override
        public String describe() {
            return ((always ? "ALWAYS" : "BY DEFAULT") + part(" FROM ", sequence) + " " + options.describe()).strip();
        }
    }

    /** The name of a table's primary key. */
    record KeyName(String name) implements Definition {
        @Override
        public String describe() {
            return name;
        }
    }

    /**
     * An index, or under {@link ObjectName.Kind#CONSTRAINT} a unique constraint.
     *
     * @param method null for the server's usual one
     * @param storage its storage parameters, by name
     */
    record Index(
            List<Part> parts,
            boolean unique,
            @Nullable String method,
            List<String> include,
            @Nullable String whereSql,
            boolean nullsNotDistinct,
            Timing timing,
            Map<String, String> storage)
            implements Definition {

        /**
         * A column or an expression.
         *
         * @param nullsFirst null for where the order puts them
         * @param length how many leading characters count; null for all
         */
        public record Part(
                @Nullable String column,
                @Nullable String sql,
                boolean descending,
                @Nullable Boolean nullsFirst,
                @Nullable TableName collation,
                @Nullable TableName operatorClass,
                @Nullable Integer length) {

            public static Part of(String column) {
                return new Part(column, null, false, null, null, null, null);
            }

            public boolean isPlain() {
                return column != null && equals(of(column));
            }

            private boolean isNative() {
                return sql != null
                        || nullsFirst != null
                        || collation != null
                        || operatorClass != null
                        || length != null;
            }

            private String describe() {
                return (column == null ? "(" + sql + ")" : column)
                        + (length == null ? "" : "(" + length + ")")
                        + part(" COLLATE ", collation)
                        + part(" ", operatorClass)
                        + (descending ? " DESC" : "")
                        + (nullsFirst == null ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
            }
        }

        /** An ordinary one. */
        public static Index of(List<Part> parts, boolean unique) {
            return new Index(parts, unique, null, List.of(), null, false, Timing.NOT_DEFERRABLE, Map.of());
        }

        @Override
        public boolean restrictsRows() {
            return unique;
        }

        @Override
        public boolean isNative() {
            return !equals(of(parts, unique)) || parts.stream().anyMatch(Part::isNative);
        }

        @Override
        public List<String> columns() {
            return Stream.concat(parts.stream().flatMap(part -> Stream.ofNullable(part.column)), include.stream())
                    .toList();
        }

        @Override
        public Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> sql) {
            return new Index(
                    parts.stream()
                            .map(part -> new Part(
                                    part.column == null ? null : column.apply(part.column),
                                    part.sql == null ? null : sql.apply(part.sql),
                                    part.descending,
                                    part.nullsFirst,
                                    part.collation,
                                    part.operatorClass,
                                    part.length))
                            .toList(),
                    unique,
                    method,
                    include.stream().map(column).toList(),
                    whereSql == null ? null : sql.apply(whereSql),
                    nullsNotDistinct,
                    timing,
                    storage);
        }

        @Override
        public String describe() {
            return (unique ? "UNIQUE " : "")
                    + (method == null ? "" : method + " ")
                    + listed(parts.stream().map(Part::describe).toList())
                    + (include.isEmpty() ? "" : " INCLUDE " + listed(include))
                    + (nullsNotDistinct ? " NULLS NOT DISTINCT" : "")
                    + (storage.isEmpty() ? "" : " WITH " + new TreeMap<>(storage))
                    + part(" WHERE ", whereSql)
                    + timing.sql();
        }
    }

    /**
     * A check constraint.
     *
     * @param validated whether the rows that were there before it are known to pass
     */
    record Check(String sql, boolean validated) implements Definition {
        @Override
        public boolean restrictsRows() {
            return true;
        }

        @Override
        public boolean isNative() {
            return true;
        }

        @Override
        public Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> text) {
            return new Check(text.apply(sql), validated);
        }

        @Override
        public String describe() {
            return "CHECK (" + sql + ")" + (validated ? "" : " NOT VALID");
        }
    }

    record ForeignKey(
            List<String> columns,
            TableName parent,
            List<String> parentColumns,
            Action onUpdate,
            Action onDelete,
            boolean matchFull,
            Timing timing,
            boolean validated)
            implements Definition {

        /** What becomes of a row when its parent changes. */
        public enum Action {
            NO_ACTION,
            RESTRICT,
            CASCADE,
            SET_NULL,
            SET_DEFAULT;

            public String sql() {
                return name().replace('_', ' ');
            }
        }

        public ForeignKey referencing(TableName table, List<String> key) {
            return new ForeignKey(columns, table, key, onUpdate, onDelete, matchFull, timing, validated);
        }

        public ForeignKey validated(boolean now) {
            return new ForeignKey(columns, parent, parentColumns, onUpdate, onDelete, matchFull, timing, now);
        }

        /** What follows the parent's columns in standard SQL, with a space in front unless it is empty. */
        public String options() {
            return (matchFull ? " MATCH FULL" : "")
                    + (onUpdate == Action.NO_ACTION ? "" : " ON UPDATE " + onUpdate.sql())
                    + (onDelete == Action.NO_ACTION ? "" : " ON DELETE " + onDelete.sql())
                    + timing.sql();
        }

        @Override
        public boolean restrictsRows() {
            return true;
        }

        @Override
        public Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> sql) {
            return new ForeignKey(
                    columns.stream().map(column).toList(),
                    parent,
                    parentColumns,
                    onUpdate,
                    onDelete,
                    matchFull,
                    timing,
                    validated);
        }

        @Override
        public String describe() {
            return listed(columns) + " REFERENCES " + parent + " " + listed(parentColumns) + options()
                    + (validated ? "" : " NOT VALID");
        }
    }

    /** An index or constraint that no other definition can express, in its server's own words. A Pipeline cannot declare one. */
    record Verbatim(String sql, boolean restrictsRows) implements Definition {
        @Override
        public boolean isNative() {
            return true;
        }

        @Override
        public Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> text) {
            return new Verbatim(text.apply(sql), restrictsRows);
        }

        @Override
        public String describe() {
            return sql;
        }
    }

    /**
     * A view.
     *
     * @param options such as {@code security_barrier}, by name
     * @param results each of its columns with its type; empty until a server has described it
     */
    record View(String sql, boolean materialized, Map<String, String> options, List<String> results)
            implements Definition {
        @Override
        public boolean isNative() {
            return true;
        }

        @Override
        public Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> text) {
            return new View(
                    text.apply(sql),
                    materialized,
                    options,
                    results.stream().map(text).toList());
        }

        @Override
        public String describe() {
            return (materialized ? "MATERIALIZED " : "")
                    + (options.isEmpty() ? "" : "WITH " + new TreeMap<>(options) + " ")
                    + sql;
        }
    }

    /**
     * A comment.
     *
     * @param on what its name's table is
     */
    record Comment(String text, Relation on) implements Definition {

        public enum Relation {
            TABLE,
            VIEW,
            MATERIALIZED_VIEW,
            SEQUENCE
        }

        @Override
        public String describe() {
            return text;
        }
    }

    /** A row of a look-up table: the values of some of its columns, in their text form, where an empty one is NULL. */
    record Row(Map<String, Optional<String>> values) implements Definition {
        @Override
        public List<String> columns() {
            return List.copyOf(values.keySet());
        }

        @Override
        public Definition rewritten(UnaryOperator<String> column, UnaryOperator<String> sql) {
            Map<String, Optional<String>> renamed = new LinkedHashMap<>();
            values.forEach((name, value) -> renamed.put(column.apply(name), value));
            return new Row(renamed);
        }

        @Override
        public Definition limitedTo(Definition wanted) {
            Map<String, Optional<String>> some = new LinkedHashMap<>(values);
            some.keySet().retainAll(wanted.columns());
            return new Row(some);
        }

        @Override
        public String describe() {
            return new TreeMap<>(values)
                    .entrySet().stream()
                            .map(cell -> cell.getKey() + " = "
                                    + cell.getValue()
                                            .map(value -> "'" + value + "'")
                                            .orElse("NULL"))
                            .collect(joining(", "));
        }
    }

    private static String part(String lead, @Nullable Object value) {
        return value == null ? "" : lead + value;
    }

    private static String listed(List<String> items) {
        return "(" + String.join(", ", items) + ")";
    }
}
