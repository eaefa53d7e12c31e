package dev.schemahold.connectors.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.type.Oversized;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Hex;
import dev.schemahold.spi.value.Undecoded;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.Locale;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;

/** Text, bytes, bits and truth values. */
final class Strings {
    /** PostgreSQL's types that Debezium sends in their own text. */
    private static final String NAMED =
            "INET|CIDR|MACADDR|MACADDR8|INT4RANGE|INT8RANGE|NUMRANGE|TSRANGE|TSTZRANGE|DATERANGE|TSVECTOR|XML|JSONB";

    private Strings() {}

    static Decoding decoding(Schema field, ColumnType column) {
        if (field.type() == Schema.Type.BOOLEAN) {
            return column.vendor() != Vendor.SQLSERVER && column.is("BIT|VARBIT")
                    ? new Decoding(new Values.Bits(1, column.is("VARBIT")), value -> (Boolean) value ? "1" : "0")
                    : new Decoding(new Values.Bool(), value -> (Boolean) value ? "t" : "f");
        } else if ("io.debezium.data.Bits".equals(field.name())) {
            return bits(requireNonNull(ColumnType.number(field, "length")), column);
        } else if (field.type() == Schema.Type.BYTES) {
            return new Decoding(new Values.Bytes(), value -> Hex.of(bytes(value)));
        } else if ("io.debezium.data.Uuid".equals(field.name()) || column.is(Vendor.SQLSERVER, "UNIQUEIDENTIFIER")) {
            return new Decoding(
                    new Values.Named("uuid"),
                    value -> UUID.fromString((String) value).toString());
        } else if (column.is(Vendor.POSTGRESQL, NAMED)) {
            return new Decoding(new Values.Named(column.name().toLowerCase(Locale.ROOT)), Strings::text);
        } else if ("io.debezium.data.Json".equals(field.name())) {
            return new Decoding(Containers.JSON, Strings::text);
        }
        // An enum is text. Its list of labels can lag behind its values, and does not show which commas are part of a
        // label.
        boolean padded = column.is("BPCHAR|CHAR|CHARACTER|NCHAR");
        Integer length = padded || column.is("N?VARCHAR2?") ? column.length() : null;
        boolean limited = length != null && length > 0;
        return new Decoding(
                new Values.Characters(limited ? length : null, padded && limited, column.vendor() != Vendor.POSTGRESQL),
                Strings::text);
    }

    /** Text that UTF-8 cannot have, or that begins as undecoded bytes do, travels as bytes. */
    private static String text(Object value) {
        String text = (String) value;
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (text.codePointAt(i) == text.charAt(i)) {
                    return undecoded(text);
                }
                i++;
            }
        }
        if (text.startsWith("\0\uFFFF")) {
            byte[] bytes = text.getBytes(UTF_8);
            return Undecoded.of(bytes, 0, bytes.length);
        }
        return text;
    }

    /** As UTF-16, in which the databases that allow half a surrogate pair store it. */
    private static String undecoded(String text) {
        ByteBuffer room = ByteBuffer.allocate(2 * text.length());
        room.order(ByteOrder.LITTLE_ENDIAN).asCharBuffer().put(text);
        return Undecoded.of(room.array(), 0, room.capacity());
    }

    /** The bytes come with the lowest first, and may leave out leading zeros. */
    private static Decoding bits(int length, ColumnType column) {
        boolean unlimited = length == Integer.MAX_VALUE;
        boolean varying = unlimited || column.is("VARBIT");
        return new Decoding(new Values.Bits(unlimited ? null : length, varying), value -> {
                    if (!varying && Oversized.exceeds(length, 0)) {
                        throw new OversizedValue(length);
                    }
                    BitSet bits = BitSet.valueOf(bytes(value));
                    StringBuilder text = new StringBuilder();
                    for (int i = Math.max(bits.length(), varying ? 1 : length) - 1; i >= 0; i--) {
                        text.append(bits.get(i) ? '1' : '0');
                    }
                    return text.toString();
                })
                .losing(
                        varying
                                ? "the connector drops leading zeros of bit varying, and no setting of it keeps them"
                                : null);
    }

    static byte[] bytes(Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return (byte[]) value;
    }
}
