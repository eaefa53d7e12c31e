package dev.schemahold.connectors.suite;

import static dev.schemahold.connectors.suite.Ends.assertSame;
import static dev.schemahold.connectors.suite.Ends.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Reason;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Limits;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LimitTest {
    private final Ends ends = new Ends();

    @AfterEach
    void close() {
        ends.close();
    }

    @Test
    void aLoadWhoseQueueHasReachedTheLimitStillGetsPastAChangeOfShape() {
        PostgresEnd source = ends.database();
        PostgresEnd destination = ends.database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT generate_series(1, 6)");
        destination.execute("CREATE TABLE t (id int PRIMARY KEY CONSTRAINT few CHECK (id < 3))");
        Rig rig = ends.rig(source, destination, new Limits(2, 1, 1 << 20), Flow.Role.FOLLOW);
        rig.spec().set("maxHeldSize=100");
        assertThat(rig.sync().allProblems()).hasSize(1);
        source.execute("INSERT INTO t SELECT generate_series(7, 30)");
        soon().until(() -> rig.flow().report().problems().stream()
                .anyMatch(problem -> problem.reason() == Reason.HELD_SIZE_LIMIT));

        source.execute("ALTER TABLE t ADD c int");
        destination.execute("ALTER TABLE t DROP CONSTRAINT few");

        assertThat(rig.sync().allProblems()).isEmpty();
        assertSame(rig, "t");
    }
}
