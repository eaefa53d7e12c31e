package dev.schemahold.connectors.postgres.session;

import dev.schemahold.connectors.jdbc.PostgresAddress;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.spi.EncodedRows;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection, for one thread at a time. Transactions are begun and committed in SQL, and closing rolls back.
 *
 * <p>A parameter is a string, whose type the server infers, a collection, which goes as an array, or a {@link CellArray}.
 */
public final class Session implements AutoCloseable {
    /** The scale of money in the C locale. */
    public static final int CENTS = 2;

    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    private static final String BINARY = " (FORMAT binary)";
    private static final String REPEATED = "/* repeated */ ";
    private static final int WORTH_BINARY = 16;
    private static final int WORTH_BINARY_BYTES = 16 << 10;

    private final BaseConnection connection;
    private final PostgresAddress address;
    private final boolean atSource;
    private final SessionSettings settings;
    private final StoredNames names;
    private final Release release;
    private final CopyText encoder = new CopyText();
    private @Nullable CopyIn copyIn;
    private String copyInSql = "";
    private boolean copyingOut;
    private boolean spoilt;
    private boolean closed;

    Session(
            BaseConnection connection,
            PostgresAddress address,
            boolean atSource,
            SessionSettings settings,
            StoredNames names,
            Release release) {
        this.atSource = atSource;
        this.names = names;
        this.settings = settings;
        this.connection = connection;
        this.address = address;
        this.release = release;
    }

    /** Runs statements exactly as they are written. */
    public void execute(String sql) {
        if (isBehindPooler() && sql.startsWith("BEGIN")) {
            callAsItIs(verbatim(settings.within(sql)));
        } else {
            call(verbatim(sql));
        }
    }

    /** Runs a statement that no transaction may surround, on a session of our own. Behind a pooler it goes without the settings. */
    public void executeAlone(List<String> assignments, String sql) {
        if (!isBehindPooler()) {
            assignments.forEach(assignment -> execute("SET " + assignment));
        }
        callAsItIs(verbatim(sql));
    }

    /** Runs a query exactly as it is written, in which a question mark is an operator. */
    public <T> List<T> ask(String sql, Reader<T> reader) {
        return call(driver -> {
            try (Statement statement = driver.createStatement()) {
                statement.setEscapeProcessing(false);
                try (ResultSet rows = statement.executeQuery(sql)) {
                    List<T> read = new ArrayList<>();
                    while (rows.next()) {
                        read.add(reader.read(rows));
                    }
                    return read;
                }
            }
        });
    }

    private static Call<Boolean> verbatim(String sql) {
        return driver -> {
            try (Statement statement = driver.createStatement()) {
                statement.setEscapeProcessing(false);
                return statement.execute(sql);
            }
        };
    }

    /**
     * Keeps the server's session for this one until it is closed, and has the server end it after so long a silence. Behind a
     * pooler that takes a transaction which never ends, so that the pooler closes the session rather than hand on its locks.
     */
    public void pin(Duration silence) {
        spoil();
        execute((isBehindPooler()
                        ? "BEGIN; SET LOCAL idle_in_transaction_session_timeout = "
                        : "SET idle_session_timeout = ")
                + silence.toMillis());
    }

    /** Has its connection closed with it, and not used again. */
    public void spoil() {
        spoilt = true;
    }

    /** Equal for sessions on the same server, until that is restarted. */
    public String server() {
        return settings.server();
    }

    /** The same within a transaction. A pooler may have moved to another server since the connection was made. */
    public String serverNow() {
        return isBehindPooler()
                ? one("SELECT extract(epoch FROM pg_catalog.pg_postmaster_start_time())", row -> row.getString(1))
                : server();
    }

    /** Fails when a newer session shows that the address leads to another server now. */
    public void requireSameServer(Session newer) {
        if (!newer.server().equals(server())) {
            spoil();
            throw new Failure(Reason.UNREACHABLE, "The server at " + address + " has just changed", Problem.RETRIED);
        }
    }

    /** Runs one statement and counts the rows that it changed. */
    public long update(String sql, Object... parameters) {
        return call(driver -> {
            try (PreparedStatement statement = driver.prepareStatement(sql)) {
                bind(statement, parameters);
                return statement.executeLargeUpdate();
            }
        });
    }

    /** Runs statements in one round trip, and reads the rows of the first that returns any. */
    public <T> List<T> query(String sql, Reader<T> reader, Object... parameters) {
        List<T> rows = new ArrayList<>();
        forEach(sql, row -> rows.add(reader.read(row)), parameters);
        return rows;
    }

    /** The row of a query that always has one. */
    public <T> T one(String sql, Reader<T> reader, Object... parameters) {
        return query(sql, reader, parameters).get(0);
    }

    /** Marks a statement that is run for each table or commit, and whose plan {@link PlanReuse may be kept}. */
    public static String repeated(String sql) {
        return REPEATED + sql;
    }

    public void forEach(String sql, Visitor visitor, Object... parameters) {
        boolean reuses = sql.startsWith(REPEATED)
                && !isBehindPooler()
                && Stream.of(parameters).allMatch(Session::isOneValue);
        call(driver -> {
            try (PreparedStatement statement =
                    reuses ? settings.plans().prepare(driver, sql) : driver.prepareStatement(sql)) {
                bind(statement, parameters);
                boolean hasRows = statement.execute();
                while (!hasRows && statement.getUpdateCount() >= 0) {
                    hasRows = statement.getMoreResults();
                }
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        visitor.visit(rows);
                    }
                }
                return hasRows;
            }
        });
    }

    /** Sends rows to a COPY, which stays open for more until the session is used for anything else. */
    public void copyIn(String sql, List<Row> rows) {
        copyIn(sql, List.of(), rows);
    }

    /** The same, in binary as far as the columns' types, given by OID, and the values allow. */
    public void copyIn(String sql, List<Long> types, List<Row> rows) {
        try {
            CopyBinary binary = isWorthBinary(rows) ? CopyBinary.of(types) : null;
            int sent = binary == null ? 0 : binary.write(rows, openCopy(sql + BINARY));
            if (sent < rows.size()) {
                encoder.write(rows.subList(sent, rows.size()), openCopy(sql));
            }
        } catch (SQLException e) {
            throw Errors.translate(e, address, atSource);
        }
    }

    private static boolean isWorthBinary(List<Row> rows) {
        return rows.size() >= WORTH_BINARY || rows.stream().anyMatch(row -> row.weight() >= WORTH_BINARY_BYTES);
    }

    /** The same for rows that {@link #copyOutBinary} gave. */
    @SuppressWarnings("ByteBufferBackingArray") // They are on the heap, and the offset is used.
    public void copyIn(String sql, EncodedRows rows) {
        ByteBuffer bytes = rows.bytes();
        try {
            openCopy(sql + BINARY)
                    .writeToCopy(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        } catch (SQLException e) {
            throw Errors.translate(e, address, atSource);
        }
    }

    private CopyIn openCopy(String sql) throws SQLException {
        if (copyIn == null || !sql.equals(copyInSql)) {
            finishCopy();
            copyIn = connection.getCopyAPI().copyIn(sql);
            copyInSql = sql;
            if (sql.endsWith(BINARY)) {
                CopyBinary.begin(copyIn);
            }
        }
        return copyIn;
    }

    /** Streams the rows of a query. If the sink throws, the connection is dropped rather than read to the end. */
    public void copyOut(String select, int cells, Consumer<Row> sink) {
        copyOut("COPY (" + select + ") TO STDOUT", CopyText::shorten, line -> sink.accept(CopyText.read(line, cells)));
    }

    /** The same in binary, for rows that begin with a key of so many cells. */
    public BinaryRows copyOutBinary(String select, int keySize, Consumer<EncodedRows> sink) {
        BinaryRows rows = new BinaryRows(keySize, sink);
        copyOut("COPY (" + select + ") TO STDOUT" + BINARY, BinaryRows::shorten, rows::add);
        rows.flush();
        return rows;
    }

    private void copyOut(String sql, Shortener shortener, Consumer<byte[]> sink) {
        call(driver -> {
            LongMessages.install(driver, shortener);
            CopyOut copy = driver.getCopyAPI().copyOut(sql);
            copyingOut = true;
            for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
                sink.accept(line);
            }
            copyingOut = false;
            return copy;
        });
    }

    /** For a session that is about to stream something other than {@link #copyOut}. */
    public void shortenLongMessages(Shortener shortener) {
        LongMessages.install(connection, shortener);
    }

    /** Uses the driver directly. */
    public <T> T call(Call<T> call) {
        if (!isBehindPooler() || connection.getTransactionState() != TransactionState.IDLE) {
            return callAsItIs(call);
        }
        execute("BEGIN");
        try {
            T result = callAsItIs(call);
            callAsItIs(verbatim("COMMIT"));
            return result;
        } catch (RuntimeException e) {
            reset();
            throw e;
        }
    }

    private <T> T callAsItIs(Call<T> call) {
        if (closed || copyingOut) {
            throw new IllegalStateException("The session is closed, or was left in the middle of a read");
        }
        finishCopy();
        try {
            return call.with(connection);
        } catch (SQLException e) {
            throw Errors.translate(e, address, atSource);
        }
    }

    /** Ends an open COPY, so that its errors surface. */
    public void finishCopy() {
        CopyIn open = copyIn;
        copyIn = null;
        try {
            if (open != null) {
                if (copyInSql.endsWith(BINARY)) {
                    CopyBinary.end(open);
                }
                open.endCopy();
            }
        } catch (SQLException e) {
            throw Errors.translate(e, address, atSource);
        }
    }

    /** Commits. The server would answer the COMMIT of a failed transaction by rolling back, with no error. */
    public void commit() {
        finishCopy();
        if (connection.getTransactionState() != TransactionState.OPEN) {
            throw new Failure(
                    Reason.INTERNAL_ERROR,
                    "A transaction that had failed or ended was asked to commit",
                    Problem.REPORT);
        }
        execute("COMMIT");
    }

    boolean isBehindPooler() {
        return settings.behindPooler();
    }

    /** How many fractional digits {@code money} has in the database. */
    public int moneyScale() {
        return settings.moneyScale();
    }

    /** The database's encoding. */
    public String encoding() {
        return settings.encoding();
    }

    public StoredNames names() {
        return names;
    }

    public int minorVersion() {
        return connection.getQueryExecutor().getServerVersionNum() % 10_000;
    }

    public int majorVersion() {
        return connection.getQueryExecutor().getServerVersionNum() / 10_000;
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        boolean reusable = reset();
        closed = true;
        try {
            if (!reusable) {
                connection.abort(Runnable::run);
            }
            release.release(reusable);
        } catch (SQLException e) {
            LOG.debug("Could not close a connection to {}: SQLSTATE {}", address, e.getSQLState());
        }
    }

    private boolean reset() {
        if (copyIn != null || copyingOut || spoilt) {
            return false;
        }
        try {
            if (connection.getTransactionState() != TransactionState.IDLE) {
                execute("ROLLBACK");
            }
            return !connection.isClosed();
        } catch (Failure | SQLException e) {
            return false;
        }
    }

    private static boolean isOneValue(Object parameter) {
        return parameter instanceof CellArray array
                ? array.size() == 1
                : !(parameter instanceof Collection<?> items && items.size() > 1);
    }

    private static void bind(PreparedStatement statement, Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            if (parameters[i] instanceof CellArray array) {
                statement.setObject(i + 1, array);
            } else if (parameters[i] instanceof Collection<?> items) {
                statement.setObject(i + 1, arrayText(items), Types.OTHER);
            } else {
                statement.setObject(i + 1, parameters[i].toString(), Types.OTHER);
            }
        }
    }

    private static String arrayText(Collection<?> items) {
        return items.stream()
                .map(item -> '"' + item.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(",", "{", "}"));
    }

    /** The elements of an array in a result; none for NULL. */
    public static List<String> strings(ResultSet row, String column) throws SQLException {
        java.sql.Array array = row.getArray(column);
        return array == null
                ? List.of()
                : Arrays.stream((Object[]) array.getArray())
                        .map(String::valueOf)
                        .toList();
    }

    public static List<Integer> integers(ResultSet row, String column) throws SQLException {
        java.sql.Array array = row.getArray(column);
        return array == null
                ? List.of()
                : Arrays.stream((Number[]) array.getArray())
                        .map(Number::intValue)
                        .toList();
    }

    @FunctionalInterface
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    public interface Visitor {
        void visit(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    public interface Call<T> {
        T with(BaseConnection driver) throws SQLException;
    }

    @FunctionalInterface
    interface Release {
        void release(boolean reusable) throws SQLException;
    }
}
