package dev.schemahold.bench;

import dev.schemahold.testkit.sandbox.Database;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One operator with 200 Pipelines of 50 tables, each following the log, while nothing changes. */
final class AtRest {
    private static final int PIPELINES = 200;
    private static final int TABLES_EACH = 50;
    /** Two rounds of schema checks. */
    private static final Duration WATCHED = Duration.ofSeconds(60);

    private AtRest() {}

    static void run(Lab lab) {
        Database source = lab.source();
        Database copy = lab.destination();
        StringBuilder manifests = new StringBuilder(PipelineFiles.connections(source.url(), copy));
        try (SqlClient sql = new SqlClient(source)) {
            for (int i = 0; i < PIPELINES; i++) {
                String schema = "s" + i;
                sql.execute("CREATE SCHEMA " + schema + ";"
                        + IntStream.range(0, TABLES_EACH)
                                .mapToObj(table -> """
                                CREATE TABLE %s.t%d (id bigint PRIMARY KEY, customer int NOT NULL, %1$s_%2$d_amount numeric(12, 2),
                                  %1$s_%2$d_status varchar(16), %1$s_%2$d_note varchar(200), %1$s_%2$d_paid boolean,
                                  created timestamptz, ref uuid);
                                INSERT INTO %1$s.t%2$d VALUES (1, 1);
                                """.formatted(schema, table))
                                .collect(Collectors.joining()));
                manifests.append(PipelineFiles.pipeline(schema, "{name: " + schema + ".*}", schema));
            }
        }
        Installation installation = new Installation(lab, manifests.toString());
        lab.figures.note(
                "200 Pipelines, until all are Ready", Timing.seconds(() -> installation.awaitReady(PIPELINES)), "s");
        // Each flow has a check left that ends its load.
        Timing.pause(WATCHED);

        long writes = installation.cluster.writes();
        double cpu = Program.cpuSeconds(installation.operator);
        Timing.pause(WATCHED);
        lab.figures.note(
                "200 Pipelines at rest, processor",
                (Program.cpuSeconds(installation.operator) - cpu) / WATCHED.toSeconds(),
                "cores");
        lab.figures.note("200 Pipelines at rest, resident", Program.megabytes(installation.operator, "VmRSS"), "MB");
        lab.figures.note(
                "200 Pipelines at rest, API writes", (double) (installation.cluster.writes() - writes), "a minute");
        installation.operator.stop();
        try (SqlClient sql = new SqlClient(copy)) {
            for (int i = 0; i < PIPELINES * TABLES_EACH; i++) {
                String table = "s" + i / TABLES_EACH + ".t" + i % TABLES_EACH;
                Require.equal(1L, sql.number("SELECT sum(customer) FROM " + table), table);
            }
        }
    }
}
