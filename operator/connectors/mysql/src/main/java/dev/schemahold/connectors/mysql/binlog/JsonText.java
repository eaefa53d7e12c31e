package dev.schemahold.connectors.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonFormatter;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import com.github.shyiko.mysql.binlog.event.deserialization.json.ValueType;
import dev.schemahold.spi.value.Floats;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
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
            json.new Parser(binary).parse(json);
        } catch (IOException e) {
            throw Dump.damaged("a JSON value cannot be read");
        }
        return json.text.toString();
    }

    @Override
    public void beginObject(int size) {
        text.append('{');
    }

    @Override
    public void endObject() {
        text.append('}');
    }

    @Override
    public void beginArray(int size) {
        text.append('[');
    }

    @Override
    public void endArray() {
        text.append(']');
    }

    @Override
    public void nextEntry() {
        text.append(", ");
    }

    @Override
    public void name(String name) {
        value(name);
        text.append(": ");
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

    /** The library's own reading of times loses their signs, and it allocates by any length that it reads. */
    private final class Parser extends JsonBinary {
        Parser(byte[] binary) {
            super(binary);
        }

        @Override
        protected void parse(ValueType type, JsonFormatter formatter) throws IOException {
            if (type == null || ++depth > MOST_DEPTH || text.length() > (long) MOST_GROWTH * bytes) {
                throw new IOException("It is not a tree of values");
            }
            super.parse(type, formatter);
            depth--;
        }

        @Override
        protected int readUnsignedIndex(int most, boolean small, String what) throws IOException {
            return Bytes.within(super.readUnsignedIndex(most, small, what), bytes);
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
