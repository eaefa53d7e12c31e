package dev.schemahold.connectors.sql;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.value.Hex;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Keeps long values in several rows of the spool's table, where the destination has a limit on one value. Each has a number of up to 47 bits. */
final class Parts {
    private static final int PART_BYTES = 256 << 10;
    private static final int PART_BITS = 16;
    /** In any destination, a longer entry would take too much memory as one value. */
    private static final int MOST_ENTRY_BYTES = 4 << 20;

    /** Stands for a spool's entry that is in parts. No entry is so short. */
    private static final byte[] ELSEWHERE = {'P'};

    private final SinkTransaction tx;
    private final Target target;
    private final String id;

    Parts(SinkTransaction tx, Target spool, String owner) {
        this.tx = tx;
        target = spool;
        id = owner + "/parts";
    }

    /** Whether any value can be in parts here. */
    boolean inUse() {
        return tx.longestValue() != Long.MAX_VALUE;
    }

    static boolean isLong(long bytes) {
        return bytes > PART_BYTES;
    }

    void write(long number, byte[] value) {
        for (int from = 0; from < value.length; from += PART_BYTES) {
            String part = Hex.of(Arrays.copyOfRange(value, from, Math.min(value.length, from + PART_BYTES)));
            tx.append(
                    target,
                    List.of(Row.of(
                            id,
                            Long.toString((number << PART_BITS) + from / PART_BYTES),
                            Integer.toString(value.length),
                            part)));
        }
    }

    /** Each part has the whole value's length for its batch. */
    byte[] read(long number) {
        ByteBuffer value = null;
        for (long seq = number << PART_BITS; value == null || value.hasRemaining(); seq++) {
            List<Row> part = tx.read(target, StateTables.under(target, id, Long.toString(seq)));
            if (part.isEmpty()) {
                throw new Failure(
                        Reason.DESTINATION_CHANGED,
                        "a long value was removed from " + target.table() + " while it was read",
                        Problem.RETRIED);
            }
            value = value == null
                    ? ByteBuffer.allocate(Integer.parseInt(part.get(0).required(2)))
                    : value;
            value.put(Hex.bytes(part.get(0).required(3)));
        }
        return value.array();
    }

    /** Gives what a spool's own row is to have for an entry. */
    String storeEntry(long seq, byte[] entry) {
        if (entry.length <= MOST_ENTRY_BYTES && !(isLong(entry.length) && inUse())) {
            return Hex.of(entry);
        }
        write(seq, entry);
        return Hex.of(ELSEWHERE);
    }

    byte[] loadEntry(Row stored) {
        byte[] entry = Hex.bytes(stored.required(3));
        return Arrays.equals(entry, ELSEWHERE) ? read(Long.parseLong(stored.required(1))) : entry;
    }

    /** Removes these two values and those between them. */
    void remove(long first, long last) {
        if (first <= last) {
            tx.deleteBetween(
                    target.key(),
                    Row.of(id, Long.toString(first << PART_BITS)),
                    Row.of(id, Long.toString((last << PART_BITS) + (1 << PART_BITS) - 1)));
        }
    }

    /** The values that have parts. */
    Set<Long> numbers() {
        return tx.read(target.key(), StateTables.under(target, id)).stream()
                .map(row -> Long.parseLong(row.required(1)) >> PART_BITS)
                .collect(toSet());
    }

    void clear() {
        tx.delete(target.first(1), List.of(Row.of(id)));
    }
}
