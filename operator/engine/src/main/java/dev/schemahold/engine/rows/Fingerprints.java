package dev.schemahold.engine.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.connector.Transaction;
import dev.schemahold.engine.records.Records;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Digests of the rows with no key that a sender may send again, under the serial numbers of the parcels that brought them. */
public final class Fingerprints {
    private static final int ENTRY_LONGS = 1 << 15;

    /** A parcel's entries are numbered in the low bits. */
    private static final int PART_BITS = 20;

    private final SideSpool entries;
    private final MessageDigest digest;

    public Fingerprints(Supplier<Transaction> tx, Records records) {
        entries = new SideSpool(tx, records.layout(), records.flow() + "/unconfirmed");
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    /** Takes a row that has been masked. NULLs are left out, so that a new column does not make it another row. */
    public long of(SourceTable table, String version, Row row) {
        digest.update((table.id() + '\0' + version + '\0').getBytes(UTF_8));
        for (int i = 0; i < row.size(); i++) {
            if (row.length(i) >= 0) {
                digest.update(ByteBuffer.allocate(Long.BYTES)
                        .putInt(table.columns().get(i).id())
                        .putInt(row.length(i))
                        .array());
                digest.update(row.data(), row.offset(i), row.length(i));
            }
        }
        return ByteBuffer.wrap(digest.digest()).getLong();
    }

    public void remember(long parcel, long[] prints) {
        for (int from = 0; from < prints.length; from += ENTRY_LONGS) {
            int count = Math.min(ENTRY_LONGS, prints.length - from);
            ByteBuffer entry = ByteBuffer.allocate(count * Long.BYTES);
            entry.asLongBuffer().put(prints, from, count);
            entries.put((parcel << PART_BITS) + from / ENTRY_LONGS, entry.array());
        }
    }

    /** Those of this parcel and the later ones. */
    public long[] recall(long parcel) {
        LongStream.Builder prints = LongStream.builder();
        entries.forEachFrom(parcel << PART_BITS, bytes -> {
            ByteBuffer entry = ByteBuffer.wrap(bytes);
            while (entry.hasRemaining()) {
                prints.add(entry.getLong());
            }
        });
        return prints.build().toArray();
    }

    /** Forgets those of these two parcels and the ones between them. */
    public void forget(long first, long last) {
        entries.remove(first << PART_BITS, ((last + 1) << PART_BITS) - 1);
    }
}
