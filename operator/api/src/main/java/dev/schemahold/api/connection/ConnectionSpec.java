package dev.schemahold.api.connection;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.schemahold.api.SecretValue;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a database is, and the credentials for it. */
public record ConnectionSpec(
        @Required @JsonPropertyDescription("The kind of database. mysql is also for MariaDB.")
        Type type,

        @Size(min = 1, max = 2048)
        @JsonPropertyDescription(
                "The database's URL, such as postgres://app@db:5432/shop?sslmode=verify-full or mysql://app@db:3306/shop. Keep the password out of it: use passwordFrom.")
        @Nullable
        String url,

        @JsonPropertyDescription("The URL from a Secret, instead of url. It may include the password.") @Nullable
        SecretValue urlFrom,

        @JsonPropertyDescription("The password from a Secret. It replaces one in the URL.") @Nullable
        SecretValue passwordFrom,

        @JsonPropertyDescription("How the server's certificate is checked. The URL's sslmode says whether it is.")
        @Nullable
        Tls tls) {

    /** The databases that have a connector. */
    public enum Type {
        @JsonProperty("postgres")
        POSTGRES,
        @JsonProperty("mysql")
        MYSQL;

        /** A URL with any other scheme is left for PostgreSQL's connector to refuse. */
        public static Type ofUrl(String url) {
            return url.matches("(?is)(jdbc:)?(mysql|mariadb)[:+].*") ? MYSQL : POSTGRES;
        }
    }

    /** What to trust. */
    public record Tls(
            @Required @JsonPropertyDescription("The certificates of the authorities to trust, in PEM form.")
            SecretValue caFrom) {}

    public List<SecretValue> secrets() {
        return Stream.of(urlFrom, passwordFrom, tls == null ? null : tls.caFrom())
                .filter(Objects::nonNull)
                .toList();
    }

    /** Leaves out the URL, which may have a password in it. */
    @Override
    public String toString() {
        return "ConnectionSpec[" + type + "]";
    }
}
