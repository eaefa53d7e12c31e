package dev.schemahold.connectors.kafka.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.kafka.cluster.Cluster;
import dev.schemahold.connectors.kafka.cluster.Topic;
import dev.schemahold.connectors.kafka.format.SchemaRegistry;
import dev.schemahold.connectors.kafka.message.Layout;
import dev.schemahold.connectors.kafka.message.Message;
import dev.schemahold.connectors.kafka.message.MessageDecoder;
import dev.schemahold.connectors.kafka.message.SourceOrder;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.ChangeEvent;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Takes one topic's messages from its partitions in the order in which the source made them. That puts right a key that has moved to
 * another partition, a truncate, which is sent to only one, and a change of schema, which reaches each at another time.
 */
final class TopicMerge {
    /** How long one half of a key's change waits for the other, which may be on its way to another broker. */
    private static final long SETTLE_NANOS = Duration.ofSeconds(2).toNanos();

    /** A late truncate has all read again that was sent from so long before it. */
    private static final Duration REWIND = Duration.ofMinutes(10);

    private final Topic topic;
    private final Cluster cluster;
    private final MessageDecoder decoder;
    private final TableEvents table;
    private final List<PartitionQueue> queues = new ArrayList<>();
    private long currentAt;
    private boolean mayLoseTombstones = true;

    /** The last change of a key whose delete was delivered. */
    private @Nullable SourceOrder lastMove;

    private @Nullable Long waitingSince;
    private boolean awaitsNewKey;
    private boolean moved;
    private @Nullable SourceOrder lastChange;

    /** Messages that are gone fail it, unless it is to skip them. */
    TopicMerge(Topic topic, SourceTable shape, Position.@Nullable Reading from, boolean skipsLoss, Context context) {
        this.topic = topic;
        cluster = context.cluster();
        decoder = new MessageDecoder(context.registry());
        table = new TableEvents(shape, from == null ? TableEvents.State.NONE : from.table(), context.out());
        currentAt = from == null ? System.currentTimeMillis() : from.currentAt();
        Map<TopicPartition, Long> ends = context.ends();
        boolean lost = false;
        for (TopicPartition partition : topic.partitions()) {
            long start = requireNonNull(context.starts().get(partition));
            Position.Partition state = from == null
                    ? Position.Partition.at(start)
                    : from.partitions().getOrDefault(partition.partition(), Position.Partition.at(0));
            long end = requireNonNull(ends.get(partition));
            if (state.next() < start || state.next() > end) {
                if (!skipsLoss) {
                    throw Cluster.lost(
                            "partition " + partition.partition() + " of " + topic.name() + " was to go on at offset "
                                    + state.next() + ", and has only those from " + start + " to " + end);
                }
                lost = true;
                state = Position.Partition.at(start);
            }
            queues.add(new PartitionQueue(partition, state));
        }
        if (skipsLoss && (lost || tombstonesMayBeGone())) {
            table.gap();
            currentAt = System.currentTimeMillis();
        }
        endsAt(ends);
    }

    /** What all topics of a reader share. */
    record Context(
            Cluster cluster,
            SchemaRegistry registry,
            Map<TopicPartition, Long> starts,
            Map<TopicPartition, Long> ends,
            Consumer<ChangeEvent> out) {}

    Topic topic() {
        return topic;
    }

    SourceTable shape() {
        return table.shape();
    }

    String reading() {
        return table.reading();
    }

    List<PartitionQueue> queues() {
        return queues;
    }

    Position.Reading state() {
        return new Position.Reading(
                topic.name(),
                queues.stream().collect(toMap(queue -> queue.partition().partition(), PartitionQueue::state)),
                currentAt,
                table.state());
    }

    /** Takes the next records of one partition. */
    void add(int partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        Deque<Message> messages = queues.get(partition).messages();
        records.forEach(record -> messages.add(decoder.read(record)));
    }

    void endsAt(Map<TopicPartition, Long> ends) {
        queues.forEach(queue -> queue.endsAt(requireNonNull(ends.get(queue.partition()))));
    }

    /** Whether it can only go on once the partitions' ends have been taken again. */
    boolean needsEnds() {
        return queues.stream().noneMatch(PartitionQueue::awaitsFetch)
                && (waitingSince != null || (queues.stream().anyMatch(PartitionQueue::isPastEnd) && first() == null));
    }

    /** Whether all is delivered that can be of what the partitions had when their ends were taken. */
    boolean hasReachedEnds() {
        return queues.stream().allMatch(PartitionQueue::hasFetchedToEnd)
                && (awaitsNewKey || (waitingSince == null && first() == null));
    }

    /** It had reached the ends that were taken at this time. */
    void wasCurrentAt(long millis) {
        currentAt = millis;
        mayLoseTombstones = true;
    }

    /** Whether its queues have been given other offsets since this was last asked. */
    boolean takeRewound() {
        boolean was = moved;
        moved = false;
        return was;
    }

    /** When the source made the last change that was delivered since this was last asked; null if none was. */
    @Nullable
    Instant takeLastChange() {
        SourceOrder last = lastChange;
        lastChange = null;
        return last == null ? null : Instant.ofEpochMilli(last.millis());
    }

    /** Delivers what it can. */
    void drain() {
        for (PartitionQueue queue = first(); queue != null && take(queue); queue = first()) {
            waitingSince = null;
            awaitsNewKey = false;
        }
    }

    /** The queue with the earliest message, once each partition has shown its next or is known to have none. That goes for a single partition too, as another may have been added. */
    private @Nullable PartitionQueue first() {

        PartitionQueue first = null;
        for (PartitionQueue queue : queues) {
            queue.skipOwnTombstone();
            if (queue.awaitsFetch()) {
                return null;
            }
            Message next = queue.messages().peek();
            if (next != null && (first == null || next.precedes(first.messages().element()))) {
                first = queue;
            }
        }
        return first == null || first.isPastEnd() ? null : first;
    }

    /** Returns false when the queue's next message must wait. */
    private boolean take(PartitionQueue queue) {
        Message message = queue.messages().element();
        if (queue.hasGap() && mayLoseTombstones) {
            if (tombstonesMayBeGone()) {
                throw new Failure(
                        Reason.LOG_LOST,
                        topic.name()
                                + " was compacted while it was not read for longer than its delete.retention.ms, so deletes may be gone",
                        "Raise that setting");
            }
            mayLoseTombstones = false;
        }
        if (message.content() instanceof Message.Event event) {
            return take(queue, message, event);
        }
        queue.remove();
        if (message.content() instanceof Message.Unreadable unreadable) {
            table.park(message, unreadable.why());
        } else if (message.content() instanceof Message.Tombstone tombstone) {
            table.tombstone(message, tombstone.key());
        }
        return true;
    }

    private boolean take(PartitionQueue queue, Message message, Message.Event event) {
        Row underNewKey = null;
        if (event.movesKey() && event.operation() == Envelope.Operation.DELETE) {
            Message.Event create = create(event);
            awaitsNewKey =
                    create == null && following().noneMatch(other -> other.event() != null && !other.equals(message));
            if (create == null && (awaitsNewKey || settles())) {
                return false;
            }
            underNewKey = create == null ? null : create.after();
            lastMove = event.order();
        } else if (event.movesKey()
                && !Objects.equals(event.order(), lastMove)
                && requireNonNull(event.after()).hasUnsent()
                && settles()) {
            return false;
        }
        queue.remove();
        if (queue.repeats().isRepeat(event)) {
            return true;
        }
        lastChange = event.order();
        Layout layout = event.layout();
        if (layout != null) {
            table.row(message, event, underNewKey, queue.staysAt(layout.fingerprint()));

        } else if (table.truncate(message, event) && queues.size() > 1) {
            rewind(message.record().timestamp() - REWIND.toMillis());
        }
        return true;
    }

    /** The first messages of each partition, among which is whatever follows a delete and its tombstone. */
    private Stream<Message> following() {
        return queues.stream().flatMap(queue -> queue.messages().stream().limit(KafkaReader.LOOKAHEAD));
    }

    /** The other half of a key's change. A large value that did not change is in neither, so the row must be moved. */
    private Message.@Nullable Event create(Message.Event delete) {
        return following()
                .flatMap(message -> Stream.ofNullable(message.event()))
                .filter(event -> event.movesKey()
                        && event.operation() == Envelope.Operation.CREATE
                        && Objects.equals(event.layout(), delete.layout())
                        && event.madeAt() >= delete.madeAt()
                        && isSamePlace(delete.order(), event.order()))
                .min(Comparator.comparingLong(Message.Event::madeAt))
                .orElse(null);
    }

    private static boolean isSamePlace(@Nullable SourceOrder one, @Nullable SourceOrder other) {
        return one != null && other != null && one.compareTo(other) == 0;
    }

    /** Whether to wait some more for a message in another partition. */
    private boolean settles() {
        if (queues.size() == 1) {
            return false;
        }
        waitingSince = requireNonNullElse(waitingSince, System.nanoTime());
        return System.nanoTime() - waitingSince < SETTLE_NANOS;
    }

    /** What came before the truncate is then passed over. */
    private void rewind(long millis) {
        Map<TopicPartition, Long> offsets =
                cluster.offsets(topic.partitions(), OffsetSpec.forTimestamp(Math.max(0, millis)));
        Map<TopicPartition, Long> ends = cluster.offsets(topic.partitions(), OffsetSpec.latest());
        queues.replaceAll(queue -> {
            long offset = requireNonNull(offsets.get(queue.partition()));
            long next = queue.state().next();
            return new PartitionQueue(
                    queue.partition(), Position.Partition.at(offset < 0 ? next : Math.min(offset, next)));
        });
        endsAt(ends);
        moved = true;
    }

    private boolean tombstonesMayBeGone() {
        return cluster.tombstoneLife(topic.name())
                .filter(life -> System.currentTimeMillis() - currentAt > life.toMillis())
                .isPresent();
    }
}
