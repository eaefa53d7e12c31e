package dev.schemahold.connectors.kafka;

import dev.schemahold.connectors.kafka.cluster.Cluster;
import dev.schemahold.connectors.kafka.cluster.KafkaAddress;
import dev.schemahold.connectors.kafka.format.SchemaRegistry;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** The topics of one connector. */
final class KafkaClient implements DatabaseClient {
    private final KafkaAddress address;
    private final Cluster cluster;
    private final SchemaRegistry registry;
    private final KafkaSource source;

    KafkaClient(KafkaAddress address) {
        this.address = address;
        cluster = new Cluster(address);
        registry = new SchemaRegistry(address);
        source = new KafkaSource(cluster, registry);
    }

    @Override
    public String type() {
        return KafkaConnector.TYPE;
    }

    @Override
    public ServerReport describe() {
        try (Cluster fresh = new Cluster(address)) {
            Set<String> topics = fresh.topicNames();
            registry.probe();
            List<Problem> problems = new ArrayList<>();
            if (topics.stream().allMatch(topic -> address.table(topic).isEmpty())) {
                problems.add(
                        new Problem(
                                Reason.SERVER_NOT_PREPARED,
                                "the user sees no topic named " + address.prefix() + ".SCHEMA.TABLE",
                                "End the URL's path with the connector's topic.prefix, and grant Read on the topics with that prefix"));
            }
            if (address.signalTopic() != null && !topics.contains(address.signalTopic())) {
                problems.add(source.noSignalTopic());
            }
            return new ServerReport("Kafka, cluster " + fresh.id(), problems);
        }
    }

    @Override
    public String identity() {
        return KafkaConnector.TYPE + ":" + cluster.id() + ":" + address.prefix();
    }

    /** The clients take long to load. Whoever needs the brokers next meets a failure again, and reports it. */
    @Override
    public void connectAhead() {
        try {
            cluster.prepare();
        } catch (Failure failure) {
            LoggerFactory.getLogger(KafkaClient.class).debug("Cannot connect ahead: {}", failure.getMessage());
        }
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public void close() {
        cluster.close();
    }
}
