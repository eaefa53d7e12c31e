package dev.schemahold.connectors.kafka.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Kafka's clients for one Connection. It is safe for many threads. */
public final class Cluster implements AutoCloseable {
    /** How long the brokers may take to answer. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Kafka's default. A larger fetch outlives collections, and pushes rows into the old generation. */
    private static final int PARTITION_BYTES = 1 << 20;

    private static final Duration DEFAULT_TOMBSTONE_LIFE = Duration.ofDays(1);

    private final KafkaAddress address;
    private @Nullable Admin admin;

    public Cluster(KafkaAddress address) {
        this.address = address;
    }

    public KafkaAddress address() {
        return address;
    }

    public static Failure lost(String why) {
        return new Failure(Reason.LOG_LOST, why, "Raise the topics' retention above the longest stop");
    }

    /** Runs calls of the clients, which look up classes through the thread, and turns their errors into failures. */
    public <T> T call(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(Cluster.class.getClassLoader());
        try {
            return work.get();
        } catch (KafkaException e) {
            throw Errors.of(e, address);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    private Map<String, Object> settings(Map<String, Object> more) {
        Map<String, Object> all = new HashMap<>(address.client());
        all.put("request.timeout.ms", (int) PATIENCE.toMillis() / 2);
        all.putAll(more);
        return all;
    }

    private synchronized Admin admin() {
        if (admin == null) {
            admin = Admin.create(settings(Map.of("default.api.timeout.ms", (int) PATIENCE.toMillis())));
        }
        return admin;
    }

    /** Makes the clients ready, without waiting for the brokers. */
    public void prepare() {
        call(this::admin);
        NativeLz4.load();
    }

    public String id() {
        return call(() -> await(admin().describeCluster().clusterId()));
    }

    /** Those that the user may describe. */
    public Set<String> topicNames() {
        return call(() -> await(admin().listTopics().names()));
    }

    /** By name, without those that do not exist. */
    public Map<String, Topic> topics(Collection<String> names) {
        return call(() -> {
            Map<String, Topic> topics = new TreeMap<>();
            admin().describeTopics(names).topicNameValues().forEach((name, answer) -> {
                try {
                    TopicDescription topic = await(answer);
                    topics.put(
                            name,
                            new Topic(
                                    name,
                                    name + "/" + topic.topicId(),
                                    topic.partitions().size()));
                } catch (UnknownTopicOrPartitionException e) {
                    topics.remove(name);
                }
            });
            return topics;
        });
    }

    /** Only what transactions have committed counts. */
    public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
        if (partitions.isEmpty()) {
            return Map.of();
        }
        Map<TopicPartition, OffsetSpec> asked =
                partitions.stream().collect(toMap(partition -> partition, partition -> which));
        return call(() ->
                await(admin().listOffsets(asked, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                                .all())
                        .entrySet()
                        .stream()
                        .collect(toMap(
                                Map.Entry::getKey, answer -> answer.getValue().offset())));
    }

    /** How long a compacted topic keeps a tombstone; empty for another topic. One whose settings the user may not see counts as compacted. */
    public Optional<Duration> tombstoneLife(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return call(() -> {
            try {
                Config config = requireNonNull(
                        await(admin().describeConfigs(List.of(resource)).all()).get(resource));
                return config.get("cleanup.policy").value().contains("compact")
                        ? Optional.of(Duration.ofMillis(
                                Long.parseLong(config.get("delete.retention.ms").value())))
                        : Optional.empty();
            } catch (AuthorizationException e) {
                return Optional.of(DEFAULT_TOMBSTONE_LIFE);
            }
        });
    }

    /** A consumer of no group, which fails rather than skip what is gone. Use it within {@link #call}. */
    public KafkaConsumer<ByteBuffer, ByteBuffer> consumer(int mostMessages, int partitionBytes) {
        NativeLz4.load();
        return call(() -> new KafkaConsumer<>(
                settings(Map.of(
                        "enable.auto.commit",
                        false,
                        "auto.offset.reset",
                        "none",
                        "allow.auto.create.topics",
                        false,
                        "isolation.level",
                        "read_committed",
                        "default.api.timeout.ms",
                        (int) PATIENCE.toMillis(),
                        "max.poll.records",
                        mostMessages,
                        "fetch.max.bytes",
                        4 << 20,
                        "max.partition.fetch.bytes",
                        Math.max(64 << 10, Math.min(partitionBytes, PARTITION_BYTES)),
                        "fetch.max.wait.ms",
                        100,
                        "receive.buffer.bytes",
                        -1)),
                new ByteBufferDeserializer(),
                new ByteBufferDeserializer()));
    }

    /** Returns once the brokers have the message. Debezium reads signals from the first partition alone. */
    public void signal(String topic, String key, String value) {
        Map<String, Object> settings = settings(Map.of(
                "max.block.ms",
                PATIENCE.toMillis(),
                "delivery.timeout.ms",
                (int) PATIENCE.toMillis(),
                "enable.idempotence",
                false));
        call(() -> {
            try (KafkaProducer<String, String> producer =
                    new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
                return await(producer.send(new ProducerRecord<>(topic, 0, key, value)));
            }
        });
    }

    @Override
    public synchronized void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
        admin = null;
    }
}
