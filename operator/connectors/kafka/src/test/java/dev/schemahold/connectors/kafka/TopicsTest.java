package dev.schemahold.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Resync;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a real broker's partitions, compaction and retention do to a table, with messages that the tests write. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class TopicsTest {
    private static final String UNAVAILABLE = "__debezium_unavailable_value";
    private static final Map<String, String> COMPACTED =
            Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0.001");

    @Test
    void aKeyThatMovesToAnAddedPartitionEndsWithItsLastValue() {
        Producer producer = new Producer(1, Map.of());
        producer.send(0, 1, "c", 1, "first");
        try (Copy copy = producer.copy()) {
            copy.sync();
            Servers.done(Servers.admin()
                    .createPartitions(Map.of(producer.topic, NewPartitions.increaseTo(3)))
                    .all());
            Servers.awaitPartitions(producer.topic, 3);

            producer.send(2, 20, "u", 1, "second");
            producer.send(1, 30, "u", 1, "third");
            producer.send(0, 40, "u", 1, "last");
            copy.sync();
            assertThat(copy.rows()).isEqualTo("1|last");
        }
    }

    @Test
    void partitionsThatDisagreeAboutTheSchemaChangeTheTableOnce() {
        Producer producer = new Producer(2, Map.of());
        producer.send(0, 1, "c", 1, "a");
        producer.send(1, 2, "c", 2, "b");
        try (Copy copy = producer.copy()) {
            copy.sync();
            producer.columns = List.of("a", "b");
            producer.send(0, 10, "c", 3, "c", "new");
            copy.sync();
            producer.columns = List.of("a");
            producer.send(1, 5, "c", 4, "late");
            producer.send(1, 11, "u", 2, "behind");

            assertThat(copy.sync().openHolds()).isEmpty();
            assertThat(copy.rows()).isEqualTo("1|a|null; 2|behind|null; 3|c|new; 4|late|null");
        }
    }

    @Test
    void aTruncateLandsAtItsPlaceAmongPartitionsEvenWhenItComesLate() {
        Producer producer = new Producer(2, Map.of());
        producer.send(1, 0, "r", 7, "from the snapshot");
        producer.send(1, 1, "c", 1, "before");
        producer.send(1, 5, "c", 2, "after");
        producer.send(0, 3, "t", 0);
        try (Copy copy = producer.copy()) {
            copy.sync();
            assertThat(copy.rows()).isEqualTo("2|after");

            producer.send(1, 9, "c", 3, "after the second");
            copy.sync();
            producer.send(0, 7, "t", 0);
            producer.send(0, 6, "c", 4, "before the second");
            copy.sync();
            assertThat(copy.rows()).isEqualTo("3|after the second");
        }
    }

    @Test
    void aChangedKeyKeepsAValueThatNeitherHalfHas() {
        Producer producer = new Producer(2, Map.of());
        producer.send(0, 1, "c", 1, "large");
        try (Copy copy = producer.copy()) {
            copy.sync();
            ProducerRecord<byte[], byte[]> delete = producer.event(0, 2, "d", 1);
            delete.headers().add(Envelope.NEW_KEY, new byte[0]);
            producer.send(delete);
            producer.sendValue(1, null);
            copy.sync();
            assertThat(copy.rows()).isEqualTo("1|large");

            copy.rig.stop();
            ProducerRecord<byte[], byte[]> create = producer.event(1, 2, "c", 2, UNAVAILABLE);
            create.headers().add(Envelope.OLD_KEY, new byte[0]);
            producer.send(create);
            copy.sync();
            assertThat(copy.rows()).isEqualTo("2|large");
        }
    }

    @Test
    void aLargeValueThatOnlyRemovedMessagesHadIsHeldUntilItIsSent() {
        Producer producer = new Producer(1, Map.of());
        producer.columns = List.of("a", "b");
        producer.send(0, 1, "u", 1, "small", UNAVAILABLE);
        try (Copy copy = producer.copy()) {
            copy.sync();
            assertThat(copy.rows()).isEqualTo("1|small|null");
            assertThat(copy.hold().message()).contains("values of b were left out");

            producer.send(0, 2, "r", 1, "small", "large");
            assertThat(copy.sync().openHolds()).isEmpty();
            assertThat(copy.rows()).isEqualTo("1|small|large");
        }
    }

    @Test
    void repeatsAddNoRowToATableWithNoKeyAndEqualRowsAllArrive() {
        Producer producer = new Producer(1, Map.of());
        producer.keyed = false;
        producer.send(0, 1, "c", 1, "a");
        producer.send(0, 2, "c", 2, "twin");
        producer.send(0, 2, "c", 2, "twin");
        try (Copy copy = producer.copy()) {
            copy.sync();
            copy.rig.stop();
            producer.run = "second";
            producer.send(0, 1, "c", 1, "a");
            producer.send(0, 2, "c", 2, "twin");
            copy.sync();
            copy.rig.stop();
            producer.send(0, 2, "c", 2, "twin");
            producer.send(0, 2, "c", 2, "twin");
            producer.send(0, 3, "c", 3, "new");
            copy.sync();
            assertThat(copy.rows()).isEqualTo("1|a; 2|twin; 2|twin; 2|twin; 3|new");
        }
    }

    @Test
    void aTableWithNoKeyInSeveralPartitionsIsRefused() {
        Producer producer = new Producer(2, Map.of());
        producer.keyed = false;
        producer.send(0, 1, "c", 1, "a");
        try (Copy copy = producer.copy()) {
            assertThat(copy.rig.sync().allProblems())
                    .singleElement()
                    .asString()
                    .contains("several partitions", "message.key.columns");
        }
    }

    @Test
    void aTombstoneThatCompactionHasLeftAloneDeletesItsRow() {
        Producer producer = new Producer(1, COMPACTED);
        producer.send(0, 1, "c", 1, "a");
        producer.send(0, 2, "c", 2, "b");
        try (Copy copy = producer.copy()) {
            copy.sync();
            copy.rig.stop();
            producer.send(0, 3, "d", 1);
            producer.sendValue(1, null);
            awaitCompactionOf(producer, 2);

            assertThat(copy.sync().openHolds()).isEmpty();
            assertThat(copy.rows()).isEqualTo("2|b; 9|filler");
        }
    }

    @Test
    void tombstonesThatMayHaveExpiredAreALostLog() {
        Map<String, String> settings = new HashMap<>(COMPACTED);
        settings.put("delete.retention.ms", "1");
        Producer producer = new Producer(1, settings);
        producer.send(0, 1, "c", 1, "a");
        try (Copy copy = producer.copy()) {
            copy.sync();
            copy.rig.stop();
            producer.send(0, 3, "d", 1);
            producer.sendValue(1, null);
            awaitCompactionOf(producer, 1);

            copy.sync();
            assertThat(copy.hold().message()).contains("delete.retention.ms");
        }
    }

    private static void awaitCompactionOf(Producer producer, long offset) {
        TopicPartition partition = new TopicPartition(producer.topic, 0);
        AtomicLong lsn = new AtomicLong(100);
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(Servers.client(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
                producer.send(0, lsn.incrementAndGet(), "u", 9, "filler");
                consumer.seek(partition, offset);
                return consumer.poll(Duration.ofSeconds(10)).iterator().next().offset() > offset;
            });
        }
    }

    @Test
    void offsetsThatAreGoneHoldThePipelineUntilSomeoneAcceptsTheLoss() {
        Producer producer = new Producer(1, Map.of());
        producer.keyed = false;
        producer.send(0, 1, "c", 1, "read");
        try (Copy copy = producer.copy()) {
            copy.sync();
            copy.rig.stop();
            producer.send(0, 2, "c", 2, "gone");
            producer.send(0, 3, "c", 3, "kept");
            assertThat(copy.rig.observe(Flow::progress).captureLost()).isNull();
            producer.removeBefore(2);
            assertThat(copy.rig.observe(Flow::progress).captureLost()).contains("was to go on at offset 1");
            assertThat(copy.rig.engine().plan(copy.rig.settings()).pipelineHolds())
                    .hasSize(1);

            copy.sync();
            assertThat(copy.hold().changes().get(0).kind()).isEqualTo(Change.Kind.LOG_LOST);
            assertThat(copy.hold().options()).extracting("action").containsExactly(Action.APPLY);
            assertThat(copy.rows()).isEqualTo("1|read");

            assertThat(copy.release(Action.APPLY).openHolds()).isEmpty();
            assertThat(copy.rows()).isEqualTo("1|read; 3|kept");
        }
    }

    @Test
    void aTopicWhoseBeginningIsGoneSaysSoAndOffersNoResync() {
        Producer producer = new Producer(1, Map.of());
        producer.send(0, 1, "c", 1, "gone");
        producer.send(0, 2, "c", 2, "kept");
        producer.removeBefore(1);
        try (Copy copy = producer.copy()) {
            assertThat(copy.sync().warnings()).singleElement().asString().contains("oldest messages were gone");
            assertThatThrownBy(() -> copy.rig.finish(
                            copy.rig.flow().resync(new Resync(new TableName("public", "t"), List.of(), null))))
                    .hasMessageContaining("signalTopic");
        }
    }

    @Test
    void aMessageThatCannotBeReadIsParkedWholeWhileTheOthersFlow() {
        Producer producer = new Producer(1, Map.of());
        byte[] broken = "{\"schema\": not JSON, secret".getBytes(UTF_8);
        String parked = Base64.getEncoder().encodeToString(broken);
        producer.sendValue(5, broken);
        producer.send(0, 1, "c", 1, "a");
        producer.sendValue(6, new byte[] {(byte) 0xff, 0, 1});
        producer.send(0, 2, "c", 2, "b");
        try (Copy copy = producer.copy()) {
            copy.sync();
            assertThat(copy.rows()).isEqualTo("1|a; 2|b");
            assertThat(copy.hold().message())
                    .contains("offset 0 in partition 0 of " + producer.topic)
                    .doesNotContain("secret");
            assertThat(copy.query(
                            "SELECT convert_from(decode((convert_from(entry, 'UTF8')::json ->> 'message')::json ->> 'value', 'base64'), 'UTF8') "
                                    + "FROM _schemahold.spool WHERE table_id LIKE '%/unreadable' AND seq = 0"))
                    .isEqualTo(new String(broken, UTF_8));

            assertThat(copy.release(Action.DISCARD).openHolds()).isEmpty();
            assertThat(copy.destination.contains(parked)).isFalse();
        }
    }

    @Test
    void aParkedMessageKeepsOnlyItsPlaceOnceAColumnIsHidden() {
        Producer producer = new Producer(1, Map.of());
        byte[] broken = "a secret".getBytes(UTF_8);
        producer.send(0, 1, "c", 1, "a");
        producer.sendValue(5, broken);
        try (Copy copy = producer.copy()) {
            copy.sync();
            assertThat(copy.destination.contains(Base64.getEncoder().encodeToString(broken)))
                    .isTrue();

            copy.rig.spec().column("t", "a", "mask=redact");
            producer.sendValue(5, broken);
            copy.sync();
            assertThat(copy.destination.contains(Base64.getEncoder().encodeToString(broken)))
                    .isFalse();
            assertThat(copy.destination.contains("offset 2 in partition 0")).isTrue();
        }
    }

    @Test
    void aTopicWithoutSchemasIsNamedWithTheSettingAndStopsNoOther() {
        Producer producer = new Producer(1, Map.of());
        producer.send(0, 1, "c", 1, "a");
        Servers.create(producer.prefix + ".public.bare", 1, Map.of());
        producer.send(new ProducerRecord<>(
                producer.prefix + ".public.bare", "{\"op\":\"c\",\"after\":{\"id\":1}}".getBytes(UTF_8)));
        try (Copy copy = producer.copy()) {
            copy.rig.spec().stream("*", "");
            assertThat(copy.sync().warnings())
                    .singleElement()
                    .asString()
                    .contains("public.bare is left out", "schemas.enable");
            assertThat(copy.rows()).isEqualTo("1|a");
        }
    }

    @Test
    void columnsThatMayHaveTradedNamesHoldTheTable() {
        Producer producer = new Producer(1, Map.of());
        producer.columns = List.of("a", "b");
        producer.send(0, 1, "c", 1, "x", "y");
        producer.columns = List.of("b", "a");
        producer.send(0, 2, "c", 2, "x", "y");
        try (Copy copy = producer.copy()) {
            copy.sync();
            assertThat(copy.hold().changes().get(0).kind()).isEqualTo(Change.Kind.VALUES_UNCERTAIN);
            assertThat(copy.rows()).isEqualTo("1|x|y");
        }
    }

    @Test
    void aTopicThatIsMadeAgainIsAnotherTable() {
        Producer producer = new Producer(1, Map.of());
        producer.send(0, 1, "c", 1, "old");
        try (Copy copy = producer.copy()) {
            copy.sync();
            Servers.done(Servers.admin().deleteTopics(List.of(producer.topic)).all());
            await().until(() ->
                    !Servers.done(Servers.admin().listTopics().names()).contains(producer.topic));
            copy.sync();
            assertThat(copy.hold().changes().get(0).kind()).isEqualTo(Change.Kind.TABLE_DROPPED);

            Servers.create(producer.topic, 1, Map.of());
            producer.send(0, 2, "c", 2, "new");
            copy.sync();
            assertThat(copy.hold().changes().get(0).kind()).isEqualTo(Change.Kind.TABLE_REPLACED);
            assertThat(copy.rows()).isEqualTo("1|old");

            copy.release(Action.APPLY);
            assertThat(copy.rows()).isEqualTo("1|old; 2|new");
        }
    }
}
