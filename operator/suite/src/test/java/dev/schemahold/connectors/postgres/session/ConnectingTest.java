package dev.schemahold.connectors.postgres.session;

import static dev.schemahold.connectors.postgres.Bench.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.Follower;
import dev.schemahold.connectors.postgres.PostgresConnector;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.testkit.sandbox.Certificates;
import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectingTest {
    @Test
    void aPasswordThatStoppedWorkingIsNoticedAndNeverShown() throws SQLException {
        try (Bench bench = new Bench(PostgresServer.NEWEST)) {
            bench.store.identity();
            bench.run("ALTER ROLE CURRENT_USER PASSWORD 'second'");

            Failure failure = assertFails(Reason.AUTHENTICATION_FAILED, bench.store::describe, bench.database.user());

            assertThat(Throwables.getStackTrace(failure)).doesNotContain(bench.database.password());
            try (DatabaseClient rotated =
                    new PostgresConnector().open(new Endpoint("postgres", bench.database.url(), "second\n", null))) {
                assertThat(rotated.identity()).isEqualTo(bench.store.identity());
            }
        }
    }

    @Test
    void aMissingDatabaseIsNamedAndHasNoCaptureToDrop() {
        try (DatabaseClient store =
                Bench.open(PostgresServer.shared().maintenance().url() + "_missing")) {
            assertFails(Reason.INVALID_CONNECTION, store::identity, "postgres_missing", "Create the database");
            store.source().log("flow").drop();
        }
    }

    @Test
    void manyThreadsShareThePool() throws SQLException {
        ExecutorService threads = Executors.newFixedThreadPool(48);
        try (Bench bench = new Bench(PostgresServer.NEWEST)) {
            List<CompletableFuture<String>> answers = IntStream.range(0, 200)
                    .mapToObj(i -> CompletableFuture.supplyAsync(bench.store::identity, threads))
                    .toList();
            assertThat(answers).map(CompletableFuture::join).containsOnly(bench.store.identity());
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void tlsTrustsTheGivenAuthorityForItsOwnHostOnly(@TempDir Path directory) throws Exception {
        KeyStore keys = selfSigned(directory.resolve("server.p12"));
        String authority = pem("CERTIFICATE", keys.getCertificate("key").getEncoded());
        String stranger = pem(
                "CERTIFICATE",
                selfSigned(directory.resolve("other.p12")).getCertificate("key").getEncoded());
        try (PostgresServer server = PostgresServer.start(PostgresServer.NEWEST)) {
            Database database = server.createDatabase();
            String url = database.url();
            assertFails(Reason.INVALID_CONNECTION, () -> describe(url, authority), "trusted");
            server.putFile("server.crt", authority);
            server.putFile(
                    "server.key",
                    pem(
                            "PRIVATE KEY",
                            keys.getKey("key", "password".toCharArray()).getEncoded()));
            server.maintenance().execute("ALTER SYSTEM SET ssl = on");
            server.restart();

            describe(url + "?sslmode=require&channel_binding=require", null);
            describe(url, "\uFEFF# ours\r\n" + stranger + authority.replace("\n", "\r\n  "));
            assertFails(Reason.INVALID_CONNECTION, () -> describe(url, stranger), "trusted");
            assertFails(Reason.INVALID_CONNECTION, () -> describe(url + "?sslmode=verify-full", null), "tls.caFrom");
            assertFails(
                    Reason.INVALID_CONNECTION,
                    () -> describe(url.replace(server.host(), "localhost"), authority),
                    "trusted");
            assertFails(
                    Reason.INVALID_CONNECTION, () -> describe(url + "?sslmode=prefer", authority), "without checking");
            assertFails(Reason.INVALID_CONNECTION, () -> describe(url, "not a certificate"), "PEM");

            try (Bench bench = new Bench(database)) {
                bench.run("CREATE TABLE t (id int PRIMARY KEY)");
                try (Follower follower = new Follower(bench, "t")) {
                    bench.run("INSERT INTO t VALUES (1)");
                    assertThat(follower.sync()).containsExactly("insert 1");
                    assertThat(bench.query("SELECT ssl FROM pg_stat_ssl JOIN pg_stat_replication USING (pid)"))
                            .containsExactly("t");
                }
            }
        }
    }

    private static void describe(String url, String authority) {
        try (DatabaseClient store = new PostgresConnector().open(new Endpoint("postgres", url, null, authority))) {
            assertThat(store.describe().logProblems()).isEmpty();
        }
    }

    private static KeyStore selfSigned(Path file) throws Exception {
        return Certificates.selfSigned(file, "ip:127.0.0.1", "password");
    }

    private static String pem(String kind, byte[] encoded) {
        return "-----BEGIN " + kind + "-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded) + "\n-----END " + kind
                + "-----\n";
    }
}
