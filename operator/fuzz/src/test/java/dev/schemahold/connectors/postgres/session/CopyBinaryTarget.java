package dev.schemahold.connectors.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.fuzz.FuzzTarget;
import dev.schemahold.fuzz.Refusals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.UUID;

/** The first message of a binary COPY; and a value's text, whose binary form in any type that takes it must mean the same. */
public final class CopyBinaryTarget implements FuzzTarget {
    private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

    @Override
    public boolean accepts(byte[] input) throws Exception {
        boolean written = false;
        for (BinaryCell type : BinaryCell.values()) {
            ByteBuffer binary = ByteBuffer.allocate(input.length + BinaryCell.MOST_GROWTH);
            if (type.write(input, 0, input.length, binary)) {
                check(type, new String(input, UTF_8), binary.flip());
                written |= type != BinaryCell.TEXT && type != BinaryCell.JSONB;
            }
        }
        return Refusals.passes(() -> forward(input)) || written;
    }

    private static void forward(byte[] message) {
        int header = CopyBinary.HEADER.length;
        BinaryRows rows = new BinaryRows(
                2,
                sent -> assertThat(sent.bytes()).isEqualTo(ByteBuffer.wrap(message, header, message.length - header)));
        rows.add(message);
        rows.flush();
    }

    private static void check(BinaryCell type, String text, ByteBuffer binary) {
        switch (type) {
            case SMALLINT, INTEGER, BIGINT ->
                assertThat(new BigInteger(rest(binary))).isEqualTo(new BigInteger(text));
            case NUMERIC -> assertThat(numeric(binary)).isEqualTo(new BigDecimal(text));
            case DOUBLE -> assertThat(binary.getDouble()).isEqualTo(Double.parseDouble(text));
            case BOOLEAN -> assertThat(binary.get() == 1 ? "t" : "f").isEqualTo(text);
            case TEXT -> assertThat(new String(rest(binary), UTF_8)).isEqualTo(text);
            case JSONB -> assertThat(new String(rest(binary), UTF_8)).isEqualTo("\1" + text);
            case UUID ->
                assertThat(new UUID(binary.getLong(), binary.getLong())).hasToString(text);
            case BYTES ->
                assertThat("\\x" + HexFormat.of().formatHex(rest(binary))).isEqualTo(text);
            case DATE ->
                assertThat(EPOCH.toLocalDate().plusDays(binary.getInt())).hasToString(text);
            case TIMESTAMP, INSTANT ->
                assertThat(EPOCH.plus(binary.getLong(), ChronoUnit.MICROS))
                        .isEqualTo(LocalDateTime.parse(text.replace(' ', 'T').replace("+00", "")));
        }
        assertThat(binary.remaining()).isZero();
    }

    private static BigDecimal numeric(ByteBuffer binary) {
        int groups = binary.getShort();
        int weight = binary.getShort();
        boolean negative = binary.getShort() != 0;
        int scale = binary.getShort();
        BigDecimal number = BigDecimal.ZERO;
        for (int group = 0; group < groups; group++) {
            number = number.add(BigDecimal.valueOf(binary.getShort(), 4 * (group - weight)));
        }
        return (negative ? number.negate() : number).setScale(scale);
    }

    private static byte[] rest(ByteBuffer binary) {
        byte[] bytes = new byte[binary.remaining()];
        binary.get(bytes);
        return bytes;
    }
}
