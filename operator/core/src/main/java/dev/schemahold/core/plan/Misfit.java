package dev.schemahold.core.plan;

import dev.schemahold.core.type.Oversized;

/** Why a column has held values, where it is not that its type lacks them. It is part of the stored format. */
public enum Misfit {
    KEY_TOO_LONG,
    /** See {@link Oversized}. */
    TOO_LARGE,
    /** See {@link Oversized#UNAVAILABLE}. */
    UNAVAILABLE,
    /** Longer than the destination's server takes. */
    OVER_PACKET,
    /** The column stands for its whole row, which the destination cannot store. */
    ROW_TOO_BIG,
    /** It ends in a space, and the destination would take it for the key without one. */
    KEY_PADDED;

    String describe(String column) {
        return switch (this) {
            case KEY_TOO_LONG -> "values of " + column + " are too long for the destination's index on the key";
            case KEY_PADDED ->
                "values of " + column + " end in a space, which the destination ignores when it compares keys";
            case ROW_TOO_BIG ->
                "rows have values in too many columns for one page of the destination, or are larger than it loads";
            case OVER_PACKET -> "values of " + column + " are larger than the destination's max_allowed_packet";
            case UNAVAILABLE ->
                "values of " + column
                        + " were left out of their rows' changes as large and unchanged, and the earlier messages that had them are gone";
            case TOO_LARGE ->
                "values of " + column
                        + " are too large to read: a row may take a sixteenth of the process's heap as text, and 480 MiB at most";
        };
    }

    String advice() {
        return switch (this) {
            case KEY_TOO_LONG -> "Shorten them at the source, name another key for the stream, or discard their rows";
            case KEY_PADDED -> "Trim them at the source, name another key for the stream, or discard their rows";
            case ROW_TOO_BIG ->
                "Leave some columns out with includeColumns or excludeColumns and release the hold with restore, or discard those rows";
            case OVER_PACKET -> "Raise that and release the hold with restore, or exclude the column";
            case UNAVAILABLE -> "Have the source send those rows again, or discard the values to keep NULL";
            case TOO_LARGE ->
                "Give the process more memory and release the hold with apply, which reads the column again, or exclude the column";
        };
    }

    /** Whether the values themselves were never stored. */
    boolean staysAtSource() {
        return this == TOO_LARGE || this == UNAVAILABLE;
    }
}
