package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.testkit.fault.Relay;
import dev.schemahold.testkit.fault.Tripwire;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A schema check takes several queries, and the source may change between any two. */
class CatalogRaceTest {
    private static final String CREATE = "CREATE TABLE t (id int PRIMARY KEY, note text, card text)";

    /** It does nothing while the flow reads the table. */
    private static final String REPLACE = "DO $$ BEGIN LOCK t NOWAIT; DROP TABLE t; " + CREATE
            + "; EXCEPTION WHEN lock_not_available THEN NULL; END $$";

    @Test
    void aTableThatIsMadeAgainDuringACheckHasNoColumnTakenForAHiddenOne() {
        try (Ends ends = new Ends()) {
            PostgresEnd source = ends.database();
            Relay relay = ends.keep(new Relay(source.database().port()));
            Rig rig = ends.rig(source, ends.database(), Flow.Role.ON_DEMAND);
            String url =
                    source.endpoint().url().replace(":" + source.database().port() + "/", ":" + relay.port() + "/");
            rig.reach(
                    () -> new Endpoint("postgres", url + "?sslmode=disable", null, null), rig.destination()::endpoint);
            rig.spec().set("mode=full").stream("t", "excludeColumns=card");
            source.execute(CREATE);
            Ends.assertFlows(rig);

            int message = 0;
            boolean fired;
            do {
                Tripwire wire = new Tripwire(
                        Tripwire.Messages.ANY, ++message, Tripwire.Timing.BEFORE, () -> source.execute(REPLACE));
                relay.watch(wire);
                rig.sync();
                fired = wire.disarm();
                for (HoldReport hold : rig.sync().openHolds()) {
                    rig.submit(Map.of(
                            hold.name(),
                            List.of(rig.request(hold, hold.options().get(0).action(), "annotation", null))));
                }
                Ends.assertFlows(rig);
            } while (fired);
            assertThat(message).isGreaterThan(2);
        }
    }
}
