package dev.schemahold.api.resolve;

import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.core.Digests;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.settings.Endpoint;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Tells whether two endpoints name one database. Two names for one host cannot be told from two hosts. */
public final class Addresses {
    private Addresses() {}

    /** A digest of the host, port and database, without the credentials and parameters. A MySQL server has one set of records for all its databases, so there the database is left out too. */
    public static String digest(Endpoint endpoint) {
        Optional<String> file = LocalPaths.file(endpoint);
        if (file.isPresent()) {
            return Digests.of(12, List.of(endpoint.type(), file.get()));
        }
        boolean mysql = endpoint.type().equals(Spelling.lowerCamel(ConnectionSpec.Type.MYSQL));
        String address = endpoint.url()
                .replaceFirst("^[\\w:+]+://", "")
                .replaceFirst("^[^/]*@", "")
                .replaceFirst("\\?.*", "");
        int slash = address.indexOf('/');
        String server = (slash < 0 ? address : address.substring(0, slash))
                .toLowerCase(Locale.ROOT)
                .replaceFirst(mysql ? ":3306$" : ":5432$", "");
        // A password with an unescaped slash would end up in the path. Such a URL is refused, but after this runs.
        String database = slash < 0 ? "" : address.substring(slash);
        return Digests.of(
                12,
                database.contains("@")
                        ? List.of(endpoint.type(), database.replaceFirst(".*@", ""))
                        : List.of(endpoint.type(), server, mysql ? "" : database));
    }
}
