package dev.schemahold.spi.state;

import org.jspecify.annotations.Nullable;

/**
 * One cell of a row that has held values, as it is stored. {@code docs/reference/stored-format.md} says what each part means.
 *
 * @param row an id of ASCII digits and lower-case letters
 * @param size at least the length of the value's UTF-8, and at most a few hundred bytes more
 * @param value any text of any length, NUL included
 */
public record HeldValue(
        String row,
        int column,
        String role,
        long copies,
        long size,
        boolean discarded,
        boolean wholeRow,
        String key,
        String type,
        String digest,
        @Nullable String value) {

    /** Shows no value. */
    @Override
    public String toString() {
        return "Held value of column " + column;
    }
}
