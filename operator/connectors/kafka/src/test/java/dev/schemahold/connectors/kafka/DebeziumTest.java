package dev.schemahold.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.testkit.sandbox.KafkaConnect;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.SchemaRegistryServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Debezium's own connectors in Kafka Connect. What our readers of PostgreSQL and MySQL deliver is the oracle. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class DebeziumTest {
    private static final String TABLE = """
            CREATE TYPE mood AS ENUM ('sad', 'so, so');
            CREATE TABLE t (id int PRIMARY KEY, small smallint, big bigint, flag boolean, single real, double float8, fixed numeric(40, 10), free numeric,
              short varchar(9), padded char(4), long text, bytes bytea, bit bit(1), bits bit(10), day date, clock time, millis time(3), stamp timestamp,
              coarse timestamp(0), instant timestamptz, span interval, ref uuid, doc json, tree jsonb, mood mood, address inet, range int4range, spot point,
              numbers int[], words text[], days date[], amounts numeric(6, 2)[], fallback int DEFAULT 7)""";
    private static final String ROWS = """
            INSERT INTO t VALUES
              (? + 1, -32768, 9223372036854775807, true, 0.1, 1e-300, -123456789012345678901234567890.0123456789, 1.500, 'é😀', 'ab', E'a\\n"b"\\\\', '\\x00ff', '1', '0000000101',
                '2026-02-28', '23:59:59.999999', '00:00:00.01', '1969-12-31 23:59:59.000001', '9999-12-31 23:59:59', '2026-03-29 02:30:00.5+05:30', '1 year 2 mons -3 days 04:05:06.78',
                '00000000-0000-4000-8000-00000000000a', '{"a":  1.10}', '{"b": [1e2]}', 'so, so', '10.0.0.1/8', '[1,5)', '(1.5,-2)',
                '{1,NULL}', '{"","a b","NULL",NULL,"\\""}', '{2026-01-01}', '{1.5}', NULL),
              (? + 2, 0, -9223372036854775808, false, 'NaN', '-Infinity', 0, 'NaN', '', '', '', '', '0', '1000000000',
                '-infinity', '00:00:00', '12:00', 'infinity', '-infinity', 'infinity', '-00:00:00.000001', NULL, 'null', '[]', 'sad', '::1', 'empty', NULL, '{}', '{}', NULL, '{}', 1);
            INSERT INTO t (id, day, stamp, instant, free) VALUES (? + 3, 'infinity', '0001-01-01 00:00:00 BC', '12345-01-01 00:00:00+00', 1e-40)""";

    /** Gives the warnings of the flow from Kafka, once the two destinations have proved equal in all but these columns. */
    private static List<String> compare(
            End database, DebeziumEnd debezium, KafkaConnect worker, String rows, String... inexact) {
        try (debezium;
                Copy oracle = new Copy(database);
                Copy copy = new Copy(debezium)) {
            database.execute(rows.replace("? + ", "0 + "));
            debezium.on(worker);
            debezium.execute(rows.replace("? + ", "10 + "));
            oracle.sync();
            FlowReport report = copy.sync();

            assertThat(report.openHolds()).extracting(hold -> hold.message()).isEmpty();
            List<String> columns = oracle.destination.columns("t").stream()
                    .map(column -> column.split(" ", 2)[0])
                    .toList();
            assertSoftly(softly -> columns.stream()
                    .filter(column -> !List.of(inexact).contains(column))
                    .map(column -> "SELECT \"" + column + "\"::text FROM t ORDER BY id")
                    .forEach(sql -> softly.assertThat(copy.query(sql)).as(sql).isEqualTo(oracle.query(sql))));
            return report.warnings();
        }
    }

    private static List<String> fromPostgres(Map<String, String> settings, String... inexact) {
        PostgresEnd database = PostgresEnd.quick(PostgresServer.shared());
        database.execute(TABLE);
        DebeziumEnd debezium =
                DebeziumEnd.of(database).with(DebeziumEnd.ADVISED).with(settings);
        return compare(database, debezium, Servers.connect(), ROWS, inexact);
    }

    @Test
    void everyPostgresTypeArrivesExactlyUnderTheAdvisedSettings() {
        assertThat(fromPostgres(Map.of())).isEmpty();
    }

    @Test
    void timesAsIsoStringsArriveExactly() {
        assertThat(fromPostgres(Map.of("time.precision.mode", "isostring"))).isEmpty();
    }

    @Test
    void settingsThatLosePrecisionAreNamed() {
        Map<String, String> lossy = Map.of(
                "decimal.handling.mode", "double",
                "time.precision.mode", "connect",
                "interval.handling.mode", "numeric",
                "value.converter.replace.null.with.default", "true");
        assertThat(fromPostgres(lossy, "fixed", "free", "clock", "stamp", "span", "fallback"))
                .hasSize(6)
                .anyMatch(warning -> warning.matches(".* fixed .*decimal.handling.mode=double.*"))
                .anyMatch(warning -> warning.matches(".* stamp .*time.precision.mode=connect.*"))
                .anyMatch(warning -> warning.matches(".* span .*interval.handling.mode=numeric.*"))
                .anyMatch(warning -> warning.matches(".* fallback .*replace.null.with.default.*"));
    }

    @Test
    void avroWithARegistryArrivesExactly() {
        try (SchemaRegistryServer registry = new SchemaRegistryServer();
                KafkaConnect worker =
                        new KafkaConnect(Servers.kafka(), avro("key", registry), avro("value", registry))) {
            PostgresEnd database = PostgresEnd.quick(PostgresServer.shared());
            database.execute(TABLE);
            DebeziumEnd debezium = DebeziumEnd.of(database)
                    .with(Map.of(
                            "schema.name.adjustment.mode",
                            "avro",
                            "column.propagate.source.type",
                            ".*",
                            "interval.handling.mode",
                            "string"))
                    .withUrl("registry=" + registry.confluentUrl());
            assertThat(compare(
                            database, debezium, worker, ROWS.replace("0, 'NaN', ''", "0, 0, ''"), "free", "fallback"))
                    .anyMatch(warning -> warning.matches(".* free .*trailing zeros.*"));
        }
    }

    /** Kafka Connect cannot validate this converter as a connector's own, so it is the worker's. */
    private static String avro(String part, SchemaRegistryServer registry) {
        return """
                %1$s.converter=io.apicurio.registry.utils.converter.AvroConverter
                %1$s.converter.apicurio.registry.url=%2$s
                %1$s.converter.apicurio.registry.auto-register=true
                %1$s.converter.apicurio.registry.as-confluent=true
                %1$s.converter.apicurio.registry.use-id=contentId
                %1$s.converter.apicurio.registry.headers.enabled=false
                """.formatted(part, registry.url());
    }

    @Test
    void everyMySqlTypeArrivesExactly() {
        MySqlEnd database = MySqlEnd.source(MySqlServer.shared(MySqlServer.Flavour.MYSQL));
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, tiny tinyint(1), utiny tinyint unsigned, umedium mediumint unsigned, uint int unsigned, ubig bigint unsigned,
                  fixed_ decimal(65, 30), single float, double_ double, bit1 bit(1), bits bit(64), short varchar(9), bytes varbinary(9), mood enum('a', 'b,c'),
                  tags set('x', 'y'), year_ year, day date, clock time(6), whole time, stamp datetime(6), millis datetime(3), instant timestamp(6) NULL, spot point)""");
        String rows = """
                INSERT INTO t VALUES (? + 1, 3, 255, 16777215, 4294967295, 18446744073709551615, -12345678901234567890123456789012345.123456789012345678901234567891,
                  0.1, 1e300, 1, 258, 'é😀', x'00ff', 'a', 'x,y', 2155, '1000-01-01', '-838:59:58.999999', '100:00:00', '9999-12-31 23:59:59.999999',
                  '1969-12-31 23:59:59.001', '2038-01-19 03:14:07.5', ST_GeomFromText('POINT(1 2)', 4326));
                INSERT INTO t (id, tiny, ubig, bit1, bits, tags) VALUES (? + 2, -5, 0, 0, 18446744073709551615, '')""";
        assertThat(compare(database, DebeziumEnd.of(database).with(DebeziumEnd.ADVISED), Servers.connect(), rows))
                .isEmpty();
    }

    /** A worker of its own is killed, and then sends again all since its connector was last stopped. */
    @Test
    void killsOfTheConnectorAndOfTheFlowLeaveWhatOurOwnReaderDelivers() {
        PostgresEnd database = PostgresEnd.quick(PostgresServer.shared());
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int, large text); ALTER TABLE t ALTER large SET STORAGE EXTERNAL;
                CREATE TABLE bag (n int, note text); ALTER TABLE bag REPLICA IDENTITY FULL;
                INSERT INTO t SELECT g, 0, repeat(md5(g::text), 100) FROM generate_series(1, 20) g; INSERT INTO bag VALUES (1, 'a'), (1, 'a')""");
        Random random = new Random(21);
        try (KafkaConnect worker = new KafkaConnect(Servers.kafka());
                DebeziumEnd debezium = DebeziumEnd.of(database).with(Map.of("skipped.operations", "none"));
                Copy oracle = new Copy(database);
                Copy copy = new Copy(debezium)) {
            Servers.create(debezium.topic("t"), 3, Map.of());
            debezium.on(worker);
            for (Copy each : List.of(oracle, copy)) {
                each.rig.spec().stream("t", "");
                each.rig.spec().stream("bag", "");
                each.sync();
            }
            for (int step = 0; step < 90; step++) {
                int id = 1 + random.nextInt(20);
                database.execute(
                        switch (random.nextInt(7)) {
                            case 0 -> "UPDATE t SET n = " + step + " WHERE id % 100 = " + id;
                            case 1 -> "UPDATE t SET id = id + 100 WHERE id % 100 BETWEEN " + id + " AND " + (id + 3);
                            case 2 ->
                                "DELETE FROM t WHERE id % 100 = " + id + "; INSERT INTO t VALUES (" + id
                                        + ", -1, repeat('x', 3000))";
                            case 3 -> "INSERT INTO bag SELECT " + id % 3 + ", 'a' FROM generate_series(1, 3)";
                            case 4 -> "UPDATE bag SET note = note || 'b' WHERE n = " + id % 3;
                            case 5 -> "DELETE FROM bag WHERE ctid = (SELECT min(ctid) FROM bag)";
                            default ->
                                "ALTER TABLE t ADD c" + step + " int; UPDATE t SET c" + step + " = 1 WHERE id % 100 = "
                                        + id;
                        });
                if (step == 10) {
                    // A stop stores the offsets, so that what follows is sent again from the log and not by a snapshot.
                    debezium.with(Map.of("max.batch.size", "7")).on(worker);
                } else if (step == 60) {
                    debezium.execute("SELECT");
                    worker.killAndRestart();
                    debezium.on(worker);
                } else if (step % 15 == 0) {
                    var unused = copy.rig.flow().sync();
                } else if (step % 15 == 3) {
                    copy.rig.stop();
                }
            }
            debezium.execute("SELECT");
            oracle.sync();

            assertThat(copy.sync().openHolds()).isEmpty();
            String all = "SELECT id, n, left(large, 3), md5(t::text) FROM t ORDER BY id";
            assertThat(copy.query(all)).isEqualTo(oracle.query(all));
            String bag = "SELECT * FROM bag ORDER BY 1, 2";
            assertThat(copy.query(bag)).isEqualTo(oracle.query(bag));
            assertThat(debezium.hasRepeated()).isTrue();
        }
    }

    @Test
    void aSignalBringsTheRowsThatTheTopicLacks() {
        PostgresEnd database = PostgresEnd.quick(PostgresServer.shared());
        database.execute("CREATE TABLE t (id int PRIMARY KEY, a text); INSERT INTO t VALUES (1, 'older')");
        try (DebeziumEnd debezium = DebeziumEnd.of(database)
                        .with(DebeziumEnd.ADVISED)
                        .with(Map.of("snapshot.mode", "no_data"))
                        .withSignals();
                Copy copy = new Copy(debezium)) {
            debezium.on(Servers.connect());
            debezium.execute("INSERT INTO t VALUES (2, 'newer')");
            copy.sync();
            debezium.awaitSnapshots();
            copy.sync();
            assertThat(copy.rows()).isEqualTo("1|older; 2|newer");

            copy.destination.execute("UPDATE t SET a = 'spoilt'");
            copy.rig.finish(copy.rig.flow().resync(new Resync(new TableName("public", "t"), List.of(), null)));
            debezium.awaitSnapshots();
            copy.sync();
            assertThat(copy.rows()).isEqualTo("1|older; 2|newer");
        }
    }

    @Test
    void aTableWithNoKeyIsNotHeldForAReadThatCannotHappen() {
        PostgresEnd database = PostgresEnd.quick(PostgresServer.shared());
        database.execute(
                "CREATE TABLE t (a int, gone int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1, 7)");
        try (DebeziumEnd debezium =
                        DebeziumEnd.of(database).with(DebeziumEnd.ADVISED).on(Servers.connect());
                Copy copy = new Copy(debezium)) {
            copy.sync();
            debezium.execute(
                    "ALTER TABLE t DROP gone; INSERT INTO t VALUES (2); ALTER TABLE t ADD c int; INSERT INTO t VALUES (3, 4)");
            assertThat(copy.sync().openHolds()).isEmpty();
            assertThat(copy.rows()).isEqualTo("1|7|null; 2|null|null; 3|null|4");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"DELETE FROM t", "UPDATE t SET a = 2", "ALTER TABLE t DROP gone; UPDATE t SET a = 2"})
    void aChangeThatDoesNotFindItsRowHoldsATableWithNoKey(String change) {
        PostgresEnd database = PostgresEnd.quick(PostgresServer.shared());
        database.execute(
                "CREATE TABLE t (a int, gone int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1, 7)");
        try (DebeziumEnd debezium =
                        DebeziumEnd.of(database).with(DebeziumEnd.ADVISED).on(Servers.connect());
                Copy copy = new Copy(debezium)) {
            copy.sync();
            debezium.execute("ALTER TABLE t ADD c int DEFAULT 3; " + change);
            copy.sync();
            assertThat(copy.hold().message()).contains("was not found in the destination", "blocking snapshot");
            assertThat(copy.rows()).isEqualTo("1|7|null");

            debezium.execute("TRUNCATE t; INSERT INTO t (a) VALUES (5)");
            assertThat(copy.release(Action.APPLY).openHolds()).isEmpty();
            assertThat(copy.query("SELECT a, c FROM t")).isEqualTo("5|3");
        }
    }

    @Test
    void aTableWhoseOldRowsWereLetStayIsCheckedAgainOnceItHasBeenReplaced() {
        PostgresEnd database = PostgresEnd.quick(PostgresServer.shared());
        database.execute("CREATE TABLE t (a int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1)");
        try (DebeziumEnd debezium =
                        DebeziumEnd.of(database).with(DebeziumEnd.ADVISED).on(Servers.connect());
                Copy copy = new Copy(debezium)) {
            copy.sync();
            debezium.execute("ALTER TABLE t ADD b int DEFAULT 3; UPDATE t SET a = 2");
            copy.sync();
            assertThat(copy.release(Action.APPLY).openHolds()).isEmpty();
            assertThat(copy.rows()).isEqualTo("1|null; 2|3");

            debezium.execute("TRUNCATE t; INSERT INTO t VALUES (5, 5)");
            copy.sync();
            debezium.execute("ALTER TABLE t ADD c int DEFAULT 4; UPDATE t SET a = 6");
            copy.sync();
            assertThat(copy.hold().message()).contains("was not found in the destination");
            assertThat(copy.rows()).isEqualTo("5|5|null");
        }
    }

    /** The first change is one that the held row follows, and the second gives it a value that no message has. */
    @ParameterizedTest
    @CsvSource({"DROP gone, VALUE_DOES_NOT_FIT", "ADD c int DEFAULT 3, ROWS_UNMATCHED"})
    void aHeldRowWithNoKeyIsDeletedAfterAChangeOfColumnsOrHoldsItsTable(String change, Change.Kind held) {
        PostgresEnd database = PostgresEnd.quick(PostgresServer.shared());
        database.execute(
                "CREATE TABLE t (a int, gone int); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (88888, 7), (99999, 7)");
        try (DebeziumEnd debezium =
                        DebeziumEnd.of(database).with(DebeziumEnd.ADVISED).on(Servers.connect());
                Copy copy = new Copy(debezium)) {
            copy.rig.spec().set("droppedColumns=drop dropAfter=0s");
            copy.rig.spec().column("t", "a", "type=smallint");
            copy.sync();
            debezium.execute("ALTER TABLE t " + change + "; DELETE FROM t WHERE a = 88888");

            assertThat(copy.sync().openHolds()).anySatisfy(hold -> {
                assertThat(hold.changes().get(0).kind()).isEqualTo(held);
                assertThat(hold.heldValues()).isEqualTo(1);
            });
        }
    }
}
