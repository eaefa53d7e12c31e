package dev.schemahold.fuzz;

import static dev.schemahold.fuzz.Refusals.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.cassandra.session.CassandraAddress;
import dev.schemahold.connectors.iceberg.catalog.CatalogUrl;
import dev.schemahold.connectors.jdbc.PostgresAddress;
import dev.schemahold.connectors.jdbcsource.session.ServerAddress;
import dev.schemahold.connectors.kafka.cluster.KafkaAddress;
import dev.schemahold.connectors.sql.mysql.MySqlAddress;
import dev.schemahold.connectors.vitess.cdc.VStreamUrl;
import dev.schemahold.connectors.warehouse.remote.WarehouseUrl;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A Connection's URL, and the same text as a password within one. These parsers connect to nothing and look up no name. */
final class UrlTarget implements FuzzTarget {
    private static final ObjectStore WAREHOUSE = new ObjectStore("s3://lake/", null, null, null, false);
    private static final Map<String, Function<Endpoint, Object>> PARSERS = new TreeMap<>(Map.of(
            "postgres", PostgresAddress::ofSource,
            "mysql", MySqlAddress::new,
            "vitess",
                    endpoint -> new MySqlAddress(
                            VStreamUrl.of(endpoint).sql(), List.of("vitess"), MySqlAddress.Tls.REQUIRED),
            "cassandra", CassandraAddress::of,
            "sqlserver", endpoint -> new ServerAddress(endpoint, "sqlserver", 1433, 1433),
            "kafka", KafkaAddress::of,
            "snowflake",
                    endpoint -> new WarehouseUrl(endpoint, "snowflake://ACCOUNT", 443, List.of("warehouse")).database(),
            "https", CatalogUrl::new));

    @Override
    public boolean accepts(byte[] input) throws Exception {
        String text = new String(input, UTF_8).replace(SECRET, "");
        boolean taken = false;
        for (String scheme : PARSERS.keySet()) {
            taken |= parses(scheme, text, null);
            parses(scheme, text, SECRET);
            // With these it is a sound URL, whose database has the secret in its name. It is named after the user by
            // default.
            if (!text.contains("dbname=") && !text.contains("user=")) {
                parses(scheme, scheme + "://app:" + text + SECRET + "@db.invalid:1/shop", null);
            }
        }
        if (!text.contains("\0")) {
            String url = "postgres://app:" + URLEncoder.encode(text, UTF_8).replace("+", "%20") + "@db.invalid/shop";
            assertThat(new PostgresAddress(new Endpoint("postgres", url, null, null))
                            .properties()
                            .getProperty("password"))
                    .isEqualTo(text);
        }
        return taken;
    }

    /** What a parser makes is shown in logs, so that too must leave out the password. */
    private static boolean parses(String scheme, String url, String password) throws Exception {
        Endpoint endpoint = new Endpoint(scheme, url, password, null, WAREHOUSE);
        return Refusals.passes(
                () -> assertThat(PARSERS.get(scheme).apply(endpoint).toString()).doesNotContain(SECRET));
    }
}
