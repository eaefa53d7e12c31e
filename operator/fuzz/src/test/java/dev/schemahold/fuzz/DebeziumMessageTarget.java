package dev.schemahold.fuzz;

import static dev.schemahold.fuzz.Refusals.SECRET;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.kafka.cluster.KafkaAddress;
import dev.schemahold.connectors.kafka.format.SchemaRegistry;
import dev.schemahold.connectors.kafka.message.Message;
import dev.schemahold.connectors.kafka.message.MessageDecoder;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A message in Kafka Connect's JSON. It is read twice, as a schema that has been seen takes a quicker parser, which must agree. */
final class DebeziumMessageTarget implements FuzzTarget {
    /** It has no URL, so it is never asked. */
    private final SchemaRegistry registry =
            new SchemaRegistry(new KafkaAddress("", "shop", null, null, null, Map.of()));

    @Override
    public boolean accepts(byte[] input) {
        byte[] value = new String(input, ISO_8859_1)
                .replace(SECRET, "")
                .replace("\"v\":\"", "\"v\":\"" + SECRET)
                .getBytes(ISO_8859_1);
        MessageDecoder decoder = new MessageDecoder(registry);
        Message.Content first = read(decoder, value);
        Message.Content second = read(decoder, value);
        if (first instanceof Message.Unreadable unreadable) {
            Refusals.check(unreadable.why());
            assertThat(second).isInstanceOf(Message.Unreadable.class);
            return false;
        }
        assertThat(second).isEqualTo(first);
        return true;
    }

    private static Message.Content read(MessageDecoder decoder, byte[] value) {
        return decoder.read(new ConsumerRecord<>("shop.public.t", 0, 0, null, ByteBuffer.wrap(value)))
                .content();
    }
}
