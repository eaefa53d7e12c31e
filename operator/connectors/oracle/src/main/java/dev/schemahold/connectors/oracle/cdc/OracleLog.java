package dev.schemahold.connectors.oracle.cdc;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.debezium.RowDecoder;
import dev.schemahold.connectors.embedded.Records;
import dev.schemahold.connectors.embedded.VendorLog;
import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.connectors.oracle.OracleDialect;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.spi.format.StoredForm;
import io.debezium.connector.oracle.CommitScn;
import io.debezium.connector.oracle.OracleConnector;
import io.debezium.connector.oracle.Scn;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's Oracle connector. A transaction's id is the SCN of its commit, a slash, and its XID. */
public final class OracleLog implements VendorLog<OracleLog.Position> {
    private static final StoredForm<Position> FORM = StoredForm.object(json -> new Position(
            json.required("scn", StoredForm.TEXT, Position::scn),
            json.required("commits", StoredForm.TEXT, Position::commits),
            json.required("resetlogs", StoredForm.TEXT, Position::resetlogs)));
    private static final Pattern LOST = Pattern.compile(
            "LogFileNotFoundException|do not contain the offset scn|is no longer available on the server");
    private static final Pattern DENIED = Pattern.compile("ORA-(01031|00942|01950|01536|01435|41900)");

    private final OracleDialect dialect;
    private final MinedTables tables;

    /**
     * A place in the redo log.
     *
     * @param scn mining goes on after this, which is before the start of every transaction that was open
     * @param commits the last commit of each redo thread, as the connector spells them; empty before the first
     * @param resetlogs the SCN at which the database's incarnation began
     */
    public record Position(String scn, String commits, String resetlogs) {
        CommitScn handled() {
            return commits.isEmpty() ? CommitScn.empty() : CommitScn.valueOf(commits);
        }
    }

    public OracleLog(OracleDialect dialect) {
        this.dialect = dialect;
        tables = new MinedTables(dialect.syntax());
    }

    @Override
    public Class<? extends SourceConnector> connector() {
        return OracleConnector.class;
    }

    /** The connector can either see changes of large objects, or read rows that are older than their table's last DDL. */
    @Override
    public Map<String, String> settings(Session session, Collection<SourceTable> followed) {
        boolean largeObjects = followed.stream()
                .flatMap(table -> table.columns().stream())
                .anyMatch(column -> OracleValues.isLarge(column.type()));
        String pluggable = pluggable(session);
        String database = database(session, "name");
        Map<String, String> settings = new HashMap<>(Map.of(
                "database.url",
                dialect.server().jdbcUrl(),
                "database.user",
                dialect.address().user(),
                "database.dbname",
                database,
                "schema.history.internal.database",
                pluggable.isEmpty() ? database : pluggable,
                "lob.enabled",
                Boolean.toString(largeObjects),
                "log.mining.strategy",
                largeObjects ? "online_catalog" : "hybrid",
                // Any other value gives up on a transaction that is too old or too large.
                "log.mining.transaction.retention.ms",
                "0",
                "log.mining.buffer.transaction.events.threshold",
                "0",
                "log.mining.window.max.ms",
                "0"));
        settings.put("converters", "text");
        settings.put("text.type", MinedText.class.getName());
        if (!pluggable.isEmpty()) {
            settings.put("database.pdb.name", pluggable);
        }
        return settings;
    }

    /** The name of the pluggable database that the URL names; empty where it names none. */
    private String pluggable(Session session) {
        String name = session.text(
                "SELECT CASE WHEN SYS_CONTEXT('USERENV', 'CON_ID') > 2 THEN SYS_CONTEXT('USERENV', 'CON_NAME') ELSE '-' END FROM dual");
        if (name.equals("-")) {
            return "";
        }
        if (!session.text("SELECT common FROM user_users").equals("YES")) {
            throw new Failure(
                    Reason.SERVER_NOT_PREPARED,
                    "The log of a pluggable database is mined from the root container, which takes a common user",
                    "Connect as one, such as C##SCHEMAHOLD");
        }
        return name;
    }

    private String database(Session session, String column) {
        return dictionary(session, "SELECT " + column + " FROM v$database");
    }

    private String dictionary(Session session, String query) {
        return session.privileged(
                        query,
                        "the database's state",
                        "GRANT SELECT_CATALOG_ROLE TO " + dialect.address().user())
                .get(0);
    }

    private String now(Session session) {
        return new BigInteger(database(session, "TO_CHAR(current_scn)")).toString();
    }

    private String resetlogs(Session session) {
        return database(session, "TO_CHAR(resetlogs_change#)");
    }

    @Override
    public StoredForm<Position> form() {
        return FORM;
    }

    @Override
    public Position start(Session session) {
        String now = now(session);
        String oldest = dictionary(
                session,
                "SELECT TO_CHAR(LEAST(NVL(MIN(start_scn), " + now + "), " + now
                        + ") - 1) FROM gv$transaction WHERE start_scn > 1");
        return new Position(oldest, "", resetlogs(session));
    }

    /** The connector skips what is older than its own snapshot, and it takes none. */
    @Override
    public Map<String, Object> offset(Position position) {
        Map<String, Object> offset = new HashMap<>(Map.of("scn", position.scn(), "snapshot_scn", "0"));
        if (!position.commits().isEmpty()) {
            offset.put("commit_scn", position.commits());
        }
        return offset;
    }

    @Override
    public Position advance(Position position, SourceRecord record) {
        String scn = Records.offset(record, "scn");
        return scn.matches("[0-9]+")
                ? new Position(scn, Records.offset(record, "commit_scn"), position.resetlogs())
                : position;
    }

    @Override
    public String transaction(Envelope event) {
        return event.sourceText("commit_scn") + "/" + event.sourceText("txId");
    }

    @Override
    public boolean isRepeat(Position position, Envelope event) {
        return position.handled()
                .hasBeenHandled(
                        Integer.parseInt(event.sourceText("redo_thread")),
                        Scn.valueOf(event.sourceText("commit_scn")),
                        event.sourceText("txId"));
    }

    @Override
    public Predicate<String> visibleIn(String snapshot) {
        BigInteger scn = new BigInteger(snapshot);
        return id -> new BigInteger(id.substring(0, id.indexOf('/'))).compareTo(scn) <= 0;
    }

    @Override
    public boolean placesSnapshotsExactly() {
        return true;
    }

    @Override
    public Entry entry(Session session, TableName table) {
        return new Entry(now(session), tables.ddl(session, table));
    }

    @Override
    public Map<TableName, Incarnation> incarnations(Session session, Collection<TableName> names) {
        Map<TableName, Incarnation> found = new HashMap<>();
        tables.list(session, names)
                .forEach((name, table) -> found.put(name, new Incarnation(table.id(), table.logGroup())));
        return found;
    }

    @Override
    public Map<TableName, Problem> refusals(Session session, List<SourceTable> followed) {
        return tables.refusals(session, followed);
    }

    /** The connector finds out by itself that a log file has gone. */
    @Override
    public void requireLog(Session session, Position position, Map<TableName, String> entries) {
        if (!resetlogs(session).equals(position.resetlogs())
                || new BigInteger(now(session)).compareTo(new BigInteger(position.scn())) < 0) {
            throw Losses.log("the database has been restored or flashed back");
        }
    }

    /** The connector commits to a table of its own each time that it mines, so a later commit always comes. */
    @Override
    public Head<Position> head(Sessions sessions, Collection<TableName> names) {
        try (Session session = sessions.pooled()) {
            return after(now(session));
        }
    }

    static Head<Position> after(String scn) {
        return (position, heartbeats) -> Optional.of(position)
                .filter(at -> !at.commits().isEmpty()
                        && at.handled().getMaxCommittedScn().compareTo(Scn.valueOf(scn)) > 0);
    }

    @Override
    public boolean carries(DataType type) {
        return OracleValues.carries(type);
    }

    @Override
    public ValueFit fit(RowDecoder.Column field, DataType column) {
        return OracleValues.fit(field.type(), column);
    }

    @Override
    public Optional<Failure> diagnose(String messages) {
        if (LOST.matcher(messages).find()) {
            return Optional.of(Losses.log("the archived logs no longer reach back to the last change that was read"));
        }
        return DENIED.matcher(messages).find()
                ? Optional.of(
                        new Failure(
                                Reason.PERMISSION_DENIED,
                                "The user may not mine the log",
                                "Run: GRANT LOGMINING, SELECT ANY TRANSACTION, SELECT_CATALOG_ROLE, EXECUTE_CATALOG_ROLE, CREATE TABLE, SET CONTAINER TO "
                                        + dialect.address().user()
                                        + ", for all containers if there are any, and give it a quota in its default tablespace"))
                : Optional.empty();
    }
}
