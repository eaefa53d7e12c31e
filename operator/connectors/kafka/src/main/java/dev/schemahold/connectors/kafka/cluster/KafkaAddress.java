package dev.schemahold.connectors.kafka.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.jdbc.Authorities;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.Endpoint;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Connection's URL, read.
 *
 * @param prefix what the tables' topics begin with, before a dot
 * @param registry of Avro schemas, perhaps with a user and a password
 * @param client the settings of any of Kafka's clients, with the password
 */
public record KafkaAddress(
        String brokers,
        String prefix,
        @Nullable URI registry,
        @Nullable String signalTopic,
        @Nullable String authority,
        Map<String, String> client) {
    private static final String FORM = "kafka://USER@HOST:PORT,HOST:PORT/TOPIC_PREFIX";
    private static final String BROKER = "(?:[\\w.-]+|\\[[0-9a-fA-F:]+]):[0-9]{1,5}";
    private static final String TOPIC = "[\\w.-]{1,249}";
    private static final Pattern URL =
            Pattern.compile("kafka://(?:(?<user>[^:@/?]+)(?::(?<password>[^@/?]*))?@)?(?<brokers>" + BROKER + "(?:,"
                    + BROKER + ")*+)/(?<prefix>" + TOPIC + ")(?:\\?(?<query>.*))?");
    private static final List<String> PARAMETERS = List.of("sslmode", "sasl", "registry", "signalTopic");

    public static KafkaAddress of(Endpoint endpoint) {
        Matcher url = URL.matcher(endpoint.url().strip());
        if (!url.matches()) {
            throw invalid("has the wrong form", "Write " + FORM + ", where the prefix is the connector's topic.prefix");
        }
        Map<String, String> query = query(url.group("query"));
        Map<String, String> client = new HashMap<>();
        client.put("bootstrap.servers", url.group("brokers"));
        client.put("client.id", "schemahold");
        client.put("enable.metrics.push", "false");
        client.put("metric.reporters", "");
        boolean tls =
                tls(query.getOrDefault("sslmode", "verify-full"), endpoint, query.containsKey("registry"), client);
        String password = endpoint.password() != null ? endpoint.password() : decoded(url.group("password"));
        boolean sasl = sasl(decoded(url.group("user")), password, query.get("sasl"), client);
        client.put("security.protocol", (sasl ? "SASL_" : "") + (tls ? "SSL" : "PLAINTEXT"));
        String signalTopic = query.get("signalTopic");
        if (signalTopic != null && !signalTopic.matches(TOPIC)) {
            throw invalid("has a signalTopic that is not a topic's name", "Give the connector's signal.kafka.topic");
        }
        return new KafkaAddress(
                url.group("brokers"),
                url.group("prefix"),
                registry(query.get("registry")),
                signalTopic,
                endpoint.certificateAuthority(),
                Map.copyOf(client));
    }

    private static Map<String, String> query(@Nullable String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String parameter : query == null || query.isEmpty() ? new String[0] : query.split("&", -1)) {
            String[] parts = parameter.split("=", 2);
            if (parts.length < 2 || !PARAMETERS.contains(parts[0]) || parameters.put(parts[0], parts[1]) != null) {
                throw invalid(
                        "has a parameter that is unknown, repeated or without a value",
                        "Use only " + String.join(", ", PARAMETERS));
            }
        }
        return parameters;
    }

    private static boolean tls(String mode, Endpoint endpoint, boolean hasRegistry, Map<String, String> client) {
        String authority = endpoint.certificateAuthority();
        if (mode.equals("disable")) {
            if (authority != null && !hasRegistry) {
                throw invalid("has sslmode=disable, so tls.caFrom would do nothing", "Remove one of them");
            }
            return false;
        } else if (mode.equals("verify-ca")) {
            client.put("ssl.endpoint.identification.algorithm", "");
        } else if (!mode.equals("verify-full")) {
            throw invalid("has an unknown sslmode", "Use verify-full, verify-ca or disable");
        }
        if (authority != null) {
            client.put("ssl.truststore.type", "PEM");
            client.put("ssl.truststore.certificates", Authorities.tidy(authority));
        }
        return true;
    }

    private static boolean sasl(
            @Nullable String user, @Nullable String password, @Nullable String mechanism, Map<String, String> client) {
        if (user == null && password == null && mechanism == null) {
            return false;
        } else if (user == null || password == null) {
            throw invalid(
                    "signs in by SASL only with both a user and a password",
                    "Give the user as in " + FORM + ", and the password in passwordFrom");
        }
        String name = requireNonNullElse(mechanism, "scram-sha-512").toUpperCase(Locale.ROOT);
        if (!Set.of("SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN").contains(name)) {
            throw invalid("has an unknown sasl", "Use scram-sha-512, scram-sha-256 or plain");
        }
        client.put("sasl.mechanism", name);
        client.put(
                "sasl.jaas.config",
                "org.apache.kafka.common.security." + (name.equals("PLAIN") ? "plain.Plain" : "scram.Scram")
                        + "LoginModule required username=" + quoted(user) + " password=" + quoted(password) + ";");
        return true;
    }

    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    private static @Nullable URI registry(@Nullable String url) {
        if (url == null) {
            return null;
        }
        try {
            URI uri = URI.create(url.contains("://") ? url : requireNonNull(decoded(url)));
            if (String.valueOf(uri.getScheme()).matches("https?") && uri.getHost() != null && uri.getQuery() == null) {
                return uri;
            }
        } catch (IllegalArgumentException e) {
            // Its message would quote a password.
        }
        throw invalid("has a registry in the wrong form", "Write https://USER:PASSWORD@HOST:PORT/PATH");
    }

    private static @Nullable String decoded(@Nullable String text) {
        try {
            return text == null ? null : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw invalid("has a % that begins no escape", "Write it as %25");
        }
    }

    private static Failure invalid(String what, String next) {
        return new Failure(Reason.INVALID_CONNECTION, "the URL " + what, next);
    }

    /** The table that a topic carries, unless it is one of another prefix or about the connector itself. */
    public Optional<TableName> table(String topic) {
        String[] parts = topic.startsWith(prefix + ".")
                ? topic.substring(prefix.length() + 1).split("\\.", 2)
                : new String[0];
        return parts.length < 2 || topic.equals(signalTopic)
                ? Optional.empty()
                : Optional.of(new TableName(parts[0], parts[1]));
    }

    public String topic(TableName table) {
        return prefix + "." + table.schema() + "." + table.name();
    }

    /** Shows nothing secret. */
    @Override
    public String toString() {
        return "Kafka at " + brokers;
    }
}
