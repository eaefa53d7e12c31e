package dev.schemahold.e2e;

import static java.util.stream.Collectors.joining;

import dev.schemahold.testkit.sandbox.Cluster;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.Programs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The repository, and the program that was built in it. */
final class Checkout {
    private Checkout() {}

    /** Found from the working directory, which is the root under make and a module under Maven. */
    static Path root() {
        for (Path directory = Path.of("").toAbsolutePath(); directory != null; directory = directory.getParent()) {
            if (Files.isDirectory(directory.resolve("charts/schemahold"))) {
                return directory;
            }
        }
        throw new IllegalStateException("Run this inside the repository, with make demo");
    }

    static Path file(String name) {
        return root().resolve(name);
    }

    /** The program, which no environment can lead to a cluster until {@link Cluster#connect} does. */
    static Command schemahold(String... arguments) {
        return Command.of(file("target/dist/bin/schemahold"), arguments)
                .withEnvironment("KUBECONFIG", file("target/no-kubeconfig").toString())
                .withEnvironment("XDG_CACHE_HOME", file("target/cache").toString())
                .withEnvironment("SCHEMAHOLD_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m");
    }

    /** A search path with the program, kubectl and psql. */
    static String programs(PostgresServer postgres) {
        return Stream.of(
                        file("target/dist/bin"),
                        Programs.KUBERNETES.path("kubectl").getParent(),
                        postgres.psql().getParent())
                .map(String::valueOf)
                .collect(joining(File.pathSeparator));
    }
}
