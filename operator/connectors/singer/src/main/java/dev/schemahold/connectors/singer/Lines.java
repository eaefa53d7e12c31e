package dev.schemahold.connectors.singer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Splits input into numbered lines of UTF-8, and holds no more than one of them. */
final class Lines {
    static final int MOST_BYTES = 20 << 20;

    private final InputStream in;
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final byte[] buffer = new byte[1 << 16];
    private int at;
    private int end;
    private long number;

    /** As much as was read of a line that is too long. */
    private byte @Nullable [] beginning;

    Lines(InputStream in) {
        this.in = in;
    }

    /** The number of the line that was read last. */
    long number() {
        return number;
    }

    static Failure broken(long line, String why, String next) {
        return new Failure(Reason.INVALID_STREAM, "line " + line + ": " + why, next);
    }

    /** The next line, without its ending or a byte-order mark; null after the last. */
    @Nullable
    String next() throws IOException {
        if (at == end && !fill()) {
            return null;
        }
        number++;
        int stop = lineEnd();
        if (stop < end) {
            int start = at;
            at = stop + 1;
            return decode(buffer, start, stop - start);
        }
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        do {
            stop = lineEnd();
            if (line.size() + stop - at > MOST_BYTES) {
                beginning = line.toByteArray();
                throw broken(
                        number,
                        "it is longer than 20 MiB",
                        "Deselect the tap's largest fields, and check that it ends each message with a newline");
            }
            line.write(buffer, at, stop - at);
            at = Math.min(end, stop + 1);
        } while (stop == end && fill());
        return decode(line.toByteArray(), 0, line.size());
    }

    /** After {@link #next} has failed, passes over the line if it is too long and its beginning passes the test. */
    boolean skipIf(Predicate<byte[]> test) throws IOException {
        byte[] read = beginning;
        beginning = null;
        if (read == null || !test.test(read)) {
            return false;
        }
        while (lineEnd() == end) {
            if (!fill()) {
                return true;
            }
        }
        at = lineEnd() + 1;
        return true;
    }

    private int lineEnd() {
        int stop = at;
        while (stop < end && buffer[stop] != '\n') {
            stop++;
        }
        return stop;
    }

    private boolean fill() throws IOException {
        at = 0;
        end = Math.max(0, in.read(buffer));
        return end > 0;
    }

    private String decode(byte[] bytes, int start, int length) {
        String line;
        try {
            line = decoder.decode(ByteBuffer.wrap(bytes, start, length)).toString();
        } catch (CharacterCodingException e) {
            throw broken(
                    number,
                    "it is not UTF-8, or is cut off within a character",
                    "Have the tap write UTF-8, as PYTHONUTF8=1 does");
        }
        return line.startsWith("\uFEFF") ? line.substring(1) : line;
    }
}
