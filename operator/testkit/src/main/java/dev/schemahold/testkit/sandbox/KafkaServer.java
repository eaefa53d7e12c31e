package dev.schemahold.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka node that is both broker and controller. It has a listener with no security, whose clients may do anything, and one with TLS
 * and SASL, where {@link #USER} has only what it is granted.
 */
public final class KafkaServer implements AutoCloseable {
    public static final String USER = "reader";
    public static final String PASSWORD = "a \"dummy\" pass\\word";

    private static final String VERSION = "4.3.0";
    private static final String PROPERTIES = """
            process.roles=broker,controller
            node.id=1
            log.dirs=data
            controller.listener.names=CONTROLLER
            listener.security.protocol.map=PLAINTEXT:PLAINTEXT,RELAYED:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
            controller.quorum.voters=1@127.0.0.1:%3$d
            listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_SSL://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d,RELAYED://127.0.0.1:%5$d
            advertised.listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_SSL://127.0.0.1:%2$d,RELAYED://127.0.0.1:%6$d
            ssl.keystore.type=PKCS12
            ssl.keystore.location=broker.p12
            ssl.keystore.password=sandbox
            sasl.enabled.mechanisms=SCRAM-SHA-512,PLAIN
            listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
            listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="%4$s";
            authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
            super.users=User:ANONYMOUS
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            log.index.size.max.bytes=1048576
            log.cleaner.dedupe.buffer.size=4194304
            log.cleaner.backoff.ms=200
            broker.heartbeat.interval.ms=200
            broker.session.timeout.ms=60000
            metadata.max.idle.interval.ms=0
            """;

    private final Scratch scratch = Scratch.forData("kafka");
    private final int port = Loopback.freePort();
    private final int securePort = Loopback.freePort();
    private final int relayedPort = Loopback.freePort();
    private final int relayPort = Loopback.freePort();
    private @Nullable Daemon broker;

    private KafkaServer() {}

    /** The jars of the broker and of Kafka Connect. */
    static String classPath() {
        return MavenPrograms.jars(
                        "kafka",
                        "org.apache.kafka:kafka_2.13:" + VERSION,
                        "org.apache.kafka:connect-runtime:" + VERSION,
                        "org.slf4j:slf4j-simple:1.7.36")
                + "/*";
    }

    public static KafkaServer start() {
        KafkaServer server = new KafkaServer();
        try {
            server.format();
            server.resume();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private void format() {
        String escaped = PASSWORD.replace("\\", "\\\\").replace("\"", "\\\"").replace("\\", "\\\\");
        scratch.write(
                "server.properties",
                PROPERTIES.formatted(port, securePort, Loopback.freePort(), escaped, relayedPort, relayPort));
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=sandbox", "-ext", "san=ip:" + Loopback.ADDRESS);
        byte[] id = UUID.randomUUID().toString().substring(0, 16).getBytes(UTF_8);
        MavenPrograms.java("-cp", classPath(), "kafka.tools.StorageTool", "format", "-c", "server.properties")
                .with("-t", Base64.getUrlEncoder().withoutPadding().encodeToString(id))
                .in(scratch.directory())
                .run()
                .orThrow();
    }

    private Result keytool(String... arguments) {
        return MavenPrograms.jdk("keytool", arguments)
                .with("-keystore", "broker.p12", "-storepass", "sandbox")
                .in(scratch.directory())
                .run()
                .orThrow();
    }

    /** Starts it on the data that it has. */
    public synchronized void resume() {
        Daemon started = scratch.start(
                "kafka",
                MavenPrograms.java("-cp", classPath(), "kafka.Kafka", "server.properties")
                        .in(scratch.directory()),
                Daemon.Signal.KILL);
        int earlier = broker == null ? 0 : starts(broker);
        broker = started;
        started.awaitReady("Kafka", () -> starts(started) > earlier);
    }

    /** Stops it, with {@code crash} by SIGKILL, and starts it again. */
    public synchronized void restart(boolean crash) {
        requireNonNull(broker).end(crash ? Daemon.Signal.KILL : Daemon.Signal.TERM, Daemon.Signal.KILL);
        resume();
    }

    /** See {@link Daemon#pause}. */
    public synchronized Runnable pause() {
        return requireNonNull(broker).pause();
    }

    /** That of a listener with no security, which sends its clients to {@link #relayPort}. */
    public int relayedPort() {
        return relayedPort;
    }

    /** Where a test may put a relay. */
    public int relayPort() {
        return relayPort;
    }

    private static int starts(Daemon daemon) {
        return daemon.log().split("Kafka Server started", -1).length - 1;
    }

    public String address() {
        return Loopback.ADDRESS + ":" + port;
    }

    public String secureAddress() {
        return Loopback.ADDRESS + ":" + securePort;
    }

    /** That of the secure listener, in PEM form. It is its own authority. */
    public String certificate() {
        return keytool("-exportcert", "-rfc").stdout();
    }

    @Override
    public void close() {
        scratch.close();
    }
}
