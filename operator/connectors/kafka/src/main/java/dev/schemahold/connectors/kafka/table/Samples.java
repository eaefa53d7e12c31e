package dev.schemahold.connectors.kafka.table;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.kafka.cluster.Cluster;
import dev.schemahold.connectors.kafka.cluster.Topic;
import dev.schemahold.connectors.kafka.format.SchemaRegistry;
import dev.schemahold.connectors.kafka.message.Message;
import dev.schemahold.connectors.kafka.message.MessageDecoder;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Finds the shape that a table begins with, in its topic's oldest messages. It is safe for many threads. */
public final class Samples {
    /** After so many messages that cannot be read, a partition is taken to have no others. */
    private static final int MOST_UNREADABLE = 1000;

    private final Cluster cluster;
    private final SchemaRegistry registry;
    private final Map<String, Sample> samples = new HashMap<>();

    /** A shape, or why there is none. It lasts while the offsets that it depends on stay. */
    public record Sample(@Nullable SourceTable shape, Problem problem, List<Long> offsets) {}

    public Samples(Cluster cluster, SchemaRegistry registry) {
        this.cluster = cluster;
        this.registry = registry;
    }

    /** In the topics' order. */
    public synchronized List<Sample> of(List<Topic> topics) {
        if (topics.isEmpty()) {
            return List.of();
        }
        List<TopicPartition> partitions =
                topics.stream().flatMap(topic -> topic.partitions().stream()).toList();
        Map<TopicPartition, Long> starts = cluster.offsets(partitions, OffsetSpec.earliest());
        Map<TopicPartition, Long> ends = cluster.offsets(partitions, OffsetSpec.latest());
        List<Topic> outdated = topics.stream()
                .filter(topic -> {
                    Sample known = samples.get(topic.id());
                    return known == null
                            || !known.offsets().equals(offsets(topic, known.shape() == null ? ends : starts));
                })
                .toList();
        if (!outdated.isEmpty()) {
            cluster.call(() -> {
                try (KafkaConsumer<ByteBuffer, ByteBuffer> consumer = cluster.consumer(50, 0)) {
                    outdated.forEach(topic -> samples.put(topic.id(), sample(consumer, topic, starts, ends)));
                }
                return outdated;
            });
        }
        return topics.stream()
                .map(topic -> requireNonNull(samples.get(topic.id())))
                .toList();
    }

    private static List<Long> offsets(Topic topic, Map<TopicPartition, Long> all) {
        return topic.partitions().stream()
                .map(partition -> requireNonNull(all.get(partition)))
                .toList();
    }

    private Sample sample(
            KafkaConsumer<ByteBuffer, ByteBuffer> consumer,
            Topic topic,
            Map<TopicPartition, Long> starts,
            Map<TopicPartition, Long> ends) {
        MessageDecoder decoder = new MessageDecoder(registry);
        Message oldest = null;
        Problem problem = new Problem(
                Reason.TABLE_MISSING,
                topic.name() + " has no rows yet",
                "Wait, as the table is made when the first row comes");
        for (TopicPartition partition : topic.partitions()) {
            Message first = first(
                    consumer,
                    decoder,
                    partition,
                    requireNonNull(starts.get(partition)),
                    requireNonNull(ends.get(partition)));
            if (first != null && first.content() instanceof Message.Unreadable unreadable) {
                problem = new Problem(
                        Reason.TABLE_NOT_PREPARED,
                        "no message of its topic can be read. At " + first.place() + ", " + unreadable.why(),
                        "Check the settings of Debezium's connector against the manual");
            } else if (first != null && (oldest == null || first.precedes(oldest))) {
                oldest = first;
            }
        }
        if (oldest == null) {
            return new Sample(null, problem, offsets(topic, ends));
        }
        boolean late = offsets(topic, starts).stream().anyMatch(start -> start > 0);
        TableName name = cluster.address().table(topic.name()).orElseThrow();
        return new Sample(
                Shapes.first(topic.id(), name, requireNonNull(oldest.event()), late), problem, offsets(topic, starts));
    }

    /** The first message with a row, or else the first that cannot be read. */
    private @Nullable Message first(
            KafkaConsumer<ByteBuffer, ByteBuffer> consumer,
            MessageDecoder decoder,
            TopicPartition partition,
            long start,
            long end) {
        consumer.assign(List.of(partition));
        consumer.seek(partition, start);
        Message unreadable = null;
        int count = 0;
        long heardAt = System.nanoTime();
        while (consumer.position(partition) < end && count < MOST_UNREADABLE) {
            for (ConsumerRecord<ByteBuffer, ByteBuffer> record : consumer.poll(Duration.ofMillis(100))) {
                heardAt = System.nanoTime();
                Message message = decoder.read(record);
                if (message.content() instanceof Message.Event event && event.layout() != null) {
                    return message;
                } else if (message.content() instanceof Message.Unreadable && count++ == 0) {
                    unreadable = message;
                }
            }
            if (System.nanoTime() - heardAt > Cluster.PATIENCE.toNanos()) {
                throw new TimeoutException(partition.toString());
            }
        }
        return unreadable;
    }
}
