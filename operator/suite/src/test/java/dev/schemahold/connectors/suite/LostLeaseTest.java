package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.state.Leases;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.testkit.model.MySqlVocabulary;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A server that has taken another's place may have the writer's epoch and lack its last commits, so the writer must start again. */
class LostLeaseTest {
    private static final Duration WAIT = Duration.ofSeconds(3);

    @Test
    void noTransactionBeginsUnderALeaseOnThePostgresServerThatTookOver() {
        try (PostgresServer server = PostgresServer.start(PostgresServer.OLDEST)) {
            requireLost(PostgresEnd.on(server), server::restart);
        }
    }

    @Test
    void norOnAMySqlServerThatLacksIt() {
        try (MySqlEnd end = MySqlEnd.destination(MySqlServer.shared(MySqlServer.Flavour.MYSQL))) {
            requireLost(end, () -> new MySqlVocabulary().disconnect(end));
        }
    }

    private static void requireLost(End end, Runnable replaceServer) {
        try (DatabaseClient client = Connectors.of(end.endpoint().type()).open(end.endpoint())) {
            StateStore store = client.stateStore();
            String name = "lost/" + end.schema();
            try (Leases.Lease lease = store.lease(name)) {
                store.begin(name, WAIT).close();

                replaceServer.run();

                await().untilAsserted(() -> assertThatThrownBy(
                                () -> store.begin(name, WAIT).close())
                        .isInstanceOfSatisfying(
                                Failure.class,
                                failure -> assertThat(failure.reason()).isEqualTo(Reason.LEASE_LOST)));
                assertThat(lease.isHeld()).isFalse();
            }
            try (Leases.Lease again = store.lease(name)) {
                store.begin(name, WAIT).close();
                assertThat(again.isHeld()).isTrue();
            }
        }
    }
}
