package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Result;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(1)
class DemoTest {
    @Test
    void theDemoTellsTheWholeStoryAndLeavesNothingRunning() throws IOException {
        try (var scratch = Scratch.create("demo-test")) {
            String classpath = Checkout.file("operator/e2e/target/classes") + ":"
                    + Files.readString(Checkout.file("operator/e2e/target/classpath"));
            Result demo = Command.of(
                            Path.of(System.getProperty("java.home"), "bin", "java"),
                            "-Djava.io.tmpdir="
                                    + Files.setPosixFilePermissions(
                                            scratch.directory(), PosixFilePermissions.fromString("rwxr-xr-x")))
                    .with("-XX:TieredStopAtLevel=1", "-cp", classpath, Demo.class.getName(), "demo")
                    .run("", Duration.ofMinutes(6));

            assertThat(demo.orThrow().stdout())
                    .containsSubsequence(
                            "$ kubectl apply",
                            "TypeWidened",
                            "release=restore",
                            "2147483648 | new column",
                            "That is all");
            assertThat(scratch.directory()).isEmptyDirectory();
            assertThat(ProcessHandle.allProcesses().flatMap(process -> process.info().commandLine().stream()))
                    .noneMatch(line -> line.contains(scratch.directory() + "/"));
        }
    }
}
