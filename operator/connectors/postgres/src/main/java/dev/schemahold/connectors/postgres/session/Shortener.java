package dev.schemahold.connectors.postgres.session;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * Reads the body of a long message, and writes one that has {@link Oversized} in the place of its largest values. What it
 * leaves unread follows as it is.
 */
@FunctionalInterface
public interface Shortener {
    void shorten(DataInputStream body, DataOutputStream shorter) throws IOException;
}
