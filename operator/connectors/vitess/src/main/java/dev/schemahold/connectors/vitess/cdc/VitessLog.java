package dev.schemahold.connectors.vitess.cdc;

import static java.util.stream.Collectors.toMap;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.debezium.RowDecoder;
import dev.schemahold.connectors.embedded.Records;
import dev.schemahold.connectors.embedded.VendorLog;
import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.connectors.sql.mysql.MySqlAddress;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.spi.format.StoredForm;
import io.debezium.connector.vitess.VitessConnector;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's Vitess connector. A transaction's id is its shard's GTIDs once it had committed, a space, and the shard. */
public final class VitessLog implements VendorLog<ShardPositions> {
    /** VTGate sends one for each second in which it had nothing else to send. */
    private static final int QUIET_HEARTBEATS = 10;

    private static final Pattern LOST = Pattern.compile("errno 1236|purged required binary logs|GTIDSet Mismatch");

    private final MySqlAddress address;
    private final int port;
    private final Function<Session, ShardPositions> positions;

    /** Takes what asks where the shards stand. */
    public VitessLog(MySqlAddress address, int port, Function<Session, ShardPositions> positions) {
        this.address = address;
        this.port = port;
        this.positions = positions;
    }

    /** Why this Connection cannot have mode cdc, if so. */
    static Optional<Problem> refusal(MySqlAddress address, int port) {
        if (address.tls() != MySqlAddress.Tls.DISABLED) {
            return Optional.of(
                    new Problem(
                            Reason.INVALID_STREAM,
                            "mode cdc can read VStream only without TLS, so it cannot read PlanetScale",
                            "Use the mode incremental or full. For your own VTGate on a network that you trust, add ssl-mode=DISABLED and grpcPort to the URL"));
        }
        return port == 0
                ? Optional.of(new Problem(
                        Reason.INVALID_STREAM,
                        "mode cdc reads VStream from VTGate's gRPC port",
                        "Add it to the URL, as in grpcPort=15991"))
                : Optional.empty();
    }

    @Override
    public Class<? extends SourceConnector> connector() {
        return VitessConnector.class;
    }

    @Override
    public Map<String, String> settings(Session session, Collection<SourceTable> tables) {
        return Map.of(
                "database.hostname", address.host().substring(0, address.host().lastIndexOf(':')),
                "database.port", Integer.toString(port),
                "database.user", address.user(),
                "database.password", address.properties(address.tls()).getProperty("password"),
                "vitess.keyspace", address.database(),
                "vitess.tablet.type", "MASTER",
                "vitess.grpc.max_inbound_message_size", Integer.toString(Integer.MAX_VALUE),
                "snapshot.mode", "never",
                "bigint.unsigned.handling.mode", "string");
    }

    @Override
    public StoredForm<ShardPositions> form() {
        return ShardPositions.FORM;
    }

    @Override
    public ShardPositions start(Session session) {
        return positions.apply(session);
    }

    @Override
    public Map<String, Object> offset(ShardPositions position) {
        return Map.of("vgtid", position.vgtid(address.database()));
    }

    /** The offset of a statement, and of the heartbeats after it, is the place before it. */
    @Override
    public ShardPositions advance(ShardPositions position, SourceRecord record) {
        String own = Records.source(record, "vgtid");
        ShardPositions next = ShardPositions.parse(own.isEmpty() ? Records.offset(record, "vgtid") : own);
        return position.hasAll(next) ? position : next;
    }

    @Override
    public String transaction(Envelope event) {
        String shard = event.sourceText("shard");
        return ShardPositions.parse(event.sourceText("vgtid")).executed().get(shard) + " " + shard;
    }

    @Override
    public boolean isRepeat(ShardPositions position, Envelope event) {
        return has(position, transaction(event));
    }

    @Override
    public Predicate<String> visibleIn(String snapshot) {
        ShardPositions seen = ShardPositions.FORM.read(snapshot);
        return id -> has(seen, id);
    }

    private static boolean has(ShardPositions position, String transaction) {
        int space = transaction.indexOf(' ');
        return position.has(transaction.substring(space + 1), transaction.substring(0, space));
    }

    /** Each read of a table comes after its position. */
    @Override
    public boolean placesSnapshotsExactly() {
        return false;
    }

    @Override
    public Entry entry(Session session, TableName table) {
        return new Entry(ShardPositions.FORM.write(positions.apply(session)), "");
    }

    /** Tables have no ids, and the log has the statements that replace one. */
    @Override
    public Map<TableName, Incarnation> incarnations(Session session, Collection<TableName> tables) {
        return tables.stream().collect(toMap(name -> name, name -> new Incarnation("", "")));
    }

    @Override
    public Map<TableName, Problem> refusals(Session session, List<SourceTable> tables) {
        Map<TableName, Problem> refused = new HashMap<>();
        Set<TableName> cascading = Set.copyOf(session.query(
                "SELECT table_name FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()"
                        + " AND (delete_rule NOT IN ('RESTRICT', 'NO ACTION') OR update_rule NOT IN ('RESTRICT', 'NO ACTION'))",
                row -> new TableName(address.database(), row.getString(1))));
        for (SourceTable table : tables) {
            if (!table.name().schema().equals(address.database())) {
                refused.put(
                        table.name(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "mode cdc reads only the keyspace that the URL names",
                                "Give this one a Connection of its own"));
            } else if (table.name().name().matches(".*[.`].*")) {
                refused.put(
                        table.name(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "the changes of a table whose name has a dot or a backtick cannot be read",
                                "Use another mode"));
            } else if (cascading.contains(table.name())) {
                refused.put(
                        table.name(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "it has a foreign key that cascades or sets NULL, whose changes the log may lack",
                                "Use mode full"));
            }
        }
        return refused;
    }

    /** VStream says so itself when a binary log has been purged. */
    @Override
    public void requireLog(Session session, ShardPositions position, Map<TableName, String> entries) {
        ShardPositions now = positions.apply(session);
        if (position.executed().entrySet().stream()
                .anyMatch(shard ->
                        now.executed().containsKey(shard.getKey()) && !now.has(shard.getKey(), shard.getValue()))) {
            throw Losses.log("a shard lacks transactions that were read from it, as after a restore");
        }
    }

    /** The connector hides the GTID of a statement about no followed table until another transaction comes, so quiet counts too. */
    @Override
    public Head<ShardPositions> head(Sessions sessions, Collection<TableName> tables) {
        try (Session session = sessions.pooled()) {
            ShardPositions now = positions.apply(session);
            return (position, heartbeats) ->
                    Optional.of(position).filter(at -> at.hasAll(now) || heartbeats >= QUIET_HEARTBEATS);
        }
    }

    @Override
    public boolean carries(DataType type) {
        return VitessValues.carries(type);
    }

    @Override
    public ValueFit fit(RowDecoder.Column field, DataType column) {
        return VitessValues.fit(field.type(), column);
    }

    @Override
    public Optional<Failure> diagnose(String messages) {
        String where = "VStream at port " + port + " of " + address;
        if (LOST.matcher(messages).find()) {
            return Optional.of(
                    Losses.log("a shard's binary log no longer reaches back to the last change that was read"));
        } else if (messages.contains("UNAUTHENTICATED") || messages.contains("PERMISSION_DENIED")) {
            return Optional.of(new Failure(
                    Reason.AUTHENTICATION_FAILED,
                    where + " refused the login",
                    "Give the same user and password to VTGate's gRPC service"));
        } else if (messages.contains("StatusRuntimeException") || messages.contains("Unable to connect")) {
            return Optional.of(new Failure(
                    Reason.UNREACHABLE,
                    where + " cannot be read",
                    "Check grpcPort, that every shard is serving, and VTGate's own log"));
        }
        return Optional.empty();
    }
}
