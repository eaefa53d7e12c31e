package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.Observations;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random transactions on tables with every kind of constraint, while the flow follows them. */
@Execution(ExecutionMode.CONCURRENT)
class CarriedChurnTest {
    private static final String SCHEMA = """
            CREATE TABLE parent (id int PRIMARY KEY, code int NOT NULL UNIQUE, boss int REFERENCES parent ON DELETE SET NULL ON UPDATE CASCADE);
            CREATE TABLE child (parent int REFERENCES parent ON DELETE CASCADE ON UPDATE CASCADE, n int, code int REFERENCES parent (code) ON UPDATE CASCADE ON DELETE SET NULL,
                twice int GENERATED ALWAYS AS (n * 2) STORED, PRIMARY KEY (parent, n));
            CREATE TABLE note (parent int REFERENCES parent ON DELETE CASCADE ON UPDATE SET NULL, text text DEFAULT 'x');
            ALTER TABLE note REPLICA IDENTITY FULL
            """;

    private static final List<String> STATEMENTS = List.of(
            "INSERT INTO parent VALUES (#, #, NULL)",
            "INSERT INTO parent SELECT #, #, max(id) FROM parent",
            "INSERT INTO child (parent, n, code) SELECT id, #, code FROM parent WHERE id <= #  ON CONFLICT DO NOTHING",
            "INSERT INTO note (parent) SELECT id FROM parent WHERE id >= #",
            "UPDATE parent SET id = # WHERE id = #",
            "UPDATE parent SET code = -code; UPDATE parent SET code = 7 + code",
            "UPDATE child SET parent = # WHERE parent = #",
            "UPDATE note SET parent = # WHERE parent = #",
            "DELETE FROM parent WHERE id = #");

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void everyRowArrivesOnceAndEveryConstraintComesBack(int seed) {
        Random random = new Random(seed);
        PostgresServer server = Servers.postgres(PostgresServer.NEWEST);
        try (PostgresEnd source = PostgresEnd.on(server);
                PostgresEnd destination = PostgresEnd.on(server);
                Rig rig = new Rig(source, destination, seed % 2 == 0 ? Rig.TINY : Limits.DEFAULT, Flow.Role.FOLLOW)) {
            if (seed > 2) {
                destination.administer("ALTER ROLE "
                        + destination.query("SELECT current_user").get(0).get(0) + " SUPERUSER");
            }
            source.execute(SCHEMA);
            rig.spec().set("carry=all schemaPolicy=quarantine").stream("*", "");
            rig.sync();
            for (int round = 0; round < 5; round++) {
                for (int i = 0; i < 25; i++) {
                    String sql = Pattern.compile("#")
                            .matcher(STATEMENTS.get(random.nextInt(STATEMENTS.size())))
                            .replaceAll(any -> Integer.toString(1 + random.nextInt(6)));
                    source.execute("DO $$BEGIN " + sql + "; EXCEPTION WHEN integrity_constraint_violation THEN END$$");
                }
                if (random.nextBoolean()) {
                    rig.stop();
                }
                FlowReport report = rig.sync();

                assertThat(report.allProblems()).isEmpty();
                assertThat(report.openHolds()).isEmpty();
                List.of("parent", "child", "note").forEach(new Observations(rig)::same);
                assertThat(destination.objects()).isEqualTo(source.objects());
            }
        }
    }
}
