package dev.schemahold.connectors.kafka.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.debezium.Envelope;
import dev.schemahold.connectors.debezium.Placeholder;
import dev.schemahold.connectors.debezium.RowDecoder;
import dev.schemahold.connectors.debezium.UnreadableEvent;
import dev.schemahold.connectors.debezium.Vendor;
import dev.schemahold.connectors.kafka.format.Converter;
import dev.schemahold.connectors.kafka.format.SchemaRegistry;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads the messages of one topic. */
public final class MessageDecoder {
    private static final String RUN = "__debezium.context.runId";

    private final SchemaRegistry registry;
    private final Converter keys;
    private final Converter values;
    private @Nullable Decoders last;
    private @Nullable TableName table;
    private byte @Nullable [] runBytes;
    private String run = "";
    private Message.Origin origin = new Message.Origin("", "", Vendor.OTHER);

    @SuppressWarnings("ArrayRecordComponent")
    private record Decoders(Schema value, @Nullable Schema key, RowDecoder rows, Layout layout, int[] keyAlone) {}

    public MessageDecoder(SchemaRegistry registry) {
        this.registry = registry;
        keys = new Converter(registry);
        values = new Converter(registry);
    }

    /** It fails only for what is wrong with the Connection or the registry, so that no message is parked for that. */
    public Message read(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        if (!registry.exists()
                && record.key() != null
                && record.value() != null
                && Converter.isAvro(record.key())
                && Converter.isAvro(record.value())) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    record.topic() + " has messages in Avro",
                    "Add registry=https://HOST to the URL");
        }
        try {
            return new Message(record, content(record));
        } catch (UnreadableEvent e) {
            return new Message(record, new Message.Unreadable(e.why()));
        } catch (DataException | ClassCastException e) {
            return new Message(record, new Message.Unreadable("its fields are not those of Debezium's events"));
        }
    }

    private Message.Content content(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        Struct value = values.read(record.value());
        if (value == null) {
            Struct key = keys.read(record.key());
            return key == null ? new Message.Nothing() : new Message.Tombstone(key);
        }
        Envelope event = Envelope.of(value);
        Envelope.Operation operation = event.operation();
        boolean deletes = operation == Envelope.Operation.DELETE;
        boolean movesKey = (deletes || operation == Envelope.Operation.CREATE)
                && record.headers().lastHeader(deletes ? Envelope.NEW_KEY : Envelope.OLD_KEY) != null;
        Decoders decoders =
                operation == Envelope.Operation.TRUNCATE ? null : decoders(event, keys.schema(record.key()));
        Message.Origin from = origin(event);
        Struct after = event.after();
        boolean whole = operation == Envelope.Operation.READ
                || (operation == Envelope.Operation.CREATE && !movesKey && from.vendor() == Vendor.POSTGRESQL);

        return new Message.Event(
                operation,
                from,
                decoders == null ? null : decoders.layout(),
                decoders == null ? null : before(event, record.key(), decoders),
                decoders == null || after == null || deletes
                        ? null
                        : decoders.rows().row(after, whole),
                movesKey,
                SourceOrder.of(event),
                event.madeAt(),
                run(record.headers().lastHeader(RUN)),
                event.sourceText("snapshot"));
    }

    /** Nearly every message has the run of the one before. */
    private String run(@Nullable Header header) {
        byte[] bytes = header == null ? null : header.value();
        if (!Arrays.equals(bytes, runBytes)) {
            runBytes = bytes;
            run = bytes == null ? "" : new String(bytes, UTF_8);
        }
        return run;
    }

    /** Beside the key, PostgreSQL's connector makes up values for an old row, so those are left out. */
    private @Nullable Row before(Envelope event, @Nullable ByteBuffer key, Decoders decoders) {
        boolean deletes = event.operation() == Envelope.Operation.DELETE;
        if (decoders.key() != null) {
            return deletes
                    ? decoders.rows()
                            .row(image(requireNonNull(keys.read(key)), event.image()), true)
                            .select(decoders.keyAlone())
                    : null;
        } else if (!deletes && event.operation() != Envelope.Operation.UPDATE) {
            return null;
        }
        Struct before = event.before();
        if (before == null) {
            throw new UnreadableEvent(
                    "it has neither a key nor the old row. Give the table a key, or have its log keep whole rows");
        }
        return decoders.rows().row(before, false);
    }

    private static Struct image(Struct key, Schema image) {
        Struct row = new Struct(image);
        for (Field field : key.schema().fields()) {
            Object value = key.getWithoutDefault(field.name());
            if (value instanceof Struct parts) {
                value = image(parts, image.field(field.name()).schema());
            }
            if (value != null) {
                row.put(field.name(), value);
            }
        }
        return row;
    }

    @SuppressWarnings("ReferenceEquality") // Comparing two schemas costs more than reading a row.
    private Decoders decoders(Envelope event, @Nullable Schema keySchema) {
        Decoders known = last;
        if (known != null && known.value() == event.whole().schema() && known.key() == keySchema) {
            return known;
        }
        RowDecoder rows = new RowDecoder(event.image(), event.vendor(), Placeholder.DEFAULT);
        Layout layout = Layout.of(rows.columns(), keySchema);
        int[] keyAlone = IntStream.range(0, rows.columns().size())
                .map(cell -> layout.key().contains(cell) ? cell : -1)
                .toArray();
        last = new Decoders(event.whole().schema(), keySchema, rows, layout, keyAlone);
        return last;
    }

    private Message.Origin origin(Envelope event) {
        TableName named = event.table();
        String connector = event.sourceText("name");
        if (!named.equals(table) || !connector.equals(origin.connector())) {
            boolean inDatabase = event.vendor() == Vendor.SQLSERVER || event.vendor() == Vendor.ORACLE;
            String database = inDatabase ? event.sourceText("db") + "." : "";
            origin = new Message.Origin(connector, database + named.schema() + "." + named.name(), event.vendor());
            table = named;
        }
        return origin;
    }
}
