package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Reason;
import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The next step that a failure names is the one that helps. */
class AdviceTest {
    @AutoClose
    private final Ends ends = new Ends();

    @Test
    void aUserWithAnUnsupportedPluginIsToldToChangeThatAndNotThePassword() {
        MySqlEnd source = ends.keep(MySqlEnd.source(Servers.mySql(MySqlServer.Flavour.MYSQL)));
        source.administer(
                "ALTER USER " + source.schema() + " IDENTIFIED WITH sha256_password BY '" + source.password() + "'");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);

        assertThat(assertFails(
                        Reason.AUTHENTICATION_FAILED,
                        rig::sync,
                        "sha256_password",
                        "IDENTIFIED WITH caching_sha2_password"))
                .hasMessageNotContaining("Check the user");
    }

    @Test
    void aDefaultThatItsColumnCannotTakeIsBlamedOnThePipeline() {
        PostgresEnd source = ends.database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n inet)");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        rig.spec().column("t", "n", "default=nowhere");

        assertThat(rig.sync().allProblems())
                .singleElement()
                .asString()
                .contains("default", "Pipeline")
                .doesNotContain("Fix the cause");
    }

    @Test
    void aRowThatTheDestinationsOwnConstraintRefusesIsBlamedOnThat() {
        PostgresEnd source = ends.database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        assertFlows(rig);
        rig.destination().execute("ALTER TABLE t ADD CONSTRAINT small CHECK (id < 5)");
        source.execute("INSERT INTO t VALUES (5)");

        assertThat(rig.sync().allProblems())
                .singleElement()
                .asString()
                .contains("small", "WHERE NOT ((id < 5))", "drop that constraint in the destination")
                .containsOnlyOnce("WHERE NOT");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE SEQUENCE t | a sequence
            CREATE MATERIALIZED VIEW t AS SELECT 1 | a materialized view
            CREATE FOREIGN DATA WRAPPER w; CREATE SERVER s FOREIGN DATA WRAPPER w; CREATE FOREIGN TABLE t (id int) SERVER s | a foreign table
            """)
    void whatIsNotATableIsCalledWhatItIs(String statement, String kind) {
        PostgresEnd source = ends.database();
        source.administer(statement);
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);

        assertThat(rig.engine().plan(rig.settings()).tables())
                .singleElement()
                .asString()
                .contains("it is " + kind);
        assertThat(rig.sync().allProblems()).singleElement().asString().contains("it is " + kind);
    }
}
