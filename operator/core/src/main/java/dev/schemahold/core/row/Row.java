package dev.schemahold.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.schemahold.core.type.Oversized;
import dev.schemahold.core.type.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one row, each in the text form that {@link Values} describes: slices of one array, with no object for
 * each cell. A row never changes, and neither may the arrays that it was given.
 */
public final class Row {
    /** The length of a cell that is NULL. */
    public static final int NULL = -1;

    /** The length of a cell that the source did not send. It keeps whatever value it had. */
    public static final int UNSENT = -2;

    private final byte[] data;
    private final int[] bounds;

    /** Wraps {@code data}; {@code bounds} has an offset and a length for each cell. */
    public Row(byte[] data, int[] bounds) {
        this.data = data;
        this.bounds = bounds;
    }

    public static Row of(@Nullable String... cells) {
        RowBuilder row = new RowBuilder(cells.length);
        for (String cell : cells) {
            row.add(cell);
        }
        return row.build();
    }

    public static Row of(List<String> cells) {
        RowBuilder row = new RowBuilder(cells.size());
        cells.forEach(row::add);
        return row.build();
    }

    public int size() {
        return bounds.length / 2;
    }

    public byte[] data() {
        return data;
    }

    public int offset(int cell) {
        return bounds[2 * cell];
    }

    /** The cell's length in bytes, or {@link #NULL} or {@link #UNSENT}. */
    public int length(int cell) {
        return bounds[2 * cell + 1];
    }

    public boolean isNull(int cell) {
        return length(cell) == NULL;
    }

    public boolean isUnsent(int cell) {
        return length(cell) == UNSENT;
    }

    /** Whether the cell stands for a value that was too large to read. */
    public boolean isOversized(int cell) {
        return Oversized.is(data, offset(cell), length(cell));
    }

    public boolean hasOversized() {
        for (int i = 0; i < size(); i++) {
            if (isOversized(i)) {
                return true;
            }
        }
        return false;
    }

    public boolean hasUnsent() {
        for (int i = 1; i < bounds.length; i += 2) {
            if (bounds[i] == UNSENT) {
                return true;
            }
        }
        return false;
    }

    /** The cell's text; null when it is NULL or was not sent. */
    public @Nullable String text(int cell) {
        return length(cell) < 0 ? null : new String(data, offset(cell), length(cell), UTF_8);
    }

    /** The text of a cell that always has a value. */
    public String required(int cell) {
        return requireNonNull(text(cell));
    }

    /** The given cells, in that order, sharing this row's bytes. A negative position gives an unsent cell. */
    public Row select(int[] cells) {
        int[] selected = new int[cells.length * 2];
        for (int i = 0; i < cells.length; i++) {
            selected[2 * i] = cells[i] < 0 ? 0 : offset(cells[i]);
            selected[2 * i + 1] = cells[i] < 0 ? UNSENT : length(cells[i]);
        }
        return new Row(data, selected);
    }

    /** The first {@code count} cells. */
    public Row first(int count) {
        return count == size() ? this : new Row(data, Arrays.copyOf(bounds, count * 2));
    }

    /** This row, followed by so many NULLs. */
    public Row withNulls(int count) {

        if (count == 0) {
            return this;
        }
        int[] longer = Arrays.copyOf(bounds, bounds.length + 2 * count);
        for (int i = bounds.length + 1; i < longer.length; i += 2) {
            longer[i] = NULL;
        }
        return new Row(data, longer);
    }

    /** This row, with each unsent cell taken from {@code earlier}. */
    public Row over(Row earlier) {
        if (!hasUnsent()) {
            return this;
        }
        RowBuilder row = new RowBuilder(size());
        for (int i = 0; i < size(); i++) {
            row.add(isUnsent(i) ? earlier : this, i);
        }
        return row.build();
    }

    /** About how much memory the row keeps alive. */
    public long weight() {
        return 64L + data.length + 4L * bounds.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Row row) || row.size() != size()) {
            return false;
        }
        for (int i = 0; i < size(); i++) {
            if (!sameCell(i, row)) {
                return false;
            }
        }
        return true;
    }

    public boolean sameCell(int cell, Row other) {
        int length = length(cell);
        int here = offset(cell);
        int there = other.offset(cell);
        return length == other.length(cell)
                && (length <= 0 || Arrays.equals(data, here, here + length, other.data, there, there + length));
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (int i = 0; i < size(); i++) {
            hash = 31 * hash + length(i);
            for (int at = offset(i), end = at + length(i); at < end; at++) {
                hash = 31 * hash + data[at];
            }
        }
        return hash;
    }

    /** Shows no value, so that a row cannot reach a log. */
    @Override
    public String toString() {
        return "Row of " + size() + " cells";
    }
}
