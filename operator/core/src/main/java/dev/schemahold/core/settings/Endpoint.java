package dev.schemahold.core.settings;

import org.jspecify.annotations.Nullable;

/**
 * How to reach a database.
 *
 * @param type the connector's name
 * @param url as the user wrote it; it may hold a password
 * @param password takes the place of the URL's
 * @param certificateAuthority PEM text
 * @param objectStore null for a database that keeps no files of the user's
 */
public record Endpoint(
        String type,
        String url,
        @Nullable String password,
        @Nullable String certificateAuthority,
        @Nullable ObjectStore objectStore) {

    public Endpoint(String type, String url, @Nullable String password, @Nullable String certificateAuthority) {
        this(type, url, password, certificateAuthority, null);
    }
    /** Shows nothing secret. */
    @Override
    public String toString() {
        return type + " endpoint";
    }
}
