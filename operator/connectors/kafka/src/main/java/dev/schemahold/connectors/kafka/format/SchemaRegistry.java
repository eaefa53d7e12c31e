package dev.schemahold.connectors.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.schemahold.connectors.debezium.UnreadableEvent;
import dev.schemahold.connectors.jdbc.Authorities;
import dev.schemahold.connectors.kafka.cluster.Cluster;
import dev.schemahold.connectors.kafka.cluster.KafkaAddress;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Asks a registry with Confluent's REST interface for schemas. It is safe for many threads. */
public final class SchemaRegistry {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_REFERENCES = 1000;

    private final @Nullable URI url;
    private final @Nullable String authority;
    private @Nullable HttpClient client;

    public SchemaRegistry(KafkaAddress address) {
        url = address.registry();
        authority = address.authority();
    }

    public boolean exists() {
        return url != null;
    }

    /** Fails unless the registry answers, if there is one. */
    public void probe() {
        if (exists() && get("/subjects") == null) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    this + " has no /subjects",
                    "Give the path at which it has Confluent's interface");
        }
    }

    /** Throws {@link UnreadableEvent} when there is no such schema, and a {@link Failure} when the registry cannot say. */
    Schema schema(int id) {
        if (url == null) {
            throw new UnreadableEvent("it looks like Avro. Add registry=https://HOST to the Connection's URL");
        }
        try {
            return parse("/schemas/ids/" + id, new Schema.Parser(), new HashSet<>());
        } catch (AvroRuntimeException e) {
            throw new UnreadableEvent("its schema, " + id + " in " + this + ", is not Avro");
        }
    }

    private Schema parse(String path, Schema.Parser parser, Set<String> parsed) {
        JsonNode answer = get(path);
        if (answer == null || parsed.size() > MOST_REFERENCES) {
            throw new UnreadableEvent(this + " does not have its schema");
        }
        for (JsonNode reference : answer.path("references")) {
            String other = "/subjects/"
                    + URLEncoder.encode(reference.path("subject").asText(), UTF_8)
                            .replace("+", "%20") + "/versions/"
                    + reference.path("version").asInt();
            if (parsed.add(other)) {
                parse(other, parser, parsed);
            }
        }
        return parser.setValidateDefaults(false).parse(answer.path("schema").asText());
    }

    /** Null for what it does not have. */
    private @Nullable JsonNode get(String path) {
        URI base = requireNonNull(url);
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(origin() + base.getRawPath().replaceFirst("/$", "") + path))
                .timeout(Cluster.PATIENCE);
        if (base.getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(base.getUserInfo().getBytes(UTF_8)));
        }
        try {
            HttpResponse<byte[]> response = client().send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            return switch (response.statusCode()) {
                case 200 -> JSON.readTree(response.body());
                case 404 -> null;
                case 401, 403 ->
                    throw new Failure(
                            Reason.AUTHENTICATION_FAILED,
                            this + " refused the request",
                            "Check the user and the password in the URL's registry");
                default -> throw unreachable("answered with status " + response.statusCode());
            };
        } catch (SSLException | GeneralSecurityException e) {
            throw new Failure(
                    Reason.INVALID_CONNECTION,
                    "no TLS connection could be made to " + this,
                    "Give the authority of its certificate in tls.caFrom");
        } catch (IOException e) {
            throw unreachable("gave no answer");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unreachable("was not waited for");
        }
    }

    private Failure unreachable(String what) {
        return new Failure(
                Reason.UNREACHABLE,
                this + " " + what,
                "It will be tried again. If this lasts, check the registry and the network");
    }

    private synchronized HttpClient client() throws GeneralSecurityException, IOException {
        if (client == null) {
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, Authorities.trusting(authority), null);
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .sslContext(tls)
                    .connectTimeout(Cluster.PATIENCE)
                    .build();
        }
        return client;
    }

    private String origin() {
        URI base = requireNonNull(url);
        return base.getScheme() + "://" + base.getHost() + (base.getPort() < 0 ? "" : ":" + base.getPort());
    }

    /** Shows nothing secret. */
    @Override
    public String toString() {
        return url == null ? "no schema registry" : "the schema registry at " + origin();
    }
}
