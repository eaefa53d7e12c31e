package dev.schemahold.connectors.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonFormatter;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import com.github.shyiko.mysql.binlog.event.deserialization.json.ValueType;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.schemahold.spi.value.Floats;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;

/** MySQL's binary JSON as MySQL prints it, to the space and the digit. */
final class JsonText extends JsonStringFormatter {
    private static final int PLAIN_DIGITS = 15;
    private static final int BASE64_LINE = 76;

    /** MySQL allows 100. A damaged offset can make a value contain itself. */
    private static final int MOST_DEPTH = 200;

    /** No value's text is so many times its bytes, unless damaged offsets make it repeat its parts. */
    private static final int MOST_GROWTH = 32;

    private final StringBuilder text = new StringBuilder();
    private final int bytes;
    private int depth;

    private JsonText(int bytes) {
        this.bytes = bytes;
    }

    static String of(byte[] binary) {
        // A column that was added NOT NULL has no bytes at all in older rows.
        if (binary.length == 0) {
            return "null";
        }
        JsonText json = new JsonText(binary.length);
        try {
            json.new Parser(binary, new ByteArrayInputStream(binary)).write(binary[0], 1);
        } catch (IOException e) {
            throw Dump.damaged("a JSON value cannot be read");
        }
        return json.text.toString();
    }

    @Override
    public void value(String value) {
        text.append('"');
        for (int i = 0; i < value.length(); i++) {
            char next = value.charAt(i);
            int escape = "\"\\\b\f\n\r\t".indexOf(next);
            if (escape >= 0) {
                text.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (next < ' ') {
                text.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                text.append(next);
            }
        }
        text.append('"');
    }

    @Override
    public void value(int value) {
        text.append(value);
    }

    @Override
    public void value(long value) {
        text.append(value);
    }

    @Override
    public void value(BigInteger value) {
        text.append(value);
    }

    @Override
    public void value(BigDecimal value) {
        text.append(value.toPlainString());
    }

    @Override
    public void value(boolean value) {
        text.append(value);
    }

    @Override
    public void value(double value) {
        String shortest = Floats.text(value, Double.SIZE);
        BigDecimal digits = new BigDecimal(shortest).stripTrailingZeros();
        int point = digits.precision() - digits.scale();
        if (value == 0) {
            text.append(shortest).append(".0");
        } else if (point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || digits.scale() > 0)) {
            text.append(digits.toPlainString()).append(digits.scale() > 0 ? "" : ".0");
        } else {
            text.append(digits.movePointLeft(point - 1).stripTrailingZeros().toPlainString())
                    .append('e')
                    .append(point - 1);
        }
    }

    @Override
    public void valueNull() {
        text.append("null");
    }

    @Override
    public void valueOpaque(ColumnType type, byte[] value) {
        value("base64:type" + type.getCode() + ":"
                + Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encodeToString(value));
    }

    /**
     * Leaves single values to the library, but for times and unsigned 32-bit numbers, whose signs it gets wrong. It would also leave
     * those numbers out of an object or array over 64 kB, and allocate by any length that it reads.
     */
    private final class Parser extends JsonBinary {

        private final ByteBuffer binary;
        private final ByteArrayInputStream in;

        Parser(byte[] binary, ByteArrayInputStream in) {
            super(in);
            this.binary = Bytes.wrap(binary);
            this.in = in;
        }

        void write(byte code, int at) throws IOException {
            ValueType type = ValueType.byCode(code);
            if (type == null || ++depth > MOST_DEPTH || text.length() > (long) MOST_GROWTH * bytes) {
                throw new IOException("It is not a tree of values");
            }
            switch (type) {
                case SMALL_DOCUMENT -> writeEntries(at, Short.BYTES, true);
                case LARGE_DOCUMENT -> writeEntries(at, Integer.BYTES, true);
                case SMALL_ARRAY -> writeEntries(at, Short.BYTES, false);
                case LARGE_ARRAY -> writeEntries(at, Integer.BYTES, false);
                default -> {
                    in.reset();
                    in.fastSkip(Bytes.within(at, bytes));
                    parse(type, JsonText.this);
                }
            }
            depth--;
        }

        /** After the count and the size come each name's offset and length, and then each value's type and offset. */
        private void writeEntries(int start, int width, boolean named) throws IOException {
            int count = number(start, width);
            int name = start + 2 * width;
            int entry = name + (named ? Bytes.within(count * (width + 2L), bytes) : 0);
            text.append(named ? '{' : '[');
            for (int i = 0; i < count; i++, name += width + 2, entry += 1 + width) {
                text.append(i == 0 ? "" : ", ");
                if (named) {
                    value(Bytes.text(binary.position(start + number(name, width)), number(name + width, Short.BYTES)));
                    text.append(": ");
                }
                byte code = binary.get(entry);
                write(code, isInline(code, width) ? entry + 1 : start + number(entry + 1, width));
            }
            text.append(named ? '}' : ']');
        }

        /** A value that is no wider than an offset stands in its place. */
        private boolean isInline(byte code, int width) {
            ValueType type = ValueType.byCode(code);
            return type == ValueType.LITERAL
                    || type == ValueType.INT16
                    || type == ValueType.UINT16
                    || (width == Integer.BYTES && (type == ValueType.INT32 || type == ValueType.UINT32));
        }

        private int number(int at, int width) {
            return Bytes.within(
                    width == Short.BYTES ? Short.toUnsignedInt(binary.getShort(at)) : binary.getInt(at), bytes);
        }

        @Override
        protected void parseUInt32(JsonFormatter ignored) throws IOException {
            value(Integer.toUnsignedLong(readInt32()));
        }

        @Override
        protected int readVariableInt() throws IOException {
            return Bytes.within(super.readVariableInt(), bytes);
        }

        @Override
        protected void parseDate(JsonFormatter ignored) throws IOException {
            value(Times.dateTime(readInt64()).split(" ", 2)[0]);
        }

        @Override
        protected void parseTime(JsonFormatter ignored) throws IOException {
            value(Times.time(readInt64()));
        }

        @Override
        protected void parseDatetime(JsonFormatter ignored) throws IOException {
            value(Times.dateTime(readInt64()));
        }
    }
}
