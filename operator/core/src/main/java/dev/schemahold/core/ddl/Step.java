package dev.schemahold.core.ddl;

import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One change to one destination table. Each step names columns as the steps before it left them. */
public sealed interface Step {
    /**
     * Creates the table, and its schema if that is missing. An empty key leaves it without one.
     *
     * @param fills by column; see {@link AddColumn}
     */
    record CreateTable(List<Column> columns, List<String> key, Map<String, Definition> fills) implements Step {
        public CreateTable(List<Column> columns, List<String> key) {
            this(columns, key, Map.of());
        }
    }

    /**
     * Creates or replaces a view of {@code rows} joined to {@code lookup}, and then of {@code more}, keeping the rows whose
     * {@code where} is {@code is}.
     */
    record CreateView(
            TableName rows,
            TableName lookup,
            List<String> using,
            TableName more,
            List<String> columns,
            String where,
            String is)
            implements Step {}

    record DropTable() implements Step {}

    /** Always the last step. It may move the table to another schema, which is created if it is missing. */
    record RenameTable(TableName to) implements Step {}

    /** Removes every row. Always the first step. */
    record Truncate() implements Step {}

    /**
     * Adds a column.
     *
     * @param fill the default, identity or expression that gives it its values; only where {@link ObjectDialect} takes that
     */
    record AddColumn(Column column, @Nullable Definition fill) implements Step {
        public AddColumn(Column column) {
            this(column, null);
        }
    }

    record RenameColumn(String from, String to) implements Step {}

    /** Converts the stored values. It fails rather than cut a value short. */
    record AlterType(String column, DataType from, DataType to) implements Step {}

    record DropColumn(String column) implements Step {}

    record SetNullable(String column, boolean nullable) implements Step {}

    /** Sets the default to a value in its text form, or removes it. */
    record SetDefault(String column, @Nullable String value) implements Step {}

    /** Replaces the primary key, if there is one. No columns leaves the table without one. */
    record SetKey(List<String> columns) implements Step {}

    /** A change to a user's type, which other tables may have too. */
    sealed interface OfType extends Step {}

    /** Creates the type, and its schema if that is missing. Its parts exist. */
    record CreateType(UserType type) implements OfType {}

    /** Renames or alters a type in place. A label or attribute of the second is the one of the first that has its id, or else is new. */
    record RedefineType(UserType from, UserType to) implements OfType {
        /** A column's type afterwards. */
        public DataType in(DataType type) {
            return type.withUserTypes(each -> each.name().equals(from.name()) ? to : each);
        }

        public ObservedColumn in(ObservedColumn column) {
            return column.typed(in(column.type()));
        }
    }

    /** Drops the type, unless something still uses it. */
    record DropType(TableName name) implements OfType {}

    /** Only for a lake. Files that are there keep their partitioning until they are written again. */
    record SetFormat(TableFormat format) implements Step {}
}
