package dev.schemahold.testkit.suite;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.S3Server;
import dev.schemahold.testkit.sandbox.Scratch;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An Iceberg catalog, which PyIceberg reads and writes. */
public final class IcebergEnd implements End {

    private static final Map<String, String> TYPES = Map.of(
            "int",
            "integer",
            "long",
            "bigint",
            "float",
            "real",
            "double",
            "double precision",
            "string",
            "text",
            "binary",
            "bytea",
            "timestamptz",
            "timestamp with time zone",
            "timestamp",
            "timestamp without time zone");

    private final Endpoint endpoint;
    private final Map<String, String> catalog;
    private final Runnable close;

    /** Takes the catalog as a Connection names it, and as PyIceberg's properties do. */
    public IcebergEnd(Endpoint endpoint, Map<String, String> catalog, Runnable close) {
        this.endpoint = endpoint;
        this.catalog = catalog;
        this.close = close;
    }

    /** A catalog that keeps its files in S3, under the same names in a Connection and in PyIceberg. */
    public static IcebergEnd onS3(
            String url, Map<String, String> catalog, String warehouse, S3Server s3, Runnable close) {
        Map<String, String> properties = new HashMap<>(catalog);
        properties.putAll(Map.of(
                "warehouse",
                warehouse,
                "s3.endpoint",
                s3.url(),
                "client.region",
                S3Server.REGION,
                "client.access-key-id",
                S3Server.KEY.id(),
                "client.secret-access-key",
                S3Server.KEY.secret()));
        return new IcebergEnd(
                new Endpoint(
                        "iceberg", url, null, null, new ObjectStore(warehouse, s3.url(), null, S3Server.KEY, false)),
                properties,
                close);
    }

    /** A directory with a SQLite catalog. */
    public static IcebergEnd local() {
        Scratch scratch = Scratch.forData("lake");
        Path file = scratch.directory().resolve("catalog.db");
        String warehouse = "file://" + scratch.directory().resolve("warehouse");
        return new IcebergEnd(
                new Endpoint(
                        "iceberg", "sqlite://" + file, null, null, new ObjectStore(warehouse, null, null, null, false)),
                Map.of("type", "sql", "uri", "sqlite:///" + file, "warehouse", warehouse),
                scratch::close);
    }

    /** A directory with its catalog in a PostgreSQL database. */
    public static IcebergEnd local(Database catalog) {
        Scratch scratch = Scratch.forData("lake");
        String warehouse = "file://" + scratch.directory();
        return new IcebergEnd(
                new Endpoint("iceberg", catalog.url(), null, null, new ObjectStore(warehouse, null, null, null, false)),
                Map.of(
                        "type",
                        "sql",
                        "uri",
                        catalog.url().replace("postgres:", "postgresql+psycopg2:"),
                        "warehouse",
                        warehouse,
                        "pool_pre_ping",
                        "true"),
                scratch::close);
    }

    /** The same catalog, which the product reaches in another way. */
    public IcebergEnd reachedBy(Endpoint other) {
        return new IcebergEnd(other, catalog, close);
    }

    /** Runs Python, which has {@code catalog} and {@code schema}, and gives what that leaves in {@code rows}. */
    public List<List<@Nullable String>> python(String source) {
        return PyIceberg.ask("script", catalog, schema(), source);
    }

    /** The warehouse, if it is on the local disk. */
    public Path directory() {
        return Path.of(requireNonNull(requireNonNull(endpoint.objectStore()).location())
                .substring("file://".length()));
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public String withOwnTypes(String settings) {
        return settings.replace("type=smallint", "type=decimal(4)").replaceAll("type=varchar\\([89]\\)", "type=string");
    }

    @Override
    public String schema() {
        return "shop";
    }

    @Override
    public void execute(String sql) {
        PyIceberg.ask("execute", catalog, schema(), sql);
    }

    @Override
    public void administer(String sql) {
        execute(sql);
    }

    @Override
    public List<List<@Nullable String>> query(String sql) {
        return PyIceberg.ask("query", catalog, schema(), sql.replace("_schemahold.", "schemahold."));
    }

    @Override
    public Runnable begin(String sql) {
        return () -> execute(sql);
    }

    @Override
    public String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public boolean catalogsRenames() {
        return true;
    }

    @Override
    public List<String> columns(String table) {
        return PyIceberg.ask("columns", catalog, schema(), table).stream()
                .map(row -> row.get(0) + " "
                        + TYPES.getOrDefault(
                                row.get(1),
                                String.valueOf(row.get(1))
                                        .replace("decimal", "numeric")
                                        .replace(" ", "")))
                .toList();
    }

    /** Looks in every file of the warehouse, so old snapshots count too. */
    @Override
    public boolean contains(String text) {
        return PyIceberg.ask("files", catalog, schema(), requireNonNull(catalog.get("warehouse")))
                .toString()
                .contains(text);
    }

    @Override
    public void close() {
        close.run();
    }
}
