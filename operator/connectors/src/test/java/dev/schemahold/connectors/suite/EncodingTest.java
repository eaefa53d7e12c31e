package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.hold.Action;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EncodingTest {
    @AutoClose
    private final Ends ends = new Ends();

    @Test
    void aCharacterThatTheDestinationLacksIsHeldAndCanBeDeliveredAsBytes() {
        PostgresEnd source = ends.database();
        PostgresEnd destination = ends.keep(new PostgresEnd(
                Servers.postgres(PostgresServer.NEWEST).createDatabase("latin", "ENCODING LATIN1 TEMPLATE template0")));
        source.execute("""
                CREATE TYPE mood AS ENUM ('ok', '😀');
                CREATE TABLE t (k text PRIMARY KEY, s text, j jsonb, m mood, "Я" int);
                INSERT INTO t VALUES ('é', 'é', '"é\\\\"', 'ok', 1), ('a', '€', '"€"', '😀', 2), ('Я', 'x', '1', 'ok', 3)
                """);
        Rig rig = ends.rig(source, destination, Flow.Role.ON_DEMAND);

        FlowReport report = rig.sync();
        assertThat(report.allProblems()).isEmpty();
        assertThat(report.openHolds())
                .extracting(hold -> hold.changes().get(0).column())
                .containsExactlyInAnyOrder("k", "s", "j", "m");
        assertThat(destination.query("SELECT k, s FROM t ORDER BY k").toString())
                .isEqualTo("[[a, null], [é, é]]");

        rig.submit(report.openHolds().stream()
                .collect(Collectors.toMap(
                        HoldReport::name, hold -> List.of(rig.request(hold, Action.APPLY, "command", null)))));
        assertThat(rig.sync().openHolds()).isEmpty();
        assertThat(destination.query("SELECT k || s || j || m FROM t ORDER BY k"))
                .isEqualTo(source.query("SELECT convert_to(k || s || j::text || m, 'UTF8') FROM t ORDER BY k"));
    }
}
