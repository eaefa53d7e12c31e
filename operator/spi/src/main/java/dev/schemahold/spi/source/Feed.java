package dev.schemahold.spi.source;

/**
 * One flow's share of an input that is pushed in. Each read begins at the acknowledged offset, so what has not been
 * acknowledged can be read again, and nothing else can.
 */
public interface Feed extends ChangeStream {

    /** Has this called when there may be more to read. It does not block. */
    void onMore(Runnable wake);
}
