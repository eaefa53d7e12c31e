package dev.schemahold.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds one {@link Row}, cell by cell. */
public final class RowBuilder {
    private final int[] bounds;
    private byte[] data = new byte[64];
    private int used;
    private int next;

    public RowBuilder(int cells) {
        bounds = new int[cells * 2];
    }

    /** Adds a value, or NULL. */
    public RowBuilder add(@Nullable String text) {
        if (text == null) {
            return mark(Row.NULL);
        }
        byte[] bytes = text.getBytes(UTF_8);
        return add(bytes, 0, bytes.length);
    }

    public RowBuilder add(Row from, int cell) {
        return from.length(cell) < 0 ? mark(from.length(cell)) : add(from.data(), from.offset(cell), from.length(cell));
    }

    public RowBuilder add(byte[] bytes, int offset, int length) {
        if (used + length > data.length) {
            data = Arrays.copyOf(data, Math.max(used + length, data.length + Math.min(data.length, 1 << 16)));
        }
        System.arraycopy(bytes, offset, data, used, length);
        mark(length);
        used += length;
        return this;
    }

    public RowBuilder addAll(Row from) {
        for (int i = 0; i < from.size(); i++) {
            add(from, i);
        }
        return this;
    }

    /** How many bytes its cells have so far. */
    public int bytes() {
        return used;
    }

    public RowBuilder addUnsent() {
        return mark(Row.UNSENT);
    }

    public Row build() {
        if (next != bounds.length) {
            throw new IllegalStateException("The row has " + next / 2 + " of its " + bounds.length / 2 + " cells");
        }
        return new Row(data, bounds);
    }

    private RowBuilder mark(int length) {
        bounds[next++] = used;
        bounds[next++] = length;
        return this;
    }
}
