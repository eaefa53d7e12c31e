package dev.schemahold.connectors.postgres.ddl;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** An upper bound on what a row takes of its page once its long values are stored elsewhere. It spares most rows a trial at the server. */
final class TupleSize {
    /** What a page of 8 KiB takes of one row, less the largest header, which has a bit for each column there could be. */
    private static final int ROOM = 8160 - 224;

    /** A value of varying length stays in the row if it takes no more than this, padding included. */
    private static final int INLINE = 27;

    private static final int POINTER = 18;

    /** Text with more kinds of byte than this cannot be compressed so far that it stays in the row. */
    private static final int FEW_BYTES = 16;

    /** That of {@code name}, the longest type of a fixed length, with padding. */
    private static final int LONGEST_FIXED = 72;

    /** The common types that are known by name and take no more than {@link #INLINE}. */
    private static final Set<String> SHORT = Set.of("json", "jsonb", "xml", "uuid", "inet", "cidr");

    private final List<DataType> types;
    private final int[] widest;

    TupleSize(List<DataType> types) {
        this.types = types;
        widest = types.stream().mapToInt(type -> widest(type.values())).toArray();
    }

    boolean alwaysFits() {
        return fits(cell -> widest[cell]);
    }

    boolean surelyFits(Row row) {
        return fits(cell -> row.length(cell) < 0 ? 0 : widest[cell]) || fits(cell -> bytes(row, cell));
    }

    /** Only a value of a fixed length is aligned, to that length, and only one of another length before it can cause padding. */
    private boolean fits(IntUnaryOperator bytes) {
        int[] sizes = new int[widest.length];
        long total = 0;
        for (int cell = 0; cell < sizes.length; cell++) {
            sizes[cell] = bytes.applyAsInt(cell);
            total += sizes[cell];
        }
        for (int boundary = 2; boundary <= Long.BYTES; boundary *= 2) {
            int aligned = 0;
            int others = 0;
            for (int cell = 0; cell < sizes.length; cell++) {
                if (sizes[cell] > 0 && widest[cell] <= Long.BYTES && widest[cell] >= boundary) {
                    aligned++;
                } else if (sizes[cell] > 0) {
                    others++;
                }
            }
            total += boundary / 2L * Math.min(aligned, others);
        }
        return total <= ROOM;
    }

    private int bytes(Row row, int cell) {
        int length = row.length(cell);
        Values values = types.get(cell).values();
        if (length < 0) {
            return 0;
        }
        if (values instanceof Values.Decimal) {
            return Math.min(INLINE, length / 2 + 7);
        }
        if (!(values instanceof Values.Characters characters) || characters.padded()) {
            return widest[cell];
        }
        if (length < INLINE) {
            return length + 1;
        }
        BitSet kinds = new BitSet();
        for (int i = 0; i < length && kinds.cardinality() <= FEW_BYTES; i++) {
            kinds.set(row.data()[row.offset(cell) + i] & 0xff);
        }
        return kinds.cardinality() > FEW_BYTES ? POINTER : INLINE;
    }

    private static int widest(Values values) {
        if (values instanceof Values.Bool) {
            return 1;
        }
        if (values instanceof Values.Integral whole) {
            return (whole.max().bitLength() + 1) / Byte.SIZE;
        }
        if (values instanceof Values.Floating floating) {
            return floating.bits() / Byte.SIZE;
        }
        if (values instanceof Values.Temporal moment && moment.form() != Values.Temporal.Form.TIME_WITH_ZONE) {
            return moment.form() == Values.Temporal.Form.DATE ? Integer.BYTES : Long.BYTES;
        }
        return values instanceof Values.Named named && !SHORT.contains(named.name()) ? LONGEST_FIXED : INLINE;
    }
}
