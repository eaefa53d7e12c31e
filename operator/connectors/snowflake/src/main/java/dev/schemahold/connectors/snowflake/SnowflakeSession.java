package dev.schemahold.connectors.snowflake;

import dev.schemahold.connectors.warehouse.Load;
import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.remote.Catalog;
import dev.schemahold.connectors.warehouse.remote.JdbcSession;
import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.state.StateStore;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import net.snowflake.client.api.connection.SnowflakeConnection;
import org.jspecify.annotations.Nullable;

/** Rows are PUT to a temporary stage, which goes with the session, and statements read the files there. */
final class SnowflakeSession extends JdbcSession {
    /** Whatever the account or the user has set. A table that logs errors would otherwise skip the rows that fail. */
    private static final String SETTINGS =
            "ALTER SESSION SET AUTOCOMMIT = TRUE, TRANSACTION_ABORT_ON_ERROR = TRUE, ABORT_DETACHED_QUERY = TRUE, OPT_OUT_ERROR_LOGGING = TRUE,"
                    + " ERROR_ON_NONDETERMINISTIC_MERGE = TRUE, QUOTED_IDENTIFIERS_IGNORE_CASE = FALSE, TIMEZONE = 'UTC', DATE_INPUT_FORMAT = 'AUTO', TIME_INPUT_FORMAT = 'AUTO',"
                    + " TIMESTAMP_INPUT_FORMAT = 'AUTO', TIMESTAMP_LTZ_OUTPUT_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF9', ROWS_PER_RESULTSET = 0, JDBC_QUERY_RESULT_FORMAT = 'JSON', QUERY_TAG = 'schemahold', LOCK_TIMEOUT = ";

    private static final String STAGE = StateStore.SCHEMA + ".staged_rows";

    private final RemoteDialect dialect;
    private final boolean iceberg;
    private @Nullable Duration lockTimeout;
    private boolean hasStage;

    SnowflakeSession(Connection connection, Refusals refusals, RemoteDialect dialect, boolean iceberg) {
        super(connection, refusals, SnowflakeErrors::diagnose);
        this.dialect = dialect;
        this.iceberg = iceberg;
    }

    @Override
    public String id() {
        return call(null, open -> open.unwrap(SnowflakeConnection.class).getSessionID());
    }

    @Override
    public String version() {
        return "Snowflake "
                + call(null, open -> open.unwrap(SnowflakeConnection.class).getDatabaseVersion());
    }

    @Override
    public void configure(Duration timeout, boolean verbose) {
        super.configure(timeout, verbose);
        if (!timeout.equals(lockTimeout)) {
            execute(SETTINGS + Math.max(1, timeout.toSeconds()));
            lockTimeout = timeout;
        }
    }

    @Override
    public void alter(String sql) {
        execute(sql);
    }

    /** Making the stage would commit an open transaction. */
    @Override
    public void begin() {
        requireStage();
        super.begin();
    }

    @Override
    public Catalog catalog() {
        return new SnowflakeCatalog(this, dialect, iceberg);
    }

    @Override
    public Load load(List<DataType> types) {
        String folder = "@" + STAGE + "/" + UUID.randomUUID() + "/";
        return new Load() {
            private boolean used;

            @Override
            public boolean add(Path file) {
                requireStage();
                used = true;
                String sql = "PUT " + dialect.syntax().string("file://" + file.toAbsolutePath()) + " " + folder
                        + " AUTO_COMPRESS = FALSE SOURCE_COMPRESSION = NONE OVERWRITE = TRUE";
                List<Row> results = labelled(sql, "status");
                if (results.size() != 1 || !"UPLOADED".equals(results.get(0).text(0))) {
                    throw new Failure(
                            Reason.UNREACHABLE,
                            "Snowflake's stage did not take a file",
                            "It will be tried again. If it lasts, check that the account's cloud storage can be reached from here");
                }
                return false;
            }

            @Override
            public String finish() {
                requireStage();
                return "(SELECT "
                        + Sql.each(
                                types.size(), "", i -> "$1:c" + i + "::" + wholeType(types.get(i)) + " AS c" + i + ", ")
                        + "$1:place::NUMBER(19,0) AS place FROM " + folder + ")";
            }

            @Override
            public void close() {
                if (used) {
                    tidy("REMOVE " + folder);
                }
            }
        };
    }

    @Override
    public boolean loadsInTransaction() {
        return true;
    }

    /** Another session's commit may not be seen at once. */
    @Override
    public boolean readsLatestCommit() {
        return false;
    }

    @Override
    public void end(String id) {
        rows("SELECT SYSTEM$ABORT_SESSION(" + new BigInteger(id) + ")");
    }

    private String wholeType(DataType type) {
        return (type.values() instanceof Values.Characters ? dialect.types().text(null) : type).sql();
    }

    /** By default bytes would be read as text, and the text {@code \N} as NULL. */
    private void requireStage() {
        if (!hasStage) {
            execute(
                    "CREATE OR REPLACE TEMPORARY STAGE " + STAGE
                            + " FILE_FORMAT = (TYPE = PARQUET USE_VECTORIZED_SCANNER = TRUE BINARY_AS_TEXT = FALSE TRIM_SPACE = FALSE NULL_IF = ())");
            hasStage = true;
        }
    }
}
