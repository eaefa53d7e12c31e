package dev.schemahold.connectors.postgres.type;

/** A type as the catalog and the log name it. */
public record TypeId(long oid, int modifier) {
    private static final long FIRST_UNPINNED_OID = 10_000;

    /** Whether the OID means the same for ever, and in every database. */
    public boolean isBuiltIn() {
        return oid < FIRST_UNPINNED_OID;
    }
}
