package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.release;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Action;
import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.Programs;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.IcebergEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.StagedEnd;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Spark beside Schemahold on the same tables, in each format. {@code make test-spark} runs it. */
class SparkCheck {
    private static final Programs SPARK = Programs.of("spark", "pyspark=4.1.2");
    private static final List<String> FORMATS = List.of("formatVersion=2", "formatVersion=3", "writeMode=copyOnWrite");

    private static final String RUNNER = """
            import sys
            from pyspark.sql import SparkSession
            jars, catalog, warehouse = sys.argv[1:]
            spark = SparkSession.builder.config(map={
                "spark.master": "local[1]", "spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1",
                "spark.driver.bindAddress": "127.0.0.1", "spark.driver.extraClassPath": jars, "spark.sql.shuffle.partitions": "1",
                "spark.sql.session.timeZone": "UTC", "spark.sql.defaultCatalog": "schemahold",
                "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "spark.sql.catalog.schemahold": "org.apache.iceberg.spark.SparkCatalog", "spark.sql.catalog.schemahold.type": "jdbc",
                "spark.sql.catalog.schemahold.uri": catalog, "spark.sql.catalog.schemahold.warehouse": warehouse}).getOrCreate()
            for sql in sys.stdin:
                rows = spark.sql(sql).collect()
                if sql.startswith("SELECT"):
                    print("rows", *(row[0] for row in rows))
            """;

    @AutoClose
    private final Ends ends = new Ends();

    private final PostgresEnd source = ends.database();
    private final IcebergEnd lake = IcebergEnd.local();
    private final End staged = ends.keep(StagedEnd.withSqlite(lake));
    private final List<Rig> rigs =
            IntStream.range(0, FORMATS.size()).mapToObj(this::rig).toList();

    private Rig rig(int number) {
        Rig rig = ends.rig(source, staged, Flow.Role.ON_DEMAND);
        rig.spec().set("id=p" + number + " " + FORMATS.get(number)).stream(
                "t", "table=t" + number + " partitionBy=year(day)");
        return rig;
    }

    @Test
    void itReadsWhatWasDeliveredAndWhatItWritesAndCompactsSurvives() throws IOException, URISyntaxException {
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int, price numeric(9,2), note text, paid boolean, day date, stamp timestamptz, bytes bytea);
                INSERT INTO t SELECT g, g, g / 4.0, 'é' || g, g % 2 = 0, DATE '1968-01-01' + g * 10, to_timestamp(g * 1000.000001), int4send(g)
                FROM generate_series(1, 200) g""");
        rigs.forEach(Ends::assertFlows);
        source.execute(
                "ALTER TABLE t ALTER n TYPE bigint, ALTER price TYPE numeric(12,4); UPDATE t SET n = 5000000000, price = 0.0001 WHERE id = 1");
        for (Rig rig : rigs) {
            while (!rig.sync().openHolds().isEmpty()) {
                release(rig, Action.APPLY);
            }
        }
        IntStream.range(2, 5).forEach(this::change);

        assertThat(spark(List.of(
                        rows(),
                        "ALTER TABLE shop.%s ADD COLUMN mine struct<tags: array<string>, n: int>",
                        "ALTER TABLE shop.%s SET TBLPROPERTIES ('write.update.mode' = 'merge-on-read')",
                        "CALL system.rewrite_data_files(table => 'shop.%s', options => map('rewrite-all', 'true'))",
                        "UPDATE shop.%s SET mine = named_struct('tags', array('a'), 'n', id) WHERE id BETWEEN 5 AND 9",
                        "CALL system.expire_snapshots(table => 'shop.%s', older_than => TIMESTAMP '2999-01-01')")))
                .containsExactlyElementsOf(Collections.nCopies(FORMATS.size(), expected()));
        IntStream.range(5, 8).forEach(this::change);

        assertThat(spark(List.of(
                        rows(), "SELECT concat(mine.tags[0], mine.n) FROM shop.%s WHERE mine IS NOT NULL ORDER BY id")))
                .containsExactlyElementsOf(
                        Collections.nCopies(FORMATS.size(), List.of(expected(), "rows a5 a6 a7 a8 a9")).stream()
                                .flatMap(List::stream)
                                .toList());
    }

    private void change(int round) {
        source.execute(
                "UPDATE t SET n = -n, day = day + 400 WHERE id %% 17 = %1$d; DELETE FROM t WHERE id = 100 + %1$d; INSERT INTO t (id) VALUES (1000 + %1$d)"
                        .formatted(round));
        rigs.forEach(rig -> assertFlows(rig));
    }

    private static String rows() {
        return "SELECT concat_ws('|', id, n, price, note, paid, day, unix_micros(stamp), lower(hex(bytes))) FROM shop.%s ORDER BY id";
    }

    private String expected() {
        return source
                .query(
                        "SELECT concat_ws('|', id, n, price, note, paid::text, day, (extract(epoch FROM stamp) * 1e6)::bigint, encode(bytes, 'hex')) FROM t ORDER BY id")
                .stream()
                .map(row -> row.get(0))
                .collect(joining(" ", "rows ", ""));
    }

    /** Runs the statements on each table, and gives a line for each SELECT. */
    private List<String> spark(List<String> statements) throws IOException, URISyntaxException {
        Scratch scratch = ends.keep(Scratch.create("spark"));
        Path sqlite = Path.of(org.sqlite
                .JDBC
                .class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        String jars = Path.of("target/spark").toRealPath() + "/*:" + sqlite;
        String input = IntStream.range(0, FORMATS.size())
                .boxed()
                .flatMap(number -> statements.stream().map(sql -> sql.formatted("t" + number) + "\n"))
                .collect(joining());
        return Command.of(
                        SPARK.path("python"),
                        "-c",
                        RUNNER,
                        jars,
                        lake.endpoint().url().replace("sqlite://", "jdbc:sqlite:"),
                        "file://" + lake.directory())
                .withEnvironment("SPARK_LOCAL_IP", Loopback.ADDRESS)
                .withEnvironment("PYSPARK_PYTHON", SPARK.path("python").toString())
                .withEnvironment("PYSPARK_DRIVER_PYTHON", SPARK.path("python").toString())
                .in(scratch.directory())
                .run(input, Duration.ofMinutes(15))
                .orThrow()
                .stdout()
                .lines()
                .filter(line -> line.startsWith("rows"))
                .toList();
    }
}
