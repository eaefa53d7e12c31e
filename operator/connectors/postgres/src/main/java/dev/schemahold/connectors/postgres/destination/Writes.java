package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The statements that write a target, {@code t}, from a relation, {@code s}, whose columns are {@code c0}, {@code c1}
 * and so on. None needs MERGE or a unique index. Unless it says otherwise, a write gives one number: the rows that it changed.
 */
final class Writes {
    private static final int MOST_PLAIN_COMPARISONS = 32;

    private final Target target;
    private final String table;
    private final int width;
    private final int compared;
    private final List<Integer> written;

    Writes(Target target) {
        this(target, Set.of());
    }

    /** Takes the columns that the table computes, which are compared but never given a value. */
    Writes(Target target, Set<String> computed) {
        written = IntStream.range(0, target.columns().size())
                .filter(i -> !computed.contains(target.columns().get(i).name()))
                .boxed()
                .toList();
        this.target = target;
        table = Sql.quote(target.table());
        width = target.columns().size();
        compared = target.compared().columns().size();
    }

    String append(String rows) {
        return counting(rows, insert() + " FROM s");
    }

    String merge(String rows) {
        String insert = insert() + " FROM s WHERE NOT EXISTS (SELECT FROM " + table + " t WHERE " + sameKey(0) + ")";
        String update = update(Narrowing.NONE);
        return update == null ? counting(rows, insert) : counting(rows, update, insert);
    }

    /** Null when the target has nothing but a key, so that no row could change. */
    @Nullable
    String patch(String rows, Narrowing narrowing) {
        String update = update(narrowing);
        return update == null ? null : counting(rows, update);
    }

    /** Gives, in four bytes each, the places from 1 of the relation's keys that the table has. The relation numbers them as {@code place}. */
    String present(String keys, Narrowing narrowing) {
        return "SELECT string_agg(int4send(s.place::int), '') FROM " + keys + " s WHERE EXISTS (SELECT FROM " + table
                + " t WHERE " + sameKey(narrowing) + ")";
    }

    String delete(Narrowing narrowing) {
        return counting("(SELECT)", "DELETE FROM " + table + " t" + Sql.where(narrowing.conditions()));
    }

    String delete(String rows) {
        return counting(
                rows,
                "DELETE FROM " + table + " t USING s WHERE " + Sql.each(width, " AND ", i -> cell(i) + " = s.c" + i));
    }

    /** Deletes as many copies of each row as the relation has. */
    String deleteCopies(String rows) {
        return deleteNumbered(rows, "JOIN", "found.place <= found.copies");
    }

    /**
     * Changes one copy of each old row into its new one, or inserts that where there is none. The numbered relation is read twice, for
     * the old rows and then the new. As with {@link #deleteNumbered}, the statement gives NULL if a row has moved.
     */
    String updateCopies(String numbered) {
        return pairing(numbered) + ", s AS (SELECT fresh.*, part, address FROM " + numbered
                + " fresh JOIN paired USING (place)), changed AS (UPDATE " + table
                + " t SET "
                + Sql.list(written, i -> name(i) + " = s.c" + i)
                + " FROM s WHERE t.tableoid = s.part AND t.ctid = s.address RETURNING 1), added AS (" + insert()
                + " FROM s WHERE address IS NULL RETURNING 1) SELECT CASE WHEN count(*) = (SELECT count(address) FROM s)"
                + " THEN count(*) + (SELECT count(*) FROM added) END FROM changed";
    }

    /** Deletes one copy of each row of a numbered relation. For each it gives the other columns, and then NULL if the row has moved. */
    String takeCopies(String numbered, List<Column> others) {
        return pairing(numbered) + ", gone AS (DELETE FROM " + table
                + " t USING paired WHERE t.tableoid = paired.part AND t.ctid = paired.address RETURNING paired.place, "
                + Sql.each(others.size(), ", ", i -> Selects.cell(others.get(i)) + " AS c" + i) + ") SELECT "
                + Sql.each(others.size(), ", ", i -> "gone.c" + i)
                + ", CASE WHEN (address IS NULL) = (gone.place IS NULL) THEN 0 END"
                + " FROM paired LEFT JOIN gone ON gone.place = paired.place ORDER BY paired.place";
    }

    /** Begins a statement with {@code paired}: each place of a numbered relation, and the address of a copy of its own or NULL. */
    private String pairing(String numbered) {
        return "WITH given AS (SELECT place, " + givenText() + " AS image, row_number() OVER (PARTITION BY "
                + givenText() + ") AS nth FROM " + numbered
                + " s), found AS (SELECT t.tableoid AS part, t.ctid AS address, " + storedText()
                + " AS image, row_number() OVER (PARTITION BY " + storedText() + ") AS nth FROM " + table + " t WHERE "
                + storedText() + " IN (SELECT image FROM given)),"
                + " paired AS (SELECT place, part, address FROM given LEFT JOIN found USING (image, nth))";
    }

    /** Deletes the copies of each row beyond those that the relation has. */
    String deleteSurplus(String rows) {
        return deleteNumbered(rows, "LEFT JOIN", "found.place > coalesce(found.copies, 0)");
    }

    /** Inserts the copies of each row that the table lacks. */
    String insertShortfall(String rows) {
        return counting(
                rows,
                insert() + " FROM (SELECT *, " + givenText() + " AS image, row_number() OVER (PARTITION BY "
                        + givenText()
                        + ") AS place FROM s) s LEFT JOIN (SELECT " + storedText()
                        + " AS image, count(*) AS copies FROM "
                        + table + " t GROUP BY 1) have USING (image) WHERE place > coalesce(copies, 0)");
    }

    /** Clears the way for {@link #move}. The relation has an old key and then a new one. */
    String displace(String rows) {
        return counting(
                rows,
                "DELETE FROM " + table + " t USING s WHERE " + sameKey(width) + " AND NOT (" + sameKey(0)
                        + ") AND EXISTS (SELECT FROM " + table + " t WHERE " + sameKey(0) + ")");
    }

    String move(String rows) {
        return counting(
                rows,
                "UPDATE " + table + " t SET " + Sql.each(width, ", ", i -> name(i) + " = s.c" + (width + i))
                        + " FROM s WHERE " + sameKey(0));
    }

    /** Deletes or marks the rows whose keys the relation lacks. Its parameters are the marks and then the bounds. */
    String sweep(String rows, Stage.@Nullable Bounds within, Stage.@Nullable Tombstone instead) {
        List<String> conditions = new ArrayList<>();
        String action = "DELETE FROM " + table + " t";
        if (instead != null) {
            action = "UPDATE " + table + " t SET "
                    + Sql.list(
                            instead.columns(), column -> Sql.quote(column.name()) + " = " + Selects.parameter(column));
            conditions.add(Selects.cell(instead.column()) + " IS NULL");
        }
        if (within != null && within.from() != null) {
            conditions.add(Selects.cell(within.column()) + " >= " + Selects.parameter(within.column()));
        }
        if (within != null && within.to() != null) {
            conditions.add(Selects.cell(within.column()) + " <= " + Selects.parameter(within.column()));
        }
        conditions.add("NOT EXISTS (SELECT FROM s WHERE " + sameKey(0) + ")");
        return counting(rows, action + Sql.where(conditions));
    }

    String unlisted(String rows, @Nullable Column tombstone) {
        return "WITH s AS " + rows + " SELECT count(*) FROM " + table + " t WHERE NOT EXISTS (SELECT FROM s WHERE "
                + sameKey(0) + ")" + (tombstone == null ? "" : " AND " + Selects.cell(tombstone) + " IS NULL");
    }

    /** Stored images are compared, since some types have no equality and others take 1.0 for 1.00. */
    private @Nullable String update(Narrowing narrowing) {
        List<Integer> changing = written.stream()
                .filter(i -> i >= target.keySize()
                        || hasManySpellings(target.columns().get(i).type().values()))
                .toList();
        List<Integer> telling = changing.stream().filter(i -> i < compared).toList();
        if (telling.isEmpty()) {
            return null;
        }
        return "UPDATE " + table + " t SET " + Sql.list(changing, i -> name(i) + " = s.c" + i) + " FROM s WHERE "
                + sameKey(narrowing) + " AND (" + plainlyDiffers(telling) + "record_image_ne(ROW("
                + Sql.list(telling, i -> cell(i) + cast(i))
                + "), ROW(" + Sql.list(telling, i -> "s.c" + i + cast(i)) + ")))";
    }

    /** Most rows that have changed show it in a number or a time, which is far cheaper to see. */
    private String plainlyDiffers(List<Integer> columns) {
        return columns.stream()
                .filter(i -> {
                    Values values = target.columns().get(i).type().values();
                    return values instanceof Values.Integral
                            || values instanceof Values.Decimal
                            || values instanceof Values.Temporal;
                })
                .limit(MOST_PLAIN_COMPARISONS)
                .map(i -> cell(i) + " IS DISTINCT FROM s.c" + i + " OR ")
                .collect(Collectors.joining());
    }

    private static boolean hasManySpellings(Values values) {
        return (values instanceof Values.Decimal decimal && decimal.precision() == null)
                || values instanceof Values.Floating
                || values instanceof Values.Interval;
    }

    /** A row that someone updates meanwhile moves away from its address. The statement then gives NULL. */
    private String deleteNumbered(String rows, String join, String condition) {
        return "WITH s AS " + rows
                + ", surplus AS (SELECT part, address FROM (SELECT t.tableoid AS part, t.ctid AS address, given.copies,"
                + " row_number() OVER (PARTITION BY " + storedText() + ") AS place FROM " + table + " t " + join
                + " (SELECT " + givenText() + " AS image, count(*) AS copies FROM s GROUP BY 1) given ON "
                + storedText() + " = given.image) found WHERE " + condition + "), gone AS (DELETE FROM " + table
                + " d USING surplus WHERE d.tableoid = surplus.part AND d.ctid = surplus.address RETURNING 1)"
                + " SELECT CASE WHEN count(*) = (SELECT count(*) FROM surplus) THEN count(*) END FROM gone";
    }

    /** Reads what a statement gave. */
    static long changed(ResultSet row) throws SQLException {
        return changed(row, 1);
    }

    /** Reads a row that {@link #takeCopies} gave. */
    static Row taken(ResultSet row, int cells) throws SQLException {
        changed(row, cells + 1);
        return Selects.row(row, cells);
    }

    private static long changed(ResultSet row, int column) throws SQLException {
        long count = row.getLong(column);
        if (row.wasNull()) {
            throw new Failure(
                    Reason.DESTINATION_CHANGED,
                    "a row that was to be deleted or updated was changed by someone else, or kept by a trigger",
                    Problem.RETRIED);
        }
        return count;
    }

    private String insert() {
        return "INSERT INTO " + table + " (" + Sql.list(written, this::name) + ") OVERRIDING SYSTEM VALUE SELECT "
                + Sql.list(written, i -> "s.c" + i);
    }

    private String storedText() {
        return "(ROW(" + Sql.each(compared, ", ", this::cell) + ")::text COLLATE \"C\")";
    }

    private String givenText() {
        return "(ROW(" + Sql.each(compared, ", ", i -> "s.c" + i + cast(i)) + ")::text COLLATE \"C\")";
    }

    private String sameKey(Narrowing narrowing) {
        return sameKey(0) + (narrowing.exists() ? " AND " + String.join(" AND ", narrowing.conditions()) : "");
    }

    private String sameKey(int firstCell) {
        return Sql.each(target.keySize(), " AND ", i -> cell(i) + " = s.c" + (firstCell + i));
    }

    private String name(int column) {
        return Sql.quote(target.columns().get(column).name());
    }

    private String cell(int column) {
        return "t." + name(column);
    }

    private String cast(int column) {
        return "::" + target.columns().get(column).type().sql();
    }

    private static String counting(String rows, String... writes) {
        return "WITH s AS " + rows + ", "
                + Sql.each(writes.length, ", ", i -> "w" + i + " AS (" + writes[i] + " RETURNING 1)") + " SELECT "
                + Sql.each(writes.length, " + ", i -> "(SELECT count(*) FROM w" + i + ")");
    }
}
