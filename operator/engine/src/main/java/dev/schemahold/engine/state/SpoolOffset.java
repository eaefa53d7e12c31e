package dev.schemahold.engine.state;

/** A place in a table's spool: how many entries, row changes and bytes lie before it. */
public record SpoolOffset(long entries, long changes, long bytes) {
    public static final SpoolOffset START = new SpoolOffset(0, 0, 0);

    public SpoolOffset plus(long moreChanges, long moreBytes) {
        return new SpoolOffset(entries + 1, changes + moreChanges, bytes + moreBytes);
    }

    public SpoolOffset minus(SpoolOffset earlier) {
        return new SpoolOffset(entries - earlier.entries, changes - earlier.changes, bytes - earlier.bytes);
    }
}
