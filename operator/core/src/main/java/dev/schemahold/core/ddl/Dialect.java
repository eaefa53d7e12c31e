package dev.schemahold.core.ddl;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Irregular;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a destination's SQL and types are like. Pure, but for {@link #takesKey} and {@link #rowFit}: it never asks a server. */
public interface Dialect {
    /** The type that holds every value of the source's type, or as many as any type here can. */
    DataType map(DataType source);

    /**
     * Reads a type as a person wrote it, in any of its spellings. The result equals what inspecting such a column
     * would give. Anything that is not just a type is a {@link Failure}.
     */
    DataType parse(String sql);

    /** The same for a table that is sent no rows, whose types need not keep a source's values apart. */
    default DataType parseForSchemaOnly(String sql) {
        return parse(sql);
    }

    /** Whether a {@link UserType} of this dialect can be made here, by the steps of {@link Step.OfType}. */
    default boolean hasUserTypes(String dialect) {
        return false;
    }

    /** The type of a column that is declared as one of a Pipeline's enums or domains. A {@link Failure} where there is none. */
    default DataType declared(UserType type) {
        throw new Failure(
                Reason.INVALID_STREAM,
                "this destination has no type like " + type.name(),
                "Give the column one of its built-in types");
    }

    /** How values of a source's type go into a column of one of this dialect's types. */
    ValueFit fit(DataType from, DataType to);

    /** How a truth value is spelled in the type that {@link #map} gives for one. */
    default String truth(boolean value) {
        DataType truth = DataType.of(new Values.Bool());
        return requireNonNull(fit(truth, map(truth)).fit(value ? "t" : "f"));
    }

    /** The same for the columns of a key, which an index may have less room for. */
    default List<DataType> mapKey(List<DataType> sources) {
        return sources.stream().map(this::map).toList();
    }

    /**
     * Whether the table's index takes a key of these values, each of which fits its column. Where that depends on how well
     * they compress, a destination's own dialect asks its server.
     */
    default boolean takesKey(List<DataType> types, List<String> values) {
        return true;
    }

    /**
     * Whether a table of these types can store a row whose values each fit their column. Null where it can store any such row. Like
     * {@link #takesKey}, it may ask the server.
     *
     * @param columnSlots how many columns the table has in all; the others are taken to be NULL
     */
    default @Nullable Predicate<Row> rowFit(List<DataType> types, int columnSlots) {
        return null;
    }

    /** Whether cells of these types can be sent together, whatever their row has already. Null where any can. */
    default @Nullable Predicate<Row> loadFit(List<DataType> types) {
        return null;
    }

    /** Whether a table can be partitioned so by a column of this type. */
    default boolean takesPartition(Partition partition, DataType type) {
        return false;
    }

    /** How many rows a backfill commits at once, given the usual number. A sink whose commits make files wants more. */
    default int roundRows(int usual) {
        return usual;
    }

    /** The most columns in a table's key. */
    int maxKeyColumns();

    /** A type that holds every value of the source's type, though perhaps only as text or bytes. */
    DataType exact(DataType source);

    /** The same, with room for the {@link Irregular} values that the source may send too, and for times in finer steps than it has. */
    default DataType takingAll(DataType source) {
        DataType exact = exact(source);
        return Irregular.isAllowedIn(source) || isCoarser(exact.values(), source.values())
                ? map(Irregular.TEXT)
                : exact;
    }

    /** Whether both count time, and the first in fewer digits. */
    private static boolean isCoarser(Values own, Values source) {
        return (own instanceof Values.Temporal time
                        && source instanceof Values.Temporal finer
                        && time.precision() < finer.precision())
                || (own instanceof Values.Interval span
                        && source instanceof Values.Interval finerSpan
                        && span.precision() < finerSpan.precision());
    }

    /** Whether text with no limit is so much worse to have that text of unknown length is best given one. */
    default boolean prefersBoundedText() {
        return false;
    }

    /** Whether a text's limit counts something smaller than characters. A limit that grows with the values is then given in bytes. */
    default boolean splitsCharacters() {
        return false;
    }

    /** The name that a source's table or column has here, where readers could not use its own as it is. It may still be too long. */
    default String spell(String name) {
        return name;
    }

    /** The same for a schema. */
    default String spellSchema(String name) {
        return spell(name);
    }

    /** What follows the name of a column for fractions, under {@code versioning: type}. */
    default String fractionSuffix() {
        return "__do";
    }

    /** Whether keys that differ only in trailing spaces are equal. A key that ends in a space is then held. */
    default boolean ignoresTrailingSpaces() {
        return false;
    }

    /** How long changes wait for their batch while so many tables have some. It is longer than was asked only to keep to a quota. */
    default Duration commitInterval(Duration asked, long busyTables) {
        return asked;
    }

    /** Whether a table or column can have this name. */
    boolean takesName(String name);

    /** The same for a table or a schema, which may have less room. */
    default boolean takesTableName(String name) {
        return takesName(name);
    }

    /** Whether DDL commits and rolls back with the rows. Where it does not, a migration changes its table in one statement. */
    boolean undoesDdl();

    /** The form in which two column names that cannot stand in one table are equal. */
    String foldName(String name);

    /** Whether the destination keeps this column name for itself. */
    boolean isReserved(String name);

    /** The most columns in a table, counted as {@link ObservedTable#columnSlots()} counts them. */
    int maxColumns();

    /**
     * Whether one more column could make some row too large to store.
     *
     * @param present the types of the other columns that the table has, and {@code added} of those that it is about to get
     */
    default boolean isRowFull(List<DataType> key, List<DataType> present, List<DataType> added) {
        return false;
    }

    /**
     * The views that must be dropped and made again for these steps to run, each after those that it reads. Where views stop
     * no DDL, those that would stop working.
     */
    List<DependentView> blockingViews(ObservedTable table, List<Step> steps);

    /**
     * The statements for the steps, with the table rewritten at most once, and the blocking views dropped before and
     * made again after. The same steps on the same shape always give the same statements; no steps give none.
     *
     * @param observed the table now, or null when it does not exist
     */
    Migration migration(TableName table, @Nullable ObservedTable observed, List<Step> steps);

    /** Its SQL for indexes, constraints and the like. */
    default ObjectDialect objects() {
        return ObjectDialect.NONE;
    }
}
