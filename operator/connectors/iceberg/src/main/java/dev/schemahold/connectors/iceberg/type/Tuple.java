package dev.schemahold.connectors.iceberg.type;

import java.util.Arrays;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Values in the library's own form: a row of a table, or some of its cells. */
public final class Tuple implements StructLike {

    private final @Nullable Object[] values;

    public Tuple(@Nullable Object[] values) {
        this.values = values;
    }

    /** The first cells of a row that was read. */
    public static Tuple of(StructLike row, int size) {
        @Nullable Object[] values = new Object[size];
        for (int i = 0; i < size; i++) {
            values[i] = row.get(i, Object.class);
        }
        return new Tuple(values);
    }

    public Tuple copy() {
        return new Tuple(values.clone());
    }

    public @Nullable Object get(int position) {
        return values[position];
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public <T> @Nullable T get(int position, Class<T> type) {
        return type.cast(values[position]);
    }

    @Override
    public <T> void set(int position, @Nullable T value) {
        values[position] = value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tuple tuple && Arrays.equals(values, tuple.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    /** Shows no value. */
    @Override
    public String toString() {
        return "Tuple of " + values.length;
    }
}
