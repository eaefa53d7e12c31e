package dev.schemahold.connectors.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Daemon;
import dev.schemahold.testkit.sandbox.Loopback;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Cassandra node on loopback, which asks for a login and offers TLS. It ends with the JVM. */
final class CassandraServer {
    private static final List<String> OPENED = List.of(
            "java.base/java.io",
            "java.base/java.nio",
            "java.base/java.net",
            "java.base/java.lang",
            "java.base/java.lang.reflect",
            "java.base/java.util",
            "java.base/java.util.concurrent",
            "java.base/java.util.concurrent.atomic",
            "java.base/sun.nio.ch",
            "java.base/jdk.internal.misc",
            "java.base/jdk.internal.ref",
            "java.rmi/sun.rmi.registry",
            "jdk.management/com.sun.management.internal");
    private static final String SETTINGS = """
            cluster_name: test
            partitioner: org.apache.cassandra.dht.Murmur3Partitioner
            num_tokens: 8
            endpoint_snitch: SimpleSnitch
            commitlog_sync: batch
            listen_address: 127.0.0.1
            rpc_address: 127.0.0.1
            storage_port: %1$d
            native_transport_port: %2$d
            seed_provider:
              - class_name: org.apache.cassandra.locator.SimpleSeedProvider
                parameters: [{seeds: "127.0.0.1:%1$d"}]
            authenticator: PasswordAuthenticator
            authorizer: CassandraAuthorizer
            permissions_validity: 0ms
            credentials_validity: 0ms
            read_request_timeout: 60s
            range_request_timeout: 60s
            write_request_timeout: 60s
            counter_write_request_timeout: 60s
            request_timeout: 60s
            auto_snapshot: false
            dynamic_data_masking_enabled: true
            materialized_views_enabled: true
            client_encryption_options: {enabled: true, optional: true, keystore: "%3$s", keystore_password: dummy-password, store_type: PKCS12}
            """;
    private static final Path PROGRAMS = Path.of(System.getProperty("java.home"), "bin");
    private static @Nullable CassandraServer shared;

    private final Scratch scratch = Scratch.create("cassandra");
    private final int port = Loopback.freePort();
    private final String certificate = certificate("server");
    private final Command command;
    private Daemon node;
    private @Nullable CqlSession superuser;

    private CassandraServer(boolean durable) {
        Path settings = scratch.write(
                "cassandra.yaml",
                SETTINGS.formatted(
                        Loopback.freePort(), port, scratch.directory().resolve("server.p12")));
        String classPath = System.getProperty("java.class.path");
        String agent = Stream.of(classPath.split(File.pathSeparator, -1))
                .filter(jar -> jar.contains("jamm-"))
                .findFirst()
                .orElseThrow();
        command = Command.of(
                        PROGRAMS.resolve("java"),
                        "-Xmx768m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-javaagent:" + agent)
                .with(OPENED.stream()
                        .map(name -> "--add-opens=" + name + "=ALL-UNNAMED")
                        .toList())
                .with(
                        "-Dcassandra.config=" + settings.toUri(),
                        "-Dcassandra.storagedir=" + scratch.directory(),
                        "-Dcassandra-foreground=yes",
                        "-Dcassandra.superuser_setup_delay_ms=0",
                        "-Dcassandra.skip_wait_for_gossip_to_settle=0",
                        "-Dcassandra.auth_bcrypt_gensalt_log2_rounds=4",
                        "-Dcassandra.unsafesystem=" + !durable,
                        "-Dcassandra.test.flush_local_schema_changes=" + durable,
                        "-cp",
                        classPath,
                        "org.apache.cassandra.service.CassandraDaemon")
                .in(scratch.directory());
        start();
    }

    private void start() {
        node = scratch.start("cassandra", command, Daemon.Signal.KILL);
        node.awaitReady("Cassandra", this::signIn);
    }

    /** Stops it, with {@code crash} by SIGKILL, and starts it again. */
    void restart(boolean crash) {
        superuser().close();
        if (crash) {
            node.kill();
        } else {
            node.stop();
        }
        start();
    }

    Runnable pause() {
        return node.pause();
    }

    /** Changes of schema take much longer if they are to survive a crash, and only the soak has crashes. */
    static synchronized CassandraServer shared() {
        if (shared == null) {
            shared = new CassandraServer(Integer.getInteger("soak.minutes") != null);
        }
        return shared;
    }

    /** Makes a certificate for 127.0.0.1 that is its own authority, and gives it as PEM text. */
    String certificate(String name) {
        List<String> store = List.of(
                "-keystore", scratch.directory().resolve(name + ".p12").toString(), "-storepass", "dummy-password");
        Command keytool = Command.of(PROGRAMS.resolve("keytool"), "-J-XX:TieredStopAtLevel=1");
        keytool.with("-genkeypair", "-keyalg", "EC", "-dname", "CN=" + name, "-ext", "san=ip:127.0.0.1")
                .with(store)
                .run()
                .orThrow();
        return keytool.with("-exportcert", "-rfc").with(store).run().orThrow().stdout();
    }

    String certificate() {
        return certificate;
    }

    private boolean signIn() {
        try (Socket listening = new Socket(InetAddress.getLoopbackAddress(), port)) {
            superuser = CqlSession.builder()
                    .addContactPoint((InetSocketAddress) listening.getRemoteSocketAddress())
                    .withLocalDatacenter("datacenter1")
                    .withAuthCredentials("cassandra", "cassandra")
                    .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
                            .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                            .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
                            .build())
                    .build();
            return true;
        } catch (IOException | DriverException e) {
            return false;
        }
    }

    int port() {
        return port;
    }

    CqlSession superuser() {
        return requireNonNull(superuser);
    }
}
