package dev.schemahold.engine.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.schemahold.core.Digests;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.engine.state.FlowRecords;
import dev.schemahold.spi.source.Fingerprints;
import dev.schemahold.spi.state.SpoolStore;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** A flow's fingerprints, in a spool of their own. */
public final class StoredFingerprints implements Fingerprints {
    private static final int ENTRY_LONGS = 1 << 15;

    /** A parcel's entries are numbered in the low bits. */
    private static final int PART_BITS = 20;

    private final SideSpool entries;

    public StoredFingerprints(Supplier<FlowRecords> records, String flow) {
        entries = new SideSpool(records, flow + "/unconfirmed");
    }

    /** Takes a row that has been masked. NULLs are left out, so that a new column does not make it another row. */
    public static long of(SourceTable table, String version, Row row) {
        MessageDigest digest = Digests.sha256();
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

    @Override
    public void remember(long parcel, long[] prints) {
        for (int from = 0; from < prints.length; from += ENTRY_LONGS) {
            int count = Math.min(ENTRY_LONGS, prints.length - from);
            ByteBuffer entry = ByteBuffer.allocate(count * Long.BYTES);
            entry.asLongBuffer().put(prints, from, count);
            entries.store().add(new SpoolStore.Entry((parcel << PART_BITS) + from / ENTRY_LONGS, 0, entry.array()));
        }
    }

    @Override
    public long[] recall(long parcel) {
        LongStream.Builder prints = LongStream.builder();
        entries.store().forEachFrom(parcel << PART_BITS, stored -> {
            ByteBuffer entry = ByteBuffer.wrap(stored.bytes());
            while (entry.hasRemaining()) {
                prints.add(entry.getLong());
            }
        });
        return prints.build().toArray();
    }

    @Override
    public void forget(long first, long last) {
        entries.store().remove(first << PART_BITS, ((last + 1) << PART_BITS) - 1);
    }
}
