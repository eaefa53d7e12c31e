package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.sink.SinkObjects;
import dev.schemahold.spi.state.Leases;
import dev.schemahold.spi.state.StateStore;
import dev.schemahold.testkit.model.MySqlVocabulary;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A server that has taken another's place may have the writer's epoch and lack its last commits, so the writer must start again. */
class LostLeaseTest {
    private static final Duration WAIT = Duration.ofSeconds(3);

    @Test
    void noTransactionOrDdlRunsUnderALeaseOnThePostgresServerThatTookOver() {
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
                end.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
                TableName table = new TableName(end.schema(), "t");
                ObservedTable observed = client.sink().inspect(List.of(table)).get(table);
                SinkObjects objects = client.sink().objects();
                // PostgreSQL builds the index outside any transaction.
                List<ObjectStep> steps = List.of(
                        making(
                                observed,
                                ObjectName.Kind.INDEX,
                                Definition.Index.of(List.of(Definition.Index.Part.of("n")), false)),
                        making(observed, ObjectName.Kind.NOT_NULL, new Definition.NotNull()));

                replaceServer.run();

                for (ObjectStep step : steps) {
                    requireLost(() -> objects.run(List.of(step), null, name, WAIT));
                }
                assertThat(objects.inspect(Set.of(table), Set.of()).objects())
                        .doesNotContainKeys(steps.stream().map(ObjectStep::name).toArray(ObjectName[]::new));

                requireLost(() -> store.begin(name, WAIT).close());
                assertThat(lease.isHeld()).isFalse();
            }
            try (Leases.Lease again = store.lease(name)) {
                store.begin(name, WAIT).close();
                assertThat(again.isHeld()).isTrue();
            }
        }
    }

    /** A session from before may first fail as unreachable. */
    private static void requireLost(Runnable write) {
        await().untilAsserted(() -> assertThatThrownBy(write::run)
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.reason()).isEqualTo(Reason.LEASE_LOST)));
    }

    private static ObjectStep making(ObservedTable table, ObjectName.Kind kind, Definition definition) {
        return new ObjectStep(
                null, new SchemaObject(new ObjectName(kind, table.name(), "n"), definition, Set.of()), table, false);
    }
}
