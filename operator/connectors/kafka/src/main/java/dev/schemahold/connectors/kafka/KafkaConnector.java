package dev.schemahold.connectors.kafka;

import dev.schemahold.connectors.kafka.cluster.KafkaAddress;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.spi.Connector;
import dev.schemahold.spi.DatabaseClient;

/** Connections of type {@code kafka}. */
public final class KafkaConnector implements Connector {
    static final String TYPE = "kafka";

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public Capabilities capabilities(Mode mode) {
        if (mode != Mode.CDC) {
            throw new Failure(
                    Reason.INVALID_STREAM, "Kafka has a table's changes and no table to query", "Use mode cdc");
        }
        return Capabilities.ofMessages(false);
    }

    @Override
    public Capabilities capabilities(Mode mode, Endpoint endpoint) {
        Capabilities plain = capabilities(mode);
        return KafkaAddress.of(endpoint).signalTopic() == null ? plain : Capabilities.ofMessages(true);
    }

    @Override
    public DatabaseClient open(Endpoint endpoint) {
        return new KafkaClient(KafkaAddress.of(endpoint));
    }
}
