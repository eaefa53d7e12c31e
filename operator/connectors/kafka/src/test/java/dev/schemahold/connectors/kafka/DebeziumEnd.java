package dev.schemahold.connectors.kafka;

import static org.awaitility.Awaitility.await;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.KafkaConnect;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.ForwardingEnd;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A database as a flow sees it through Debezium and Kafka. Each statement returns once the connector has sent what it changed. */
final class DebeziumEnd implements ForwardingEnd {
    /** What the manual advises. */
    static final Map<String, String> ADVISED = Map.of(
            "column.propagate.source.type", ".*",
            "decimal.handling.mode", "string",
            "interval.handling.mode", "string",
            "skipped.operations", "none",
            "value.converter", "org.apache.kafka.connect.json.JsonConverter",
            "value.converter.replace.null.with.default", "false");

    private static final AtomicInteger COUNT = new AtomicInteger();

    private final End database;
    private final int number = COUNT.incrementAndGet();
    private final String prefix = "dbz" + number;
    private final Map<String, String> settings = new HashMap<>();
    private final String barrier;
    private final KafkaConsumer<String, String> consumer;
    private final List<String> notifications = new ArrayList<>();
    private KafkaConnect connect;
    private String parameters = "";
    private long beats;
    private long heard;
    private boolean repeated;

    private DebeziumEnd(End database, String barrierSchema) {
        this.database = database;
        barrier = barrierSchema + ".beat";
        Map<String, Object> client = Servers.client();
        client.putAll(Map.of("auto.offset.reset", "earliest", "fetch.max.wait.ms", 20));
        consumer = new KafkaConsumer<>(client, new StringDeserializer(), new StringDeserializer());
        settings.putAll(
                Map.of("topic.prefix", prefix, "poll.interval.ms", "10", "database.hostname", Loopback.ADDRESS));
    }

    static DebeziumEnd of(PostgresEnd end) {
        DebeziumEnd debezium = new DebeziumEnd(end, "barrier");
        Database database = end.database();
        end.execute("CREATE SCHEMA barrier; CREATE TABLE barrier.beat (n bigint PRIMARY KEY)");
        end.administer("CREATE PUBLICATION dbz_publication FOR ALL TABLES");
        debezium.settings.putAll(Map.of(
                "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
                "plugin.name", "pgoutput",
                "slot.name", debezium.prefix,
                "database.port", Integer.toString(database.port()),
                "database.user", database.user(),
                "database.password", database.password(),
                "database.dbname", database.name()));
        return debezium;
    }

    static DebeziumEnd of(MySqlEnd end) {
        String schema = end.schema() + "_barrier";
        DebeziumEnd debezium = new DebeziumEnd(end, schema);
        end.administer("CREATE DATABASE " + schema + "; CREATE TABLE " + schema + ".beat (n bigint PRIMARY KEY)");
        end.administer("GRANT SELECT, RELOAD, SHOW DATABASES, LOCK TABLES ON *.* TO " + end.schema());
        debezium.settings.putAll(Map.of(
                "connector.class", "io.debezium.connector.mysql.MySqlConnector",
                "database.port", Integer.toString(end.server().port()),
                "database.user", end.schema(),
                "database.password", end.password(),
                "database.server.id", Integer.toString(7000 + debezium.number),
                "database.include.list", end.schema() + "," + schema,
                "schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory"));
        return debezium;
    }

    DebeziumEnd with(Map<String, String> more) {
        settings.putAll(more);
        return this;
    }

    DebeziumEnd withUrl(String parameter) {
        parameters += "&" + parameter;
        return this;
    }

    DebeziumEnd withSignals() {
        database.execute("CREATE TABLE barrier.signals (id text PRIMARY KEY, type text, data text)");
        Servers.create(prefix + "-signals", 1, Map.of());
        Servers.create(prefix + "-notifications", 1, Map.of());
        return withUrl("signalTopic=" + prefix + "-signals")
                .with(Map.of(
                        "signal.enabled.channels", "source,kafka",
                        "signal.kafka.topic", prefix + "-signals",
                        "signal.kafka.groupId", prefix,
                        "signal.kafka.bootstrap.servers", Servers.kafka().address(),
                        "signal.kafka.poll.timeout.ms", "50",
                        "signal.consumer.auto.offset.reset", "earliest",
                        "signal.poll.interval.ms", "100",
                        "signal.data.collection", "barrier.signals",
                        "notification.enabled.channels", "sink",
                        "notification.sink.topic.name", prefix + "-notifications"));
    }

    /** Starts the connector, which takes a snapshot the first time. */
    DebeziumEnd on(KafkaConnect worker) {
        if (connect == null) {
            Servers.create(prefix + "." + barrier, 1, Map.of());
            consumer.assign(Stream.of(prefix + "." + barrier, prefix + "-notifications")
                    .limit(parameters.contains("signalTopic") ? 2 : 1)
                    .map(topic -> new TopicPartition(topic, 0))
                    .toList());
        }
        connect = worker;
        worker.put(prefix, settings);
        if (settings.get("connector.class").contains("postgres")) {
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> !database.query(
                                    "SELECT FROM pg_replication_slots WHERE confirmed_flush_lsn IS NOT NULL AND slot_name = '"
                                            + prefix + "'")
                            .isEmpty());
        }
        // The first may come with the snapshot.
        catchUp();
        catchUp();
        return this;
    }

    boolean hasRepeated() {
        return repeated;
    }

    String topic(String table) {
        return prefix + "." + schema() + "." + table;
    }

    /** Waits for a row that is written now to come through. */
    private synchronized void catchUp() {
        if (connect == null) {
            return;
        }
        database.administer("INSERT INTO " + barrier + " VALUES (" + ++beats + ")");
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> {
                    ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(500));
                    if (records.isEmpty()) {
                        connect.requireHealthy(prefix);
                    }
                    for (ConsumerRecord<String, String> record : records) {
                        if (record.topic().endsWith("-notifications")) {
                            notifications.add(record.value());
                        } else {
                            repeated |= beat(record) <= heard;
                            heard = Math.max(heard, beat(record));
                        }
                    }
                    return heard >= beats;
                });
    }

    /** Rows come once each and in order, unless the connector was killed, which is only tested in JSON. */
    private static long beat(ConsumerRecord<String, String> record) {
        Matcher number = Pattern.compile("\"payload\":\\{\"n\":([0-9]+)").matcher(record.key());
        return number.find() ? Long.parseLong(number.group(1)) : record.offset() + 1;
    }

    /** Waits until the connector has done what it was signalled to. */
    synchronized void awaitSnapshots() {
        long signals = Servers.end(new TopicPartition(prefix + "-signals", 0));
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .until(() -> {
                    catchUp();
                    return notifications.stream()
                                    .filter(text -> text.contains("Incremental Snapshot")
                                            && text.contains("TABLE_SCAN_COMPLETED"))
                                    .count()
                            >= signals;
                });
        catchUp();
    }

    @Override
    public End delegate() {
        return database;
    }

    @Override
    public Endpoint endpoint() {
        return new Endpoint(
                "kafka",
                "kafka://" + Servers.kafka().address() + "/" + prefix + "?sslmode=disable" + parameters,
                null,
                null);
    }

    @Override
    public void execute(String sql) {
        database.execute(sql);
        catchUp();
    }

    @Override
    public void administer(String sql) {
        database.administer(sql);
        catchUp();
    }

    @Override
    public Runnable begin(String sql) {
        Runnable commit = database.begin(sql);
        return () -> {
            commit.run();
            catchUp();
        };
    }

    @Override
    public boolean catalogsRenames() {
        return false;
    }

    @Override
    public synchronized void close() {
        if (connect != null) {
            connect.delete(prefix);
        }
        consumer.close();
        database.close();
    }
}
