package dev.schemahold.connectors.warehouse;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that write a target, {@code t}, from the relation of a {@link StagedFile}, {@code s}. */
final class Writes {
    private final Warehouse warehouse;
    private final Target target;
    private final String table;
    private final int width;

    Writes(Warehouse warehouse, Target target) {
        this.warehouse = warehouse;
        this.target = target;
        table = Sql.quote(target.table());
        width = target.columns().size();
    }

    String insert(String rows) {
        return "INSERT INTO " + table + " (" + names() + ") SELECT " + given(0) + " FROM " + rows + " s";
    }

    String merge(String rows) {
        return "MERGE INTO " + table + " t USING " + rows + " s ON " + sameKey(0)
                + (hasOnlyKey()
                        ? ""
                        : " WHEN MATCHED AND (" + differs() + ") THEN UPDATE SET " + assign(target.keySize(), 0))
                + orInsert(0);
    }

    /** Whether no row could change without becoming another. */
    boolean hasOnlyKey() {
        return width == target.keySize();
    }

    String patch(String rows) {
        return "UPDATE " + table + " t SET " + assign(target.keySize(), 0) + " FROM " + rows + " s WHERE " + sameKey(0)
                + " AND (" + differs() + ")";
    }

    /** It is no join, in which a row that came twice would be deleted twice. */
    String delete(String rows) {
        return "DELETE FROM " + table + " t WHERE EXISTS (SELECT 1 FROM " + rows + " s WHERE "
                + Sql.each(width, " AND ", i -> cell(i) + " = s.c" + i) + ")";
    }

    String deleteBetween(Row first, Row last) {
        return "DELETE FROM " + table + " t WHERE "
                + Sql.each(width, " AND ", i -> cell(i) + " BETWEEN " + literal(i, first) + " AND " + literal(i, last));
    }

    /** Clears the way for {@link #move}. The relation has an old key and then a new one. */
    String displace(String rows) {
        return "DELETE FROM " + table + " t USING (SELECT s.* FROM " + rows + " s JOIN " + table + " t ON " + sameKey(0)
                + ") s WHERE " + sameKey(width) + " AND NOT (" + sameKey(0) + ")";
    }

    String move(String rows) {
        return "UPDATE " + table + " t SET " + assign(0, width) + " FROM " + rows + " s WHERE " + sameKey(0);
    }

    /** Deletes as many copies of each row as the relation has. */
    String deleteCopies(String rows) {
        return "DELETE FROM " + table + " t WHERE " + rowId() + " IN (SELECT address FROM " + paired(rows) + " s)";
    }

    /** For each row in order, these columns of the copy that {@link #deleteCopies} would delete. */
    String readCopies(String rows, List<Column> others) {
        return "SELECT " + Selects.texts(warehouse, others) + " FROM " + paired(rows) + " s LEFT JOIN " + table
                + " t ON " + rowId() + " = s.address ORDER BY s.place";
    }

    /** The relation has an old row and then a new one. */
    String updateCopies(String rows) {
        return "MERGE INTO " + table + " t USING " + paired(rows) + " s ON " + rowId()
                + " = s.address WHEN MATCHED THEN UPDATE SET " + assign(0, width) + orInsert(width);
    }

    /** Deletes the copies of each row beyond those that the relation has. */
    String deleteSurplus(String rows) {
        return "DELETE FROM " + table + " t WHERE NOT EXISTS (SELECT 1 FROM " + paired(rows) + " s WHERE s.address = "
                + rowId() + ")";
    }

    /** Inserts the copies of each row that the table lacks. */
    String insertShortfall(String rows) {
        return insert(paired(rows)) + " WHERE s.address IS NULL";
    }

    /** Counts the keys that the relation has more than once. */
    String repeatedKeys(String rows) {
        return "SELECT count(*) FROM (SELECT 1 FROM " + rows + " s GROUP BY "
                + Sql.each(target.keySize(), ", ", i -> "c" + i) + " HAVING count(*) > 1) repeated";
    }

    /** Deletes or marks the rows whose keys the relation lacks. */
    String sweep(String rows, Stage.@Nullable Bounds within, Stage.@Nullable Tombstone instead) {
        List<String> conditions = unlisted(rows, instead == null ? null : instead.column());
        if (within != null && within.from() != null) {
            conditions.add(Sql.cell(within.column()) + " >= "
                    + warehouse.literal(within.from(), within.column().type()));
        }
        if (within != null && within.to() != null) {
            conditions.add(Sql.cell(within.column()) + " <= "
                    + warehouse.literal(within.to(), within.column().type()));
        }
        String action = instead == null
                ? "DELETE FROM " + table + " t"
                : "UPDATE " + table + " t SET " + Sql.quote(instead.column().name()) + " = "
                        + warehouse.literal(instead.value(), instead.column().type());
        return action + Sql.where(conditions);
    }

    String countUnlisted(String rows, @Nullable Column tombstone) {
        return "SELECT count(*) FROM " + table + " t" + Sql.where(unlisted(rows, tombstone));
    }

    private List<String> unlisted(String rows, @Nullable Column tombstone) {
        List<String> conditions = new ArrayList<>();
        conditions.add("NOT EXISTS (SELECT 1 FROM " + rows + " s WHERE " + sameKey(0) + ")");
        if (tombstone != null) {
            conditions.add(Sql.cell(tombstone) + " IS NULL");
        }
        return conditions;
    }

    /** The relation with {@code address}: the row id of a copy of each row that no other has, or NULL. It is the same each time. */
    private String paired(String rows) {
        String found = "SELECT " + rowId() + " AS address, " + Sql.each(width, "", i -> cell(i) + " AS c" + i + ", ")
                + "row_number() OVER (PARTITION BY " + Sql.each(width, ", ", this::cell) + " ORDER BY " + rowId()
                + ") AS nth FROM " + table
                + " t WHERE EXISTS (SELECT 1 FROM " + rows + " s WHERE " + sameRow(this::cell) + ")";
        return "(SELECT s.*, f.address FROM (SELECT s.*, row_number() OVER (PARTITION BY " + given(0)
                + " ORDER BY s.place) AS nth FROM " + rows + " s) s LEFT JOIN (" + found + ") f ON f.nth = s.nth AND "
                + sameRow(i -> "f.c" + i) + ")";
    }

    private String sameRow(IntFunction<String> cell) {
        return Sql.each(width, " AND ", i -> "(" + cell.apply(i) + " IS NOT DISTINCT FROM s.c" + i + ")");
    }

    private String sameKey(int firstCell) {
        return Sql.each(target.keySize(), " AND ", i -> cell(i) + " = s.c" + (firstCell + i));
    }

    private String differs() {
        return IntStream.range(target.keySize(), width)
                .mapToObj(i -> "(" + cell(i) + " IS DISTINCT FROM s.c" + i + ")")
                .collect(joining(" OR "));
    }

    private String assign(int firstColumn, int firstCell) {
        return IntStream.range(firstColumn, width)
                .mapToObj(i -> Sql.quote(target.columns().get(i).name()) + " = s.c" + (firstCell + i))
                .collect(joining(", "));
    }

    private String orInsert(int firstCell) {
        return " WHEN NOT MATCHED THEN INSERT (" + names() + ") VALUES (" + given(firstCell) + ")";
    }

    private String given(int firstCell) {
        return Sql.each(width, ", ", i -> "s.c" + (firstCell + i));
    }

    private String names() {
        return Sql.list(target.names(), Sql::quote);
    }

    private String cell(int column) {
        return Sql.cell(target.columns().get(column));
    }

    private String literal(int column, Row row) {
        return warehouse.literal(
                row.required(column), target.columns().get(column).type());
    }

    private String rowId() {
        return "t." + warehouse.rowId(target.table());
    }
}
