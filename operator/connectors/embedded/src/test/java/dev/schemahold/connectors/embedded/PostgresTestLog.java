package dev.schemahold.connectors.embedded;

import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbcsource.PostgresTestDialect;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.format.StoredForm;
import dev.schemahold.testkit.sandbox.Loopback;
import io.debezium.connector.postgresql.PostgresConnector;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's PostgreSQL connector. Each run begins some transactions early, so that every restart has repeats. */
record PostgresTestLog(PostgresTestDialect dialect, String slot) implements VendorLog<PostgresTestLog.Place> {
    private static final int REPEATED = 4;
    private static final StoredForm<Place> FORM = StoredForm.object(json -> new Place(
            json.required("ends", StoredForm.LONG.list(), Place::ends),
            json.required("ids", StoredForm.TEXT.list(), Place::ids)));

    /** The last few transactions' ids, and the LSNs before, between and after them. */
    record Place(List<Long> ends, List<String> ids) {
        long end() {
            return ends.get(ends.size() - 1);
        }
    }

    @Override
    public Class<? extends SourceConnector> connector() {
        return PostgresConnector.class;
    }

    @Override
    public Map<String, String> settings(Session session, Collection<SourceTable> tables) {
        Properties login = dialect.address().properties();
        Map<String, String> settings = new HashMap<>(Map.of(
                // A replication connection is not an ordinary one.
                "database.connection.factory.class", "",
                "database.hostname", Loopback.ADDRESS,
                "database.port", dialect.address().jdbcUrl().replaceFirst(".*:([0-9]+)/.*", "$1"),
                "database.dbname", session.text("SELECT current_database()"),
                "database.user", login.getProperty("user"),
                "database.password", login.getProperty("password"),
                "database.sslmode", "disable"));
        settings.putAll(Map.of(
                "plugin.name", "pgoutput",
                "slot.name", slot,
                "slot.retry.delay.ms", "50",
                "slot.max.retries", "200",
                "publication.name", slot,
                "publication.autocreate.mode", "disabled",
                "lsn.flush.mode", "manual",
                "decimal.handling.mode", "string",
                "interval.handling.mode", "string",
                "poll.interval.ms", "5"));
        return settings;
    }

    @Override
    public StoredForm<Place> form() {
        return FORM;
    }

    @Override
    public Place start(Session session) {
        String lsn =
                session.text("SELECT lsn - '0/0' FROM pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        return new Place(List.of(Long.valueOf(lsn)), List.of());
    }

    /** With no LSN, the connector begins where the slot stands. */
    @Override
    public Map<String, Object> offset(Place position) {
        return Map.of("ts_usec", 0L);
    }

    @Override
    public Place advance(Place position, SourceRecord record) {
        if (!Records.endsTransaction(record)
                || Long.parseLong(Records.offset(record, "lsn_commit")) <= position.end()) {
            return position;
        }
        int old = position.ids().size() < REPEATED ? 0 : 1;
        return new Place(
                Stream.concat(
                                position.ends().stream().skip(old),
                                Stream.of(Long.valueOf(Records.offset(record, "lsn_commit"))))
                        .toList(),
                Stream.concat(position.ids().stream().skip(old), Stream.of(Records.offset(record, "txId")))
                        .toList());
    }

    @Override
    public String transaction(Envelope event) {
        return event.sourceText("txId");
    }

    @Override
    public boolean isRepeat(Place position, Envelope event) {
        return position.ids().contains(transaction(event));
    }

    @Override
    public Predicate<String> visibleIn(String snapshot) {
        String[] parts = snapshot.split(":", -1);
        List<String> open = List.of(parts[2].split(",", -1));
        return id -> Long.parseLong(id) < Long.parseLong(parts[1]) && !open.contains(id);
    }

    @Override
    public boolean placesSnapshotsExactly() {
        return true;
    }

    @Override
    public Entry entry(Session session, TableName table) {
        return new Entry(session.text("SELECT pg_current_snapshot()"), "");
    }

    @Override
    public Map<TableName, Incarnation> incarnations(Session session, Collection<TableName> tables) {
        return session
                .query(
                        "SELECT nspname, relname, c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE "
                                + dialect.syntax().among("nspname", "relname", tables),
                        row -> Map.entry(
                                new TableName(row.getString(1), row.getString(2)),
                                new Incarnation(row.getString(3), "")))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public Map<TableName, Problem> refusals(Session session, List<SourceTable> tables) {
        return Map.of();
    }

    @Override
    public void requireLog(Session session, Place position, Map<TableName, String> entries) {
        String from = "'0/0'::pg_lsn + " + position.ends().get(0);
        List<String> reaches = whenFree(
                session,
                slot,
                "CASE WHEN confirmed_flush_lsn <= " + from + " THEN pg_replication_slot_advance(slot_name, " + from
                        + ")::text ELSE 'lost' END");
        if (reaches.isEmpty() || reaches.contains("lost")) {
            throw Losses.log("the slot has gone");
        }
    }

    /** Takes the slot from any reader, and evaluates the expression on its row, if it has one. */
    static List<String> whenFree(Session session, String slot, String expression) {
        String row = " FROM pg_replication_slots WHERE slot_name = '" + slot + "'";
        return await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .ignoreException(Failure.class)
                .until(
                        () -> {
                            session.texts("SELECT pg_terminate_backend(active_pid)" + row);
                            return session.texts("SELECT " + expression + row);
                        },
                        Objects::nonNull);
    }

    @Override
    public Head<Place> head(Sessions sessions, Collection<TableName> tables) {
        try (Session session = sessions.pooled()) {
            long marker = Long.parseLong(session.text("SELECT pg_logical_emit_message(true, 'check', '') - '0/0'"));
            return (position, heartbeats) -> Optional.of(position).filter(at -> at.end() >= marker);
        }
    }

    /** The connector moves a time with a zone to UTC, reads money as a double, and sends no dimensions of an array. */
    @Override
    public boolean carries(DataType type) {
        return !(type.values() instanceof Values.ArrayOf)
                && !type.sql().matches("money|time(\\(.\\))? with time zone|bit varying.*");
    }
}
