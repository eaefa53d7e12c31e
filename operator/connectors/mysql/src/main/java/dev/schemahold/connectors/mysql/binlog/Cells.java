package dev.schemahold.connectors.mysql.binlog;

import static java.util.stream.Collectors.joining;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import dev.schemahold.connectors.sql.mysql.Decoding;
import dev.schemahold.connectors.sql.mysql.MySqlValues;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Oversized;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.value.Floats;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.IntStream;

/** Turns the log's cells into the text that a snapshot gives for the same values. */
record Cells(Charsets charsets) {
    private static final int[] DIGIT_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4};

    void read(ByteBuffer in, LoggedColumn column, DataType type, RowBuilder row) {
        switch (column.form()) {
            case VARCHAR, STRING -> string(in, Bytes.little(in, column.size() > 255 ? 2 : 1), column, type, row);
            case BLOB, GEOMETRY -> string(in, Bytes.little(in, column.size()), column, type, row);
            case JSON -> json(in, Bytes.little(in, column.size()), row);
            default -> row.add(text(in, column));
        }
    }

    private static String text(ByteBuffer in, LoggedColumn column) {
        int size = column.size();
        return switch (column.form()) {
            case TINY -> whole(in, 1, column);
            case SHORT -> whole(in, 2, column);
            case INT24 -> whole(in, 3, column);
            case LONG -> whole(in, 4, column);
            case LONGLONG -> whole(in, 8, column);
            case FLOAT -> Floats.text(in.getFloat(), Float.SIZE);
            case DOUBLE -> Floats.text(in.getDouble(), Double.SIZE);
            case DECIMAL ->
                AbstractRowsEventDataDeserializer.asBigDecimal(
                                size,
                                column.scale(),
                                Bytes.take(in, decimalBytes(size - column.scale()) + decimalBytes(column.scale())))
                        .setScale(column.scale())
                        .toPlainString();
            case YEAR -> {
                int year = Bytes.one(in);
                yield Integer.toString(year == 0 ? 0 : 1900 + year);
            }
            case BIT -> {
                String bits = Long.toBinaryString(Bytes.big(in, (size + 7) / 8));
                yield "0".repeat(size - bits.length()) + bits;
            }
            case DATE -> Times.date(in);
            case TIME -> MySqlValues.moment(Times.time(in, size), Values.Temporal.Form.TIME);
            case DATETIME -> MySqlValues.moment(Times.dateTime(in, size), Values.Temporal.Form.TIMESTAMP);
            case TIMESTAMP -> MySqlValues.moment(Times.timestamp(in, size), Values.Temporal.Form.INSTANT);
            case ENUM -> {
                int ordinal = (int) Bytes.little(in, size);
                yield ordinal == 0 ? "" : column.labels().get(ordinal - 1);
            }
            case SET ->
                BitSet.valueOf(Bytes.take(in, size)).stream()
                        .mapToObj(column.labels()::get)
                        .collect(joining(","));
            case VARCHAR, STRING, BLOB, GEOMETRY, JSON ->
                throw new IllegalArgumentException("A string is read as bytes");
        };
    }

    private static void json(ByteBuffer in, long length, RowBuilder row) {
        if (Oversized.exceeds(length, row.bytes())) {
            Bytes.skip(in, length);
            row.add(Oversized.of(length));
        } else {
            row.add(JsonText.of(Bytes.take(in, length)));
        }
    }

    private static String whole(ByteBuffer in, int bytes, LoggedColumn column) {
        long value = Bytes.little(in, bytes);
        int spare = Long.SIZE - bytes * Byte.SIZE;
        return column.unsigned() ? Long.toUnsignedString(value) : Long.toString(value << spare >> spare);
    }

    private static int decimalBytes(int digits) {
        return digits / 9 * 4 + DIGIT_BYTES[digits % 9];
    }

    private void string(ByteBuffer in, long length, LoggedColumn column, DataType type, RowBuilder row) {
        long asText = column.isBinary() ? 2 * length + 2 : length;
        if (Oversized.exceeds(asText, row.bytes())) {
            Bytes.skip(in, length);
            row.add(Oversized.of(asText));
        } else if (column.encoding().isUtf8()) {
            int from = in.arrayOffset() + in.position();
            Bytes.skip(in, length);
            Decoding.addUtf8(in.array(), from, from + Math.toIntExact(length), row);
        } else if (!column.isBinary()) {
            charsets.add(Bytes.take(in, length), column.encoding(), row);
        } else {
            byte[] bytes = Bytes.take(in, length);
            // The log leaves out the zero bytes at the end of a fixed length.
            row.add(binary(column.form() == ColumnForm.STRING ? Arrays.copyOf(bytes, column.size()) : bytes, type));
        }
    }

    private String binary(byte[] bytes, DataType type) {
        return switch (type.sql()) {
            case "uuid" ->
                new UUID(
                                ByteBuffer.wrap(bytes).getLong(0),
                                ByteBuffer.wrap(bytes).getLong(Long.BYTES))
                        .toString();
            case "inet4" ->
                IntStream.range(0, bytes.length)
                        .mapToObj(i -> Integer.toString(Byte.toUnsignedInt(bytes[i])))
                        .collect(joining("."));
            case "inet6" -> charsets.ask("CAST(x'" + HexFormat.of().formatHex(bytes) + "' AS INET6)");
            default -> MySqlValues.bytes(bytes);
        };
    }
}
