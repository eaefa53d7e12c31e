package dev.schemahold.connectors.postgres.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.testkit.fault.Relay;
import dev.schemahold.testkit.fault.Tripwire;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import org.junit.jupiter.api.Test;

class FirstConnectionTest {
    @Test
    void aPoolWhoseFirstConnectionIsCutAtAnyMessageStillConnects() {
        try (Database database = PostgresServer.shared().createDatabase();
                Relay relay = new Relay(database.port())) {
            String url = database.url().replace(":" + database.port() + "/", ":" + relay.port() + "/");
            boolean cut = true;
            for (int message = 1; cut; message++) {
                Tripwire wire = new Tripwire(Tripwire.Messages.ANY, message, Tripwire.Timing.BEFORE, relay::cut);
                relay.watch(wire);
                try (Server server = new Server(new Endpoint("postgres", url, null, null))) {
                    catchThrowable(() -> server.session().close());
                    cut = wire.disarm();
                    try (Session session = server.session()) {
                        assertThat(session.query("SELECT 1", row -> row.getInt(1)))
                                .containsExactly(1);
                    }
                }
            }
        }
    }
}
