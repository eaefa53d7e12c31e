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
import java.util.function.Consumer;
import java.util.function.LongConsumer;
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
        forEachGroup(numbers -> {
            long negative = numbers.stream().filter(number -> number < 0).count();
            boolean moreNegative = 2 * negative > numbers.size();
            numbers.stream()
                    .filter(number -> (number < 0) == moreNegative)
                    .skip(Math.min(negative, numbers.size() - negative))
                    .forEach(action::accept);
        });
    }

    /** Gives the numbers of each group of equal rows. */
    void forEachGroup(Consumer<List<Long>> action) {
        for (Part part : parts.values()) {
            Map<Digest, List<Long>> groups = new HashMap<>();
            part.offsets().forEach(offset -> gather(block(offset), groups));
            gather(part.block().duplicate().flip(), groups);
            groups.values().forEach(action);
        }
    }

    private ByteBuffer block(long offset) {
        try {
            return ByteBuffer.wrap(Channels.newInputStream(requireNonNull(file).position(offset))
                    .readNBytes(BLOCK_BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void gather(ByteBuffer block, Map<Digest, List<Long>> groups) {
        while (block.hasRemaining()) {
            groups.computeIfAbsent(new Digest(block.getLong(), block.getLong()), absent -> new ArrayList<>(2))
                    .add(block.getLong());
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
