package dev.schemahold.connectors.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacketsTest {
    private static final int FULL = 0xffffff;
    private static final int QUERY = 2;
    private static final int INSERT = 30;

    /** A packet of a full chunk and one with the rest, whose last byte is 7. A packet of one byte follows. */
    private static Packets stream(int type, long statedEventBytes, int rest) {
        ByteBuffer bytes = Bytes.wrap(new byte[FULL + rest + 3 * Integer.BYTES + 1]);
        bytes.putInt(FULL);
        int event = bytes.position() + 1;
        bytes.put(event + Integer.BYTES, (byte) type).putInt(event + Event.LENGTH_AT, (int) statedEventBytes);
        bytes.position(bytes.position() + FULL).putInt(rest);
        bytes.position(bytes.position() + rest);
        bytes.put(bytes.position() - 1 - (rest == 0 ? Integer.BYTES : 0), (byte) 7);
        return new Packets(new ByteArrayInputStream(bytes.putInt(1).array()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100})
    void anEventOfSeveralChunksIsReadWhole(int rest) throws IOException {
        Packets packets = stream(QUERY, FULL + rest - 1L, rest);

        ByteBuffer packet = packets.next().bytes();

        assertThat(packet.limit()).isEqualTo(FULL + rest);
        assertThat(packet.get(packet.limit() - 1)).isEqualTo((byte) 7);
        assertThat(packets.next().bytes().limit()).isOne();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 19, FULL, FULL + 98, FULL + 100, 2_000_000_000, Integer.MAX_VALUE, 0xffffffffL})
    void aStatedLengthThatIsNotTheTrueOneIsDamage(long stated) {
        assertThatThrownBy(stream(QUERY, stated, 100)::next)
                .isInstanceOf(Failure.class)
                .hasMessageContaining("binary log is damaged: an event's length is not the one that its header states");
    }

    @Test
    void rowsAreNotPassedOverAsTooLargeOnTheirHeadersWordAlone() {
        assertThatThrownBy(stream(INSERT, 0xffffffffL, 100)::next)
                .isInstanceOf(Failure.class)
                .hasMessageContaining("an event's length");
    }
}
