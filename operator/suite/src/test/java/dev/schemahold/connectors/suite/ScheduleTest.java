package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Problem;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class ScheduleTest {
    private final Ends ends = new Ends();
    private final PostgresEnd source = ends.database();
    private final PostgresEnd destination = ends.database();
    private final Rig rig = ends.rig(source, destination, Flow.Role.FOLLOW);

    @BeforeEach
    void createTable() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)");
    }

    @AfterEach
    void close() {
        ends.close();
    }

    private int columns() {
        return destination
                .query("SELECT FROM information_schema.columns WHERE table_name = 't'")
                .size();
    }

    @Test
    void aCronScheduleReadsWhenItComesRoundAndChecksComeBetween() {
        rig.spec().set("mode=incremental schedule='0 3 * * *' backfill=false");
        rig.sync();
        source.execute("INSERT INTO t VALUES (2, 2); ALTER TABLE t ADD c int");

        rig.clock().advance(Duration.ofHours(14));
        soon().until(() -> columns() == 3);
        assertThat(destination.query("SELECT * FROM t")).hasSize(1);

        rig.clock().advance(Duration.ofHours(1));
        soon().until(() -> destination.query("SELECT * FROM t").size() == 2);
    }

    @Test
    void aCooldownPutsOffTheNextCheck() {
        source.execute("CREATE TABLE u (id int PRIMARY KEY); ALTER TABLE t ADD c int");
        rig.spec().set("mode=schemaOnly cooldown=1h").stream("t", "").stream("u", "mode=incremental");
        rig.sync();
        source.execute("ALTER TABLE t ADD d int; INSERT INTO u VALUES (1)");

        rig.clock().advance(Duration.ofMinutes(59));
        soon().until(() -> destination.query("SELECT * FROM u").size() == 1);
        assertThat(columns()).isEqualTo(3);

        rig.clock().advance(Duration.ofMinutes(1));
        soon().until(() -> columns() == 4);
    }

    @Test
    void aChangeToAnIdleTableIsFoundByTheTimedCheck() {
        rig.sync();
        source.execute("ALTER TABLE t ADD c int DEFAULT 3");

        rig.clock().advance(Duration.ofSeconds(30));

        soon().ignoreExceptions().until(() -> "3".equals(destination.database().queryOne("SELECT c FROM t")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cdc", "incremental", "full", "schemaOnly"})
    void aFlowAtRestRunsNoDdlWritesNoRowAndReportsTheSame(String mode) {
        rig.spec().set("mode=" + mode);
        rig.sync();
        rig.clock().advance(Duration.ofSeconds(7));
        source.execute("ALTER TABLE t ALTER n TYPE bigint; INSERT INTO t VALUES (2, 5000000000)");
        FlowReport before = rig.sync();
        if (!mode.equals("schemaOnly")) {
            assertThat(before.lastChange()).isEqualTo(rig.clock().instant().truncatedTo(ChronoUnit.SECONDS));
        }
        String versions = "SELECT xmin::text FROM t UNION ALL SELECT xmin::text FROM _schemahold.held_values";
        List<List<String>> written = destination.query(versions);
        destination.administer("""
                CREATE TABLE ddl (what text);
                GRANT ALL ON ddl TO PUBLIC;
                CREATE FUNCTION note() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
                  INSERT INTO public.ddl SELECT object_identity FROM pg_event_trigger_ddl_commands() WHERE schema_name <> 'pg_temp';
                END $$;
                CREATE EVENT TRIGGER noted ON ddl_command_end EXECUTE FUNCTION note()""");

        rig.clock().advance(Duration.ofMinutes(5));
        assertThat(rig.sync()).isEqualTo(before);
        rig.close();
        assertThat(rig.sync()).isEqualTo(before);

        assertThat(destination.query("SELECT * FROM ddl")).isEmpty();
        assertThat(destination.query(versions)).isEqualTo(written);
    }

    @Test
    void aTableIsNeverItsOwnSourceAndAPatternSkipsTheCopies() {
        Rig inPlace = ends.rig(source, source, Flow.Role.ON_DEMAND);
        inPlace.spec().set("mode=incremental").stream("*.*", "");
        assertThat(inPlace.sync().allProblems())
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("onto itself");

        inPlace.spec().set("schema=copies");
        inPlace.sync();

        assertThat(inPlace.sync().streams()).extracting(StreamReport::table).containsExactly("copies.t");
    }

    @Test
    void aPlanChangesNothingAnywhere() {
        assertThat(rig.engine().plan(rig.settings()).tables())
                .flatExtracting(PlanReport.TablePlan::sql)
                .anyMatch(sql -> sql.startsWith("CREATE TABLE"));

        assertThat(destination.query("SELECT FROM pg_tables WHERE schemaname IN ('public', '_schemahold')"))
                .isEmpty();
        assertThat(source.query("SELECT FROM pg_publication")).isEmpty();
        assertThat(source.query("SELECT FROM pg_replication_slots WHERE database = current_database()"))
                .isEmpty();
    }

    @Test
    void schemaOnlyCarriesTheDdlThatASubscriptionLacks() {
        source.execute("CREATE PUBLICATION native FOR TABLE t");
        source.execute("SELECT pg_create_logical_replication_slot('"
                + source.database().name() + "', 'pgoutput')");
        rig.spec().set("mode=schemaOnly typeChanges=allow");
        rig.sync();
        destination.administer("CREATE SUBSCRIPTION native CONNECTION '"
                + source.endpoint().url() + "' PUBLICATION native WITH (create_slot = false, slot_name = '"
                + source.database().name() + "')");
        try {
            soon().until(() -> destination.query("SELECT * FROM t").size() == 1);
            source.execute(
                    "ALTER TABLE t ADD note text, ALTER n TYPE bigint; INSERT INTO t VALUES (2, 5000000000, 'new')");

            assertThat(rig.sync().holds()).isEmpty();

            soon().until(() -> destination.query("SELECT * FROM t").size() == 2);
            assertSame(rig, "t");
        } finally {
            destination.administer("DROP SUBSCRIPTION native");
        }
    }
}
