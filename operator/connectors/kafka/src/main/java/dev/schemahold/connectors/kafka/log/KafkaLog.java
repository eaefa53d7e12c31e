package dev.schemahold.connectors.kafka.log;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.kafka.cluster.Cluster;
import dev.schemahold.connectors.kafka.cluster.Topic;
import dev.schemahold.connectors.kafka.format.SchemaRegistry;
import dev.schemahold.connectors.kafka.table.TableNotes;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.LogReader;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** The topics of a flow's tables. Nothing is made for a flow at the brokers, so there is nothing to drop. */
public final class KafkaLog implements ChangeLog {
    private final Cluster cluster;
    private final SchemaRegistry registry;

    public KafkaLog(Cluster cluster, SchemaRegistry registry) {
        this.cluster = cluster;
        this.registry = registry;
    }

    @Override
    public String create() {
        return Position.START.text();
    }

    @Override
    public Following follow(List<Followed> tables) {
        return new Following(Set.of(), refusals(tables));
    }

    @Override
    public Map<String, Problem> refusals(List<Followed> tables) {
        Map<String, Topic> keyless = cluster.topics(tables.stream()
                .filter(followed -> followed.table().key().isEmpty())
                .map(followed -> cluster.address().topic(followed.table().name()))
                .collect(toSet()));
        Map<String, Problem> refused = new HashMap<>();
        for (Followed followed : tables) {
            SourceTable table = followed.table();
            Topic topic = keyless.get(cluster.address().topic(table.name()));
            if (topic != null && topic.partitionCount() > 1) {
                refused.put(
                        table.id(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "its messages have no key and " + topic.name()
                                        + " has several partitions, so a repeat cannot be told from a new row",
                                "Give the table a key, name one in the connector's message.key.columns, or use one partition"));
            } else if (!Set.copyOf(followed.key()).equals(Set.copyOf(table.key()))) {
                refused.put(
                        table.id(),
                        new Problem(
                                Reason.TABLE_NOT_PREPARED,
                                "the stream's key is not that of the messages, and Kafka cannot show that it is unique",
                                "Remove the stream's key, or name it in the connector's message.key.columns"));
            }
        }
        return refused;
    }

    /** A table that is new to the flow reads its topic from the start, also if an earlier one has read it. */
    @Override
    public SourceTable entering(SourceTable table) {
        TableNotes notes = TableNotes.of(table);
        return notes.reading().isEmpty()
                ? notes.read(UUID.randomUUID().toString().substring(24)).on(table)
                : table;
    }

    @Override
    public LogReader read(String position, List<SourceTable> shapes) {
        return new KafkaReader(cluster, registry, Position.parse(position), shapes);
    }

    /** A reader compares the position with each partition's offsets as it opens, and joins no group. */
    @Override
    public void requireResumable(String position, List<SourceTable> shapes) {
        read(position, shapes).close();
    }

    @Override
    public String pastLoss(String position) {
        return new Position(Position.parse(position).readings(), true).text();
    }

    /** No snapshot is ever read. */
    @Override
    public Predicate<String> visibleIn(String position) {
        return transaction -> false;
    }

    @Override
    public Retention retention() {
        return new Retention(0, 0, true);
    }

    /** The lag is an estimate: each partition's unread offsets, at the size of its last message. */
    @Override
    public Retention retention(String position) {
        Collection<Position.Reading> readings =
                Position.parse(position).readings().values();
        Set<String> existing =
                cluster.topics(readings.stream().map(Position.Reading::topic).collect(toSet())).values().stream()
                        .flatMap(topic -> topic.partitions().stream())
                        .map(TopicPartition::toString)
                        .collect(toSet());
        Map<TopicPartition, Position.Partition> states = new HashMap<>();
        readings.forEach(reading -> reading.partitions()
                .forEach((number, state) -> states.put(new TopicPartition(reading.topic(), number), state)));
        states.keySet().removeIf(partition -> !existing.contains(partition.toString()));
        long lag = cluster.offsets(states.keySet(), OffsetSpec.latest()).entrySet().stream()
                .mapToLong(end -> {
                    Position.Partition state = requireNonNull(states.get(end.getKey()));
                    return Math.max(0, end.getValue() - state.next()) * Math.max(1, state.size());
                })
                .sum();
        return new Retention(0, lag, true);
    }

    @Override
    public void drop() {}
}
