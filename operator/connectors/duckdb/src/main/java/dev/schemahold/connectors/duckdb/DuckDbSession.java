package dev.schemahold.connectors.duckdb;

import dev.schemahold.connectors.duckdb.ddl.DuckDbDialect;
import dev.schemahold.connectors.duckdb.ddl.SqlText;
import dev.schemahold.connectors.duckdb.type.DuckDbSyntax;
import dev.schemahold.connectors.duckdb.type.Expressions;
import dev.schemahold.connectors.warehouse.Load;
import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.connectors.warehouse.Syntax;
import dev.schemahold.connectors.warehouse.Warehouse;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.spi.sink.CommentsOnly;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One transaction. It takes the file when it first needs it, and keeps it until it is closed. DuckDB's own transaction begins at the
 * first write, so reads before that see what others here have committed. Of two that change one row, the second fails.
 */
final class DuckDbSession implements Warehouse {
    /** DuckDB's own databases, which it would not tell from a schema of the same name. */
    private static final Set<String> DATABASES = Set.of("memory", "system", "temp", DuckDbFile.ALIAS);

    private final DuckDbFile file;
    private final Location location;
    private final Duration lockTimeout;
    private @Nullable Connection connection;
    private boolean begun;
    private boolean altered;
    private int temporaries;

    /** The catalog as this transaction has altered it, once that has been read. */
    private @Nullable Catalog own;

    @FunctionalInterface
    private interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    DuckDbSession(DuckDbFile file, Location location, Duration lockTimeout) {
        this.file = file;
        this.location = location;
        this.lockTimeout = lockTimeout;
    }

    @Override
    public Syntax syntax() {
        return new DuckDbSyntax();
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public @Nullable ObservedTable inspect(TableName table) {
        return table(table, true);
    }

    @Override
    public @Nullable Columns columns(TableName name) {
        ObservedTable table = table(name, false);
        return table == null ? null : Columns.of(table);
    }

    private @Nullable ObservedTable table(TableName name, boolean counted) {
        return catalog(counted).tables().get(name);
    }

    /** The file is taken first, so that nobody else can alter what was seen. */
    private Catalog catalog(boolean counted) {
        if (connection == null && !location.exists()) {
            return Catalog.EMPTY;
        }
        connection();
        if (altered && own == null) {
            own = run(Catalog::read);
        }
        return own == null ? file.catalog(lockTimeout, counted) : own;
    }

    @Override
    public void migrate(Migration migration) {
        String schema = migration.table().schema();
        for (Step step : migration.steps()) {
            schema = step instanceof Step.RenameTable rename ? rename.to().schema() : schema;
        }
        if (migration.sql().contains(DuckDbDialect.createSchema(schema))) {
            prepareSchema(schema);
        }
        alter(migration.sql());
    }

    @Override
    public void assignTableId(TableName table) {
        TableComment comment = catalog(false).tableComments().get(table);
        if (comment != null && !comment.hasId()) {
            alter(List.of(comment.withNewId().statement(table)));
        }
    }

    /** Sets comments. A table keeps its id. */
    void comment(List<ObjectStep> steps) {
        Map<TableName, TableComment> before = catalog(false).tableComments();
        for (ObjectStep step : steps) {
            TableName table = step.name().table();
            TableComment old = step.name().kind() == ObjectName.Kind.COMMENT ? before.get(table) : null;
            alter(
                    old != null && old.hasId()
                            ? List.of(new TableComment(CommentsOnly.text(step).orElse(null), old.id()).statement(table))
                            : new DuckDbDialect().objects().statements(step));
        }
    }

    private void alter(List<String> statements) {
        altered = true;
        own = null;
        for (String sql : statements) {
            begin();
            execute(sql);
        }
    }

    /** Two transactions that make one schema would conflict, so it is made before this one begins, where that is still possible. */
    private void prepareSchema(String schema) {
        if (DATABASES.contains(SqlText.fold(schema))) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "DuckDB has a database of its own named " + schema,
                    "Give the destination another schema");
        }
        for (Row row : run(open -> Jdbc.query(
                open, "SELECT schema_name FROM duckdb_schemas() WHERE database_name = current_database()"))) {
            String other = row.required(0);
            if (!other.equals(schema) && SqlText.fold(other).equals(SqlText.fold(schema))) {
                throw new Failure(
                        Reason.INVALID_STREAM,
                        "DuckDB takes the schema " + schema + " for " + other + ", which the file has",
                        "Spell it that way, or name another");
            }
        }
        synchronized (file) {
            execute(DuckDbDialect.createSchema(schema));
        }
    }

    @Override
    public long update(String sql) {
        begin();
        return run(open -> Jdbc.update(open, sql));
    }

    @Override
    public void query(String sql, Consumer<Row> each) {
        run(open -> Jdbc.query(open, sql)).forEach(each);
    }

    @Override
    public Path stagingDirectory() {
        connection();
        return location.staging();
    }

    @Override
    public Load load(List<DataType> types) {
        List<String> paths = new ArrayList<>();
        return new Load() {
            @Override
            public boolean add(Path staged) {
                paths.add(staged.toString());
                return true;
            }

            /** DuckDB tries a path as a pattern first, but no other file has its name. */
            @Override
            public String finish() {
                return "read_parquet([" + Sql.list(paths, Expressions::string) + "], hive_partitioning = false)";
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public String temporary(String query) {
        String name = "temp.main.copies_" + temporaries++;
        execute("CREATE TEMPORARY TABLE " + name + " AS " + query);
        return name;
    }

    @Override
    public String checksum(List<String> texts, String from) {
        return Expressions.checksum(texts, from);
    }

    @Override
    public void commit() {
        if (begun) {
            begun = false;
            try {
                execute("COMMIT");
            } finally {
                file.written(altered);
            }
        }
    }

    /** Closing a connection undoes its transaction. */
    @Override
    public void close() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                open.close();
            } catch (SQLException e) {
                throw Errors.translate(location, e);
            } finally {
                file.release();
            }
        }
    }

    private void begin() {
        if (!begun) {
            execute("BEGIN");
            begun = true;
        }
    }

    private void execute(String sql) {
        run(open -> {
            Jdbc.execute(open, sql);
            return true;
        });
    }

    private <T> T run(Work<T> work) {
        try {
            return work.on(connection());
        } catch (SQLException e) {
            throw Errors.translate(location, e);
        }
    }

    private Connection connection() {
        if (connection == null) {
            connection = file.connect(lockTimeout);
        }
        return connection;
    }
}
