package dev.schemahold.connectors.postgres.session;

/** A digest of a set of rows that depends on their text alone: not on order, types, collation or encoding. */
public final class RowDigest {
    /** Two aggregates over the column {@code hash}: the number of rows, and their digest. */
    public static final String TOTALS = "count(*), concat(" + sum(1) + ", '/', " + sum(9) + ")";

    private RowDigest() {}

    /** The select-list item {@code hash}, for a row with these cells. */
    public static String hash(String cells) {
        return "sha256(convert_to(ROW(" + cells + ")::text, 'UTF8')) AS hash";
    }

    private static String sum(int firstByte) {
        return "sum(('x' || encode(substr(hash, " + firstByte + ", 8), 'hex'))::bit(64)::bigint)";
    }
}
