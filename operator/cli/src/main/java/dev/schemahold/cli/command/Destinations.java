package dev.schemahold.cli.command;

import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.OwnMachine;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import dev.schemahold.engine.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads the destination that {@code init} is given: a database's URL, a DuckDB file, or a directory for Iceberg tables. */
final class Destinations {
    private Destinations() {}

    static Endpoint endpoint(String argument, Terminal terminal) {
        if (argument.matches("(?is)(https?|s3|glue|iceberg|file|sqlite|duckdb):.*")) {
            throw Stop.usage(
                    "--to takes a PostgreSQL or MySQL URL, or a path such as ./lake or shop.duckdb",
                    "Give one of those, or for an Iceberg catalog on a server start from examples/iceberg/cluster.yaml");
        }
        String scheme = argument.replaceFirst("(?s):.*", "").toLowerCase(Locale.ROOT);
        if (argument.contains(":")
                && Stream.of(ConnectionSpec.Type.values())
                        .anyMatch(type -> type.isWarehouse() && type.label().equals(scheme))) {
            throw Stop.usage(
                    "A warehouse needs more than a URL",
                    "Leave out --to, and take its Connection from examples/warehouses/" + scheme + ".yaml");
        }
        requireDestination(argument);
        // What may be a mistyped URL has a password, and must not become a directory's name.
        if (argument.equals("-") || !argument.matches("(?s)(\\.{0,2}|~)/.*|[^:@=]+")) {
            Endpoint endpoint = Arguments.endpoint(argument, terminal);
            requireDestination(endpoint.url());
            return endpoint;
        }
        Path path = (argument.startsWith("~/") ? OwnMachine.home().resolve(argument.substring(2)) : Path.of(argument))
                .toAbsolutePath()
                .normalize();
        // Readers take these for the end of a URL's path, or for an escape.
        if (path.toString().matches("(?s).*[?#%&\\p{Cc}].*|.*\\s|/")) {
            throw Stop.usage(
                    path + " cannot be part of a URL",
                    "Choose a path with no ?, #, % or & in it, and no space at its end");
        }
        Endpoint endpoint = argument.matches("(?i).*\\.(duckdb|ddb)") ? duckDb(path) : lake(path);
        Engine.check(endpoint);
        return endpoint;
    }

    private static void requireDestination(String url) {
        ConnectionSpec.Type type = ConnectionSpec.Type.ofUrl(url);
        if (url.contains(":") && type.isSourceOnly()) {
            throw Stop.usage(
                    type.label() + " can only be a source",
                    "Give --to a PostgreSQL or MySQL URL, or a path such as ./lake or shop.duckdb");
        }
    }

    private static Endpoint duckDb(Path file) {
        if (Files.isDirectory(file)) {
            throw Stop.usage(
                    file + " is a directory", "Name a file for DuckDB, or end the path with / for Iceberg tables");
        }
        return new Endpoint(ConnectionSpec.Type.DUCKDB.label(), "duckdb://" + file, null, null);
    }

    private static Endpoint lake(Path directory) {
        if (Files.isRegularFile(directory) || directory.toString().matches("(?i).*\\.(db|sqlite3?|parquet|csv)")) {
            throw Stop.usage(
                    directory + " names a file", "Give a directory for Iceberg tables, or a name that ends in .duckdb");
        }
        return new Endpoint(
                ConnectionSpec.Type.ICEBERG.label(),
                "sqlite://" + directory.resolve("catalog.db"),
                null,
                null,
                new ObjectStore("file://" + directory, null, null, null, false));
    }
}
