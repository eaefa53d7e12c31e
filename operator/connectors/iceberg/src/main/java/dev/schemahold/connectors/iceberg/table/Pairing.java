package dev.schemahold.connectors.iceberg.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Pairs equal rows of two sets of any size, by 128 bits of their SHA-256. The digests go to a temporary file in parts, and one part at a
 * time is in memory.
 */
final class Pairing implements AutoCloseable {

    private static final int PARTS = 1024;
    private static final int ENTRY_BYTES = 3 * Long.BYTES;
    private static final int BLOCK_BYTES = 256 * ENTRY_BYTES;

    private final MessageDigest sha = Digests.sha256();
    private final Map<Integer, Part> parts = new HashMap<>();
    private @Nullable FileChannel file;

    private record Part(ByteBuffer block, List<Long> offsets) {}

    private record Digest(long high, long low) {}

    /** How many rows with one digest each set has. */
    private static final class Counts {
        long positive;
        long negative;

        void add(long number) {
            if (number < 0) {
                negative++;
            } else {
                positive++;
            }
        }

        /** Leaves in each the number of its rows that have a partner. */
        void pair() {
            positive = Math.min(positive, negative);
            negative = positive;
        }

        /** Says whether a partner was left for this row. */
        boolean take(long number) {
            return (number < 0 ? negative-- : positive--) > 0;
        }
    }

    /** Takes a row's first cells, under a number that is zero or more for one set and negative for the other. */
    void add(StructLike row, int cells, long number) {
        for (int i = 0; i < cells; i++) {
            Object value = row.get(i, Object.class);
            byte[] bytes = value instanceof ByteBuffer buffer
                    ? ByteBuffers.toByteArray(buffer)
                    : String.valueOf(value).getBytes(UTF_8);
            sha.update(ByteBuffer.allocate(Integer.BYTES)
                    .putInt(value == null ? -1 : bytes.length)
                    .array());
            sha.update(bytes);
        }
        byte[] digest = sha.digest();
        Part part = parts.computeIfAbsent(
                ByteBuffer.wrap(digest).getInt(2 * Long.BYTES) & (PARTS - 1),
                absent -> new Part(ByteBuffer.allocate(BLOCK_BYTES), new ArrayList<>()));
        part.block().put(digest, 0, 2 * Long.BYTES).putLong(number);
        if (!part.block().hasRemaining()) {
            spill(part);
        }
    }

    private void spill(Part part) {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("schemahold-", ".digests"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            long end = file.size();
            part.offsets().add(end);
            Channels.newOutputStream(file.position(end)).write(part.block().array());
            part.block().clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives the number of each row that has no partner in the other set. Of equal rows, those that came first have one. */
    void forEachUnpaired(LongConsumer action) {
        for (Part part : parts.values()) {
            Map<Digest, Counts> counts = count(part);
            counts.values().forEach(Counts::pair);
            forEach(part, (digest, number) -> {
                if (!requireNonNull(counts.get(digest)).take(number)) {
                    action.accept(number);
                }
            });
        }
    }

    /** Whether any two rows are equal. */
    boolean hasRepeats() {
        return parts.values().stream()
                .anyMatch(part -> count(part).values().stream().anyMatch(rows -> rows.positive + rows.negative > 1));
    }

    /** Equal rows all fall into one part, so they are only counted. */
    private Map<Digest, Counts> count(Part part) {
        Map<Digest, Counts> counts = new HashMap<>();
        forEach(
                part,
                (digest, number) ->
                        counts.computeIfAbsent(digest, absent -> new Counts()).add(number));
        return counts;
    }

    private void forEach(Part part, ObjLongConsumer<Digest> action) {
        part.offsets().forEach(offset -> forEach(block(offset), action));
        forEach(part.block().duplicate().flip(), action);
    }

    private ByteBuffer block(long offset) {
        try {
            return ByteBuffer.wrap(Channels.newInputStream(requireNonNull(file).position(offset))
                    .readNBytes(BLOCK_BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void forEach(ByteBuffer block, ObjLongConsumer<Digest> action) {
        while (block.hasRemaining()) {
            action.accept(new Digest(block.getLong(), block.getLong()), block.getLong());
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
