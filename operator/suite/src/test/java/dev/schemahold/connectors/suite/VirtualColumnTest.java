package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertFlows;
import static dev.schemahold.connectors.suite.Ends.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class VirtualColumnTest {
    @AutoClose
    private final Ends ends = new Ends();

    @Test
    void aVirtualColumnArrivesByTheLogAndSoDoesOneThatIsAdded() {
        PostgresEnd source = ends.database();
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int, v int GENERATED ALWAYS AS (n * 2) VIRTUAL); INSERT INTO t VALUES (1, 1)");
        Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
        assertFlows(rig);
        source.execute("INSERT INTO t VALUES (2, 2); UPDATE t SET n = 5 WHERE id = 1");
        assertFlows(rig);
        assertThat(rig.destination().query("SELECT v FROM t ORDER BY id")).hasToString("[[10], [4]]");

        source.execute("ALTER TABLE t ADD w int GENERATED ALWAYS AS (n * 3) VIRTUAL; INSERT INTO t VALUES (3, 3)");
        assertFlows(rig);
        assertSame(rig, "t");
    }
}
