package dev.schemahold.connectors.debezium;

/** A value's type alone shows that its text would be too large to hold in memory, so that text is never made. */
final class OversizedValue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final long bytes;

    OversizedValue(long bytes) {
        this.bytes = bytes;
    }

    long bytes() {
        return bytes;
    }
}
