package dev.schemahold.connectors.kafka;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.testkit.fault.Product;
import dev.schemahold.testkit.fault.Relay;
import dev.schemahold.testkit.fault.ServerSite;
import dev.schemahold.testkit.model.Soak;
import dev.schemahold.testkit.model.SoakSource;
import dev.schemahold.testkit.model.SourceTraits;
import dev.schemahold.testkit.model.SourceTraits.Ability;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The soak from PostgreSQL through Debezium and Kafka. Faults strike the one broker, so it has one lane. See docs/development.md. */
class KafkaSoakCheck {
    @Test
    void noFaultLosesOrChangesAValueOrRepeatsDdl() {

        SourceTraits traits = SourceTraits.of(
                "cdc",
                Ability.CATALOG,
                Ability.COLUMN_IDS,
                Ability.RESYNC,
                Ability.PARTITIONS,
                Ability.CONSTRAINTS,
                Ability.TABLE_RENAMES);
        Soak.runLong(
                List.of(new SoakSource(
                        "KAFKA",
                        Product.POSTGRESQL,
                        traits,
                        grounds -> new Broker(DebeziumEnd.of(PostgresEnd.quick(PostgresServer.shared()))
                                .with(DebeziumEnd.ADVISED)
                                .withSignals()
                                .on(Servers.connect())))),
                1);
    }

    private static final class Broker extends ServerSite {
        private final DebeziumEnd debezium;

        Broker(DebeziumEnd debezium) {
            super(
                    debezium,
                    new Relay(Servers.kafka().relayPort(), Servers.kafka().relayedPort()));
            this.debezium = debezium;
        }

        @Override
        public Endpoint relayed() {
            return new Endpoint(
                    "kafka",
                    debezium.endpoint()
                            .url()
                            .replace(Servers.kafka().address(), Loopback.ADDRESS + ":" + relay().port()),
                    null,
                    null);
        }

        /** A sync does not wait for the rows that it has asked for, so another follows once they are in Kafka. */
        @Override
        public CompletableFuture<FlowReport> sync(Rig rig, Flow flow) {
            return flow.sync().thenRunAsync(debezium::awaitSnapshots).thenCompose(none -> flow.sync());
        }

        @Override
        protected void restart(boolean crash) {
            Servers.kafka().restart(crash);
        }

        @Override
        protected Runnable pause() {
            return Servers.kafka().pause();
        }
    }
}
