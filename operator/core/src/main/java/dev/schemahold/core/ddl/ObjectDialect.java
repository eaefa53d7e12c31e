package dev.schemahold.core.ddl;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A destination's SQL for schema objects. Pure. */
public interface ObjectDialect {

    /** That of a destination which takes none. */
    ObjectDialect NONE = new ObjectDialect() {
        @Override
        public String objection(SchemaObject object) {
            return "the destination takes tables and rows only";
        }

        @Override
        public List<String> statements(ObjectStep step) {
            throw new UnsupportedOperationException("It takes no object");
        }
    };

    /** The failure of {@link #expression}, which says what the SQL does. */
    static Failure refused(String sql, String why) {
        return new Failure(
                Reason.INVALID_STREAM,
                "the SQL '" + sql.strip() + "' " + why,
                "Write one expression or query, with nothing after it");
    }

    /** As {@link ObjectListing#dialect} has it. It is empty for a lake or a warehouse, which takes no SQL and no more than comments. */
    default String name() {
        return "";
    }

    /** Why the destination cannot have the object, as a clause; null when it can. */
    @Nullable
    String objection(SchemaObject object);

    /**
     * A Pipeline's SQL with its comments taken out. It is a {@link Failure} unless the text is one expression or query that stays
     * between any parentheses that are put around it.
     */
    default String expression(String sql) {
        return sql;
    }

    /** SQL that a server of this kind wrote, with other names for the tables, views, sequences and types that it uses. */
    default String relocated(String sql, Map<TableName, TableName> names) {
        return sql;
    }

    /** SQL that a server wrote, in a form that is the same for all its ways of printing one thing. */
    default String comparable(String sql) {
        return sql;
    }

    /** Whether indexes on different tables of a schema must have different names. */
    default boolean namesIndexesBySchema() {
        return false;
    }

    /** The name that the key of a new table gets; null where keys have none. */
    default @Nullable String keyName(TableName table) {
        return null;
    }

    /** The same as {@link #objection(SchemaObject)}, for what depends on its table's columns and key. */
    default @Nullable String objection(SchemaObject object, ObservedTable table) {
        return null;
    }

    /** Whether a unique constraint is something other than a unique index. */
    default boolean hasUniqueConstraints() {
        return false;
    }

    /** Whether its transactions can leave a generated column to compute itself; see {@code CarriedObjects}. */
    default boolean skipsGeneratedColumns() {
        return false;
    }

    /** The step's table afterwards, where a statement that changes one thing about a column must repeat all else. */
    default ObservedTable after(ObjectStep step, ObservedTable table) {
        return table;
    }

    /** Whether an object can be changed so without dropping those that use it. */
    default boolean altersInPlace(SchemaObject from, SchemaObject to) {
        return true;
    }

    /** Whether the object stops a step on this table, here though not in every database. */
    default boolean blocks(SchemaObject object, TableName table, Step step) {
        return false;
    }

    /** The same step always gives the same statements. */
    List<String> statements(ObjectStep step);

    /** The builds, scans and locks of a step. What it loses is the same everywhere, and is not listed here. */
    default List<Hazard> hazards(ObjectStep step) {
        return List.of();
    }

    /** A query for the rows that would keep the object from being made; null where there is none. */
    default @Nullable String violations(SchemaObject object) {
        return null;
    }

    /** A query for the combinations of values that these columns have, without those with a NULL; null where there is none. */
    default @Nullable String distinctValues(TableName table, List<String> columns) {
        return null;
    }
}
