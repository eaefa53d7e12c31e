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
import org.jspecify.annotations.Nullable;

/** The repository, and the program that was built in it. */
final class Checkout {
    /** The dummy cloud identity of every process that is started here. */
    static final String OWN_ACCESS_KEY = "OWNKEY";

    private static final String OPTIONS = "SCHEMAHOLD_JAVA_OPTS";

    private static volatile @Nullable Path classes;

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
        Command program = Command.of(file("target/dist/bin/schemahold"), arguments)
                .withEnvironment("KUBECONFIG", file("target/no-kubeconfig").toString())
                .withEnvironment("XDG_CACHE_HOME", file("target/cache").toString())
                .withEnvironment("XDG_STATE_HOME", file("target/state").toString())
                .withEnvironment("AWS_EC2_METADATA_DISABLED", "true")
                .withEnvironment("AWS_ACCESS_KEY_ID", OWN_ACCESS_KEY)
                .withEnvironment("AWS_SECRET_ACCESS_KEY", "dummy")
                .withEnvironment(OPTIONS, "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m");
        Path archive = classes;
        // With no cache, the launcher saves none of its own.
        return archive == null
                ? program
                : withJavaOption(program, "-XX:SharedArchiveFile=" + archive)
                        .withEnvironment("XDG_CACHE_HOME", "/dev/null");
    }

    static Command withJavaOption(Command program, String option) {
        return program.withEnvironment(OPTIONS, program.environment().get(OPTIONS) + " " + option);
    }

    /** From now on every command starts from these classes. The launcher would save them anew for each, and never for an operator. */
    static void shareClasses(Path archive) {
        classes = archive;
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
