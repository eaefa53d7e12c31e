package dev.schemahold.testkit.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.Programs;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Another implementation of Iceberg, in one process that all tests share. {@code lake.py} says what it does. */
final class PyIceberg {

    private static final Programs PROGRAMS = Programs.of(
            "pyiceberg",
            "pyiceberg=0.11.1",
            "python-duckdb=1.5.1",
            "pyarrow",
            "sqlalchemy",
            "psycopg2",
            "pytz",
            "boto3");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final int PORT = start();

    private record Request(String action, Map<String, String> catalog, String schema, String argument) {}

    private PyIceberg() {}

    private static int start() {
        Scratch scratch = Scratch.create("pyiceberg");
        int port = Loopback.freePort();
        try (InputStream source = requireNonNull(PyIceberg.class.getResourceAsStream("lake.py"))) {
            Path script = scratch.write("lake.py", new String(source.readAllBytes(), UTF_8));
            Daemon daemon = scratch.start(
                    "pyiceberg",
                    Command.of(PROGRAMS.path("python"), script.toString(), Integer.toString(port))
                            .withEnvironment(
                                    "PYICEBERG_HOME", scratch.directory().toString())
                            .withEnvironment("AWS_EC2_METADATA_DISABLED", "true"));
            daemon.awaitReady("PyIceberg", () -> daemon.log().contains("ready"));
            return port;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<List<@Nullable String>> ask(
            String action, Map<String, String> catalog, String schema, String argument) {
        try {
            HttpResponse<String> response = HTTP.send(
                    HttpRequest.newBuilder(URI.create("http://" + Loopback.ADDRESS + ":" + PORT))
                            .POST(HttpRequest.BodyPublishers.ofString(
                                    JSON.writeValueAsString(new Request(action, catalog, schema, argument))))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new IllegalStateException(
                        "PyIceberg cannot " + action + " " + argument + ":\n" + response.body());
            }
            return JSON.readValue(response.body(), new TypeReference<>() {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
