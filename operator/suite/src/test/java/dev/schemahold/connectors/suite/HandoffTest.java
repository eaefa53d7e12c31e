package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** MySQL's rows change while their first load stands still after its first row. */
class HandoffTest {
    @AutoClose
    private final Ends ends = new Ends();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            k INT PRIMARY KEY | (1), (2), (3) | UPDATE t SET v = 1 WHERE k = 1; DELETE FROM t WHERE k = 3; INSERT INTO t VALUES (0, 0)
            k VARCHAR(10) COLLATE utf8mb4_general_ci PRIMARY KEY | ('a'), ('B'), ('c'), ('D') | UPDATE t SET k = 'b' WHERE k = 'B'
            """)
    void theLogMakesUpForWhatChangesDuringALoad(String key, String rows, String changes) {
        MySqlEnd source = ends.keep(MySqlEnd.source(Servers.mySql(MySqlServer.Flavour.MYSQL)));
        PostgresEnd destination = ends.database();
        source.execute("CREATE TABLE t (" + key + ", v INT DEFAULT 0); INSERT INTO t (k) VALUES " + rows);
        destination.execute("CREATE TABLE t (k " + key.split(" ", -1)[1] + """
                 PRIMARY KEY, v int);
                CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql
                  AS 'BEGIN PERFORM pg_advisory_xact_lock(7) FROM public.t; RETURN NEW; END';
                CREATE TRIGGER pause BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION pause()
                """);
        Runnable goOn = destination.begin("SELECT pg_advisory_xact_lock(7)");
        Rig rig = ends.rig(source, destination, new Limits(1, 1, 1 << 20), Flow.Role.FOLLOW);
        rig.spec().set("lockTimeout=80s");
        rig.flow();
        soon().until(() -> destination.query("SELECT FROM t").size() == 1);

        source.execute(changes);
        goOn.run();

        assertThat(rig.sync().allProblems()).isEmpty();
        assertSame(rig, "t");
    }
}
