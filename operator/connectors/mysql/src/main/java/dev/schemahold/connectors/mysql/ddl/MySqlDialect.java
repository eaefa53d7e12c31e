package dev.schemahold.connectors.mysql.ddl;

import dev.schemahold.connectors.mysql.object.MySqlObjectDialect;
import dev.schemahold.connectors.sql.mysql.MySqlTypes;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.DependentView;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Amounts;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL's SQL and types, the same for MySQL and MariaDB. */
public final class MySqlDialect implements Dialect {
    static final int MOST_COLUMNS = 1017;

    private static final int MOST_KEY_COLUMNS = 16;
    private static final int LONGEST_NAME = 64;

    /** A file's name, less its extension. */
    private static final int LONGEST_FILE_NAME = 255 - 4;

    private static final Pattern PLAIN_IN_FILE_NAME = Pattern.compile("\\w");
    private static final Pattern BRIEF_IN_FILE_NAME = Pattern.compile(
            "[\\x{c0}-\\x{5ff}\\x{1e00}-\\x{1fff}\\x{2160}-\\x{217f}\\x{24b0}-\\x{24ef}\\x{ff20}-\\x{ff5f}]");

    private static final Set<String> SYSTEM_COLUMNS = Set.of("db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id");

    private final BooleanSupplier needsKeys;

    public MySqlDialect() {
        this(() -> false);
    }

    /** For a server that may refuse a table with no primary key, or give it one of its own. */
    public MySqlDialect(BooleanSupplier needsKeys) {
        this.needsKeys = needsKeys;
    }

    @Override
    public DataType map(DataType source) {
        return MySqlMapping.map(source);
    }

    @Override
    public List<DataType> mapKey(List<DataType> sources) {
        return MySqlMapping.key(sources);
    }

    @Override
    public DataType exact(DataType source) {
        if (MySqlFits.mayBeUndecoded(source)) {
            return MySqlTypes.known("longblob");
        }
        DataType mapped = map(source);
        // These are only spelled otherwise.
        boolean whole = source.values() instanceof Values.Bool
                || Amounts.areIn(source)
                || source.values() instanceof Values.Characters;
        return whole || fit(source, mapped) == ValueFit.ALWAYS ? mapped : MySqlTypes.known("longtext");
    }

    @Override
    public DataType parse(String sql) {
        DataType type = MySqlTypes.read(sql);
        if (type == null || !MySqlTypes.charset(type).equals(MySqlTypes.UNICODE)) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "'" + sql + "' is not a MySQL type",
                    "Write a type alone, with no character set, such as bigint, decimal(12,2), varchar(40) or datetime(6)");
        }
        return type;
    }

    @Override
    public DataType parseForSchemaOnly(String sql) {
        DataType type = MySqlTypes.read(sql);
        return type == null ? parse(sql) : type;
    }

    /** An enum is spelled out in each of its columns. */
    @Override
    public DataType declared(UserType type) {
        if (!(type.definition() instanceof UserType.Labels labels)) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "'" + type.name()
                            + "' is not a MySQL type or one of the Pipeline's enums, and MySQL has no domains",
                    "Write a type such as bigint or varchar(40), or declare the enum");
        }
        // The server drops a label's trailing spaces, and its catalog shows a character beyond the first plane as a
        // question mark.
        if (labels.labels().isEmpty()
                || labels.texts().stream()
                        .anyMatch(label ->
                                label.endsWith(" ") || label.chars().anyMatch(c -> Character.isSurrogate((char) c)))) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "MySQL cannot keep the values of " + type.name() + " as they are",
                    "Give it at least one, and none that ends with a space or has a character such as an emoji");
        }
        return MySqlTypes.listed("enum", labels.texts()).declaredAs(type);
    }

    @Override
    public ValueFit fit(DataType from, DataType to) {
        return MySqlFits.between(from, to);
    }

    @Override
    public boolean takesName(String name) {
        return name.length() <= LONGEST_NAME
                && !name.isEmpty()
                && !Character.isWhitespace(name.charAt(name.length() - 1))
                && name.chars().noneMatch(c -> c == 0 || Character.isSurrogate((char) c));
    }

    /** It becomes a file's name, in which the letters of some alphabets take three bytes and most other characters five. */
    @Override
    public boolean takesTableName(String name) {
        long plain = PLAIN_IN_FILE_NAME.matcher(name).results().count();
        long brief = BRIEF_IN_FILE_NAME.matcher(name).results().count();
        return takesName(name) && plain + 3 * brief + 5 * (name.length() - plain - brief) <= LONGEST_FILE_NAME;
    }

    @Override
    public int maxKeyColumns() {
        return MOST_KEY_COLUMNS;
    }

    /** The server folds each character by itself, so a dotted capital I is an i. */
    @Override
    public String foldName(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        name.codePoints().map(Character::toLowerCase).forEach(folded::appendCodePoint);
        return folded.toString();
    }

    @Override
    public boolean isReserved(String name) {
        return SYSTEM_COLUMNS.contains(foldName(name));
    }

    @Override
    public int maxColumns() {
        return MOST_COLUMNS;
    }

    @Override
    public boolean isRowFull(List<DataType> key, List<DataType> present, List<DataType> added) {
        return RowRoom.isFull(key, present, added);
    }

    /** A longtext lies outside its row, and cannot be indexed whole. */
    @Override
    public boolean prefersBoundedText() {
        return true;
    }

    @Override
    public ObjectDialect objects() {
        return new MySqlObjectDialect();
    }

    @Override
    public boolean undoesDdl() {
        return false;
    }

    /** A view finds its columns by name each time. It stops no statement, but stops working when a name goes. */
    @Override
    public List<DependentView> blockingViews(ObservedTable table, List<Step> steps) {
        return MySqlHazards.brokenViews(table, steps);
    }

    @Override
    public Migration migration(TableName table, @Nullable ObservedTable observed, List<Step> steps) {
        NetChange change = new NetChange(table, observed, steps, needsKeys.getAsBoolean());
        return new Migration(
                table,
                List.copyOf(steps),
                steps.isEmpty() ? List.of() : MySqlStatements.of(change),
                MySqlHazards.of(change, steps));
    }
}
