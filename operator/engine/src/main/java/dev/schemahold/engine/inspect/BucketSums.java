package dev.schemahold.engine.inspect;

import dev.schemahold.core.Digests;
import dev.schemahold.core.row.Row;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * Finds where two sets of rows differ from one pass over each, in any order and in a fixed amount of memory. Each row counts in the bucket
 * of its identity, so a bucket whose sums cancel has the same rows on both sides.
 */
final class BucketSums {

    private static final int BUCKETS = 1 << 20;

    private final MessageDigest sha = Digests.sha256();
    private final long[] sums = new long[BUCKETS];

    /** Counts a row of one side with the sign 1, and one of the other with -1. */
    void add(Row identity, Row row, int sign) {
        sums[bucket(identity)] += sign * hash(row);
    }

    /** Has a bucket differ, whatever else is in it. */
    void doubt(Row identity) {
        add(identity, Row.of(), 1);
    }

    boolean differ() {
        return Arrays.stream(sums).anyMatch(sum -> sum != 0);
    }

    /** Whether the rows with this identity may differ. */
    boolean differ(Row identity) {
        return sums[bucket(identity)] != 0;
    }

    private int bucket(Row identity) {
        return (int) hash(identity) & (BUCKETS - 1);
    }

    private long hash(Row row) {
        ByteBuffer lengths = ByteBuffer.allocate(Integer.BYTES * row.size());
        for (int cell = 0; cell < row.size(); cell++) {
            lengths.putInt(row.length(cell));
            sha.update(row.data(), row.length(cell) < 0 ? 0 : row.offset(cell), Math.max(0, row.length(cell)));
        }
        return ByteBuffer.wrap(sha.digest(lengths.array())).getLong(Long.BYTES);
    }
}
