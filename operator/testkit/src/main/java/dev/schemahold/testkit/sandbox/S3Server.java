package dev.schemahold.testkit.sandbox;

import dev.schemahold.core.settings.ObjectStore;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Someone else's implementation of S3 on loopback, with the bucket {@code lake}. Two of them have an Iceberg catalog too. */
public final class S3Server implements AutoCloseable {

    public static final ObjectStore.AccessKey KEY = new ObjectStore.AccessKey("dummy", "dummy-secret", null);
    public static final String REGION = "us-east-1";

    private static final Programs STORES = Programs.of("object-stores", "minio-server=2025.01.20", "seaweedfs=4.18");
    private static final Programs MOTO = Programs.of("moto", "moto=5.1.22", "flask", "flask-cors", "pyparsing");

    private final Scratch scratch = Scratch.create("s3");
    private final Path data = scratch.directory().resolve("data");
    private final int port = Loopback.freePort();
    private final int catalogPort = Loopback.freePort();

    private S3Server() {
        Command.of("mkdir", "-p", data.resolve("lake").toString()).run().orThrow();
    }

    public static S3Server minio() {
        S3Server server = new S3Server();
        Command command = Command.of(
                        STORES.path("minio"),
                        "server",
                        server.data.toString(),
                        "--address",
                        Loopback.ADDRESS + ":" + server.port,
                        "--certs-dir",
                        server.scratch.directory().resolve("certs").toString())
                .withEnvironment("MINIO_ROOT_USER", KEY.id())
                .withEnvironment("MINIO_ROOT_PASSWORD", KEY.secret())
                .withEnvironment("MINIO_BROWSER", "off")
                .withEnvironment("MINIO_CALLHOME_ENABLE", "off")
                .withEnvironment("MINIO_UPDATE", "off");
        server.scratch
                .start("minio", command, Daemon.Signal.KILL)
                .awaitReady("MinIO", () -> answers("GET", server.url() + "/minio/health/cluster"));
        return server;
    }

    /** Its REST catalog is at {@link #catalogUrl}, where the bucket is a prefix. */
    public static S3Server seaweedFs() {
        S3Server server = new S3Server();
        int master = Loopback.freePort();
        int masterRpc = Loopback.freePort();
        Command command = Command.of(
                        STORES.path("weed"),
                        "server",
                        "-s3",
                        "-dir=" + server.data,
                        "-ip=" + Loopback.ADDRESS,
                        "-ip.bind=" + Loopback.ADDRESS)
                .with(
                        "-master.telemetry=false",
                        "-master.raftHashicorp",
                        "-master.volumeSizeLimitMB=64",
                        "-volume.max=50",
                        "-volume.minFreeSpace=0")
                .with(
                        "-master.port=" + master,
                        "-master.port.grpc=" + masterRpc,
                        "-s3.port=" + server.port,
                        "-s3.port.iceberg=" + server.catalogPort)
                .with(Stream.of("volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc")
                        .map(name -> "-" + name + "=" + Loopback.freePort())
                        .toList())
                .with(
                        "-filer.localSocket=" + server.data.resolve("filer.sock"),
                        "-s3.localSocket=" + server.data.resolve("s3.sock"))
                .withEnvironment("AWS_ACCESS_KEY_ID", KEY.id())
                .withEnvironment("AWS_SECRET_ACCESS_KEY", KEY.secret())
                .in(server.data);
        server.scratch
                .start("seaweedfs", command, Daemon.Signal.KILL)
                .awaitReady("SeaweedFS", () -> answers("GET", server.catalogUrl() + "/v1/config"));
        Command.of(STORES.path("weed"), "shell", "-master=" + Loopback.ADDRESS + ":" + master + "." + masterRpc)
                .in(server.data)
                .run("s3tables.bucket -create -name lake -account admin\n")
                .orThrow();
        return server;
    }

    /** A stand-in for AWS, which answers as Glue too. */
    public static S3Server moto() {
        S3Server server = new S3Server();
        server.scratch
                .start(
                        "moto",
                        Command.of(
                                MOTO.path("moto_server"), "-H", Loopback.ADDRESS, "-p", Integer.toString(server.port)),
                        Daemon.Signal.KILL)
                .awaitReady("Moto", () -> answers("PUT", server.url() + "/lake"));
        return server;
    }

    public int port() {
        return port;
    }

    public String url() {
        return "http://" + Loopback.ADDRESS + ":" + port;
    }

    public String catalogUrl() {
        return "http://" + Loopback.ADDRESS + ":" + catalogPort;
    }

    private static boolean answers(String method, String url) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url).toURL().openConnection();
            connection.setRequestMethod(method);
            return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
