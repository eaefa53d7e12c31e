package dev.schemahold.connectors.sqlserver.cdc;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.debezium.RowDecoder;
import dev.schemahold.connectors.embedded.Records;
import dev.schemahold.connectors.embedded.VendorLog;
import dev.schemahold.connectors.jdbc.DatabaseUrl;
import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbcsource.session.ServerAddress;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.connectors.sqlserver.SqlServerDialect;
import dev.schemahold.core.Problem;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.spi.format.StoredForm;
import io.debezium.connector.sqlserver.SqlServerConnector;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's SQL Server connector. A position, like a transaction's id, is the LSN of a commit in 20 hex digits. */
public final class SqlServerLog implements VendorLog<String> {
    private static final int LSN_DIGITS = 20;
    private static final StoredForm<String> FORM =
            StoredForm.object(json -> json.required("commit", StoredForm.TEXT, lsn -> lsn));

    private final SqlServerDialect dialect;
    private final CaptureInstances instances;

    public SqlServerLog(SqlServerDialect dialect) {
        this.dialect = dialect;
        instances = new CaptureInstances(dialect.syntax(), dialect.address().user());
    }

    @Override
    public Class<? extends SourceConnector> connector() {
        return SqlServerConnector.class;
    }

    @Override
    public Map<String, String> settings(Session session, Collection<SourceTable> tables) {
        ServerAddress address = dialect.address();
        if (address.database().contains(",")) {
            throw DatabaseUrl.invalid(
                    "Mode cdc cannot read a database whose name has a comma", "Rename it, or use another mode");
        }
        return Map.of(
                "database.hostname", address.host(),
                "database.port", Integer.toString(address.port()),
                "database.user", address.user(),
                "database.names", address.database(),
                "data.query.mode", "direct",
                // It would refuse a capture instance that is newer than the last captured commit.
                "internal.log.position.check.enable", "false",
                "provide.transaction.metadata", "false",
                "include.schema.changes", "false",
                // So there is one after each poll that finds nothing.
                "heartbeat.interval.ms", "100");
    }

    @Override
    public boolean readsChangeTables() {
        return true;
    }

    @Override
    public StoredForm<String> form() {
        return FORM;
    }

    @Override
    public String start(Session session) {
        return instances.captured(session);
    }

    /** The connector begins with that transaction again. */
    @Override
    public Map<String, Object> offset(String position) {
        return Map.of("commit_lsn", position);
    }

    @Override
    public String advance(String position, SourceRecord record) {
        String lsn = digits(Records.offset(record, "commit_lsn"));
        return lsn.length() == LSN_DIGITS ? later(position, lsn) : position;
    }

    static String later(String one, String other) {
        return one.compareTo(other) >= 0 ? one : other;
    }

    private static String digits(String lsn) {
        return lsn.replace(":", "").toUpperCase(Locale.ROOT);
    }

    @Override
    public String transaction(Envelope event) {
        return digits(event.sourceText("commit_lsn"));
    }

    @Override
    public boolean isRepeat(String position, Envelope event) {
        return visibleIn(position).test(transaction(event));
    }

    @Override
    public Predicate<String> visibleIn(String snapshot) {
        return commit -> snapshot.length() >= LSN_DIGITS && commit.compareTo(snapshot.substring(0, LSN_DIGITS)) <= 0;
    }

    /** A snapshot also sees the commits that had yet to be captured. */
    @Override
    public boolean placesSnapshotsExactly() {
        return false;
    }

    /** Its position is followed by the id of the change table that has the changes from there on. */
    @Override
    public Entry entry(Session session, TableName table) {
        String captured = instances.captured(session);
        return new Entry(
                Optional.ofNullable(instances.newest(session).get(table))
                        .map(instance -> later(captured, instance.start()) + instance.id())
                        .orElse(captured),
                "");
    }

    @Override
    public Map<TableName, Incarnation> incarnations(Session session, Collection<TableName> tables) {
        Map<TableName, CaptureInstances.Instance> newest = instances.newest(session);
        Map<TableName, Incarnation> found = new HashMap<>();
        instances
                .tableIds(session, tables)
                .forEach((name, id) -> found.put(
                        name,
                        new Incarnation(
                                id,
                                Optional.ofNullable(newest.get(name))
                                        .map(CaptureInstances.Instance::id)
                                        .orElse(""))));
        return found;
    }

    @Override
    public Map<TableName, Problem> refusals(Session session, List<SourceTable> tables) {
        return instances.refusals(session, tables);
    }

    @Override
    public void requireLog(Session session, String position, Map<TableName, String> entries) {
        if (!instances.knows(session, position)) {
            throw Losses.log("the database has been restored, or its change data capture was turned off");
        }
        for (CaptureInstances.Instance instance : instances.all(session)) {
            String entry = entries.getOrDefault(instance.table(), "");
            if (entry.length() > LSN_DIGITS
                    && entry.substring(LSN_DIGITS).equals(instance.id())
                    && instance.start().compareTo(later(position, entry.substring(0, LSN_DIGITS))) > 0) {
                throw Losses.log(
                        "the cleanup job has removed changes of " + instance.table() + " that had not been read");
            }
        }
    }

    @Override
    public Head<String> head(Sessions sessions, Collection<TableName> tables) {
        return new CaptureHead(sessions::pooled, instances, List.copyOf(tables));
    }

    @Override
    public boolean carries(DataType type) {
        return SqlServerValues.carries(type);
    }

    @Override
    public ValueFit fit(RowDecoder.Column field, DataType column) {
        return SqlServerValues.fit(field.type(), column, ZoneId.systemDefault());
    }
}
