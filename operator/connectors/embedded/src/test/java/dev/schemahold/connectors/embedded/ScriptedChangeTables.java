package dev.schemahold.connectors.embedded;

import static java.util.stream.Collectors.toMap;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.core.Problem;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.spi.format.StoredForm;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/**
 * A connector that sends what a test gives it, as SQL Server's would: with no borders between transactions, and at each start from the
 * beginning. A position is the number of a commit.
 */
public final class ScriptedChangeTables extends SourceConnector implements VendorLog<Long> {
    static final List<SourceRecord> SCRIPT = new CopyOnWriteArrayList<>();
    static final AtomicInteger STARTS = new AtomicInteger();
    static final AtomicLong CLEANED_UP_TO = new AtomicLong();

    private static final Schema IMAGE = SchemaBuilder.struct()
            .optional()
            .field("id", Schema.INT32_SCHEMA)
            .field("n", Schema.OPTIONAL_INT32_SCHEMA)
            .build();
    private static final Schema SOURCE = SchemaBuilder.struct()
            .field("schema", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .field("commit", Schema.INT64_SCHEMA)
            .build();
    private static final Schema EVENT = SchemaBuilder.struct()
            .field("before", IMAGE)
            .field("after", IMAGE)
            .field("source", SOURCE)
            .field("op", Schema.STRING_SCHEMA)
            .build();
    private static final Schema HEARTBEAT =
            SchemaBuilder.struct().name("Heartbeat").build();

    /** Sends each record of the script once. */
    public static final class Sender extends SourceTask {
        private int sent;

        @Override
        public void start(Map<String, String> settings) {
            STARTS.incrementAndGet();
        }

        @Override
        public List<SourceRecord> poll() throws InterruptedException {
            Thread.sleep(5);
            List<SourceRecord> rest = SCRIPT.stream().skip(sent).toList();
            sent += rest.size();
            return rest;
        }

        @Override
        public void stop() {}

        @Override
        public String version() {
            return "1";
        }
    }

    static SourceRecord insert(long commit, int id) {
        return record(
                commit,
                new Struct(EVENT)
                        .put("op", "c")
                        .put("after", new Struct(IMAGE).put("id", id).put("n", 7))
                        .put(
                                "source",
                                new Struct(SOURCE)
                                        .put("schema", "public")
                                        .put("table", "t")
                                        .put("commit", commit)));
    }

    static SourceRecord heartbeat(long commit) {
        return record(commit, new Struct(HEARTBEAT));
    }

    private static SourceRecord record(long commit, Struct value) {
        return new SourceRecord(Map.of(), Map.of("commit", commit), "", value.schema(), value);
    }

    @Override
    public void start(Map<String, String> settings) {}

    @Override
    public Long start(Session session) {
        return 0L;
    }

    @Override
    public Class<? extends Task> taskClass() {
        return Sender.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int most) {
        return List.of(Map.of());
    }

    @Override
    public void stop() {}

    @Override
    public ConfigDef config() {
        return new ConfigDef();
    }

    @Override
    public String version() {
        return "1";
    }

    @Override
    public Class<? extends SourceConnector> connector() {
        return ScriptedChangeTables.class;
    }

    @Override
    public Map<String, String> settings(Session session, Collection<SourceTable> tables) {
        return Map.of();
    }

    @Override
    public boolean readsChangeTables() {
        return true;
    }

    @Override
    public StoredForm<Long> form() {
        return StoredForm.LONG;
    }

    @Override
    public Map<String, Object> offset(Long position) {
        return Map.of("commit", position);
    }

    @Override
    public Long advance(Long position, SourceRecord record) {
        return Math.max(position, Long.parseLong(Records.offset(record, "commit")));
    }

    @Override
    public String transaction(Envelope event) {
        return event.sourceText("commit");
    }

    @Override
    public boolean isRepeat(Long position, Envelope event) {
        return visibleIn(position.toString()).test(transaction(event));
    }

    @Override
    public Predicate<String> visibleIn(String snapshot) {
        return commit -> Long.parseLong(commit) <= Long.parseLong(snapshot);
    }

    @Override
    public boolean placesSnapshotsExactly() {
        return false;
    }

    @Override
    public Entry entry(Session session, TableName table) {
        return new Entry("0", "");
    }

    @Override
    public Map<TableName, Incarnation> incarnations(Session session, Collection<TableName> tables) {
        String instance = session.text("SELECT coalesce(obj_description('t'::regclass), '')");
        return tables.stream().collect(toMap(name -> name, name -> new Incarnation("", instance)));
    }

    @Override
    public Map<TableName, Problem> refusals(Session session, List<SourceTable> tables) {
        return Map.of();
    }

    @Override
    public void requireLog(Session session, Long position, Map<TableName, String> entries) {
        if (position < CLEANED_UP_TO.get()) {
            throw Losses.log("it was cleaned up");
        }
    }

    @Override
    public Head<Long> head(Sessions sessions, Collection<TableName> tables) {
        return (position, heartbeats) -> Optional.of(position).filter(at -> at >= 2);
    }

    @Override
    public boolean carries(DataType type) {
        return true;
    }
}
