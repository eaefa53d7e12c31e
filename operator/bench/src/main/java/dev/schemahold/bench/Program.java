package dev.schemahold.bench;

import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The program that {@code make dist} built, with a heap of 256 MB. */
final class Program {
    private Program() {}

    /** A process from its start to its end. */
    record Run(double seconds, double peakMegabytes) {}

    static Command command(Lab lab, String... arguments) {
        return Command.of(Path.of("target/dist/bin/schemahold"), arguments)
                .withEnvironment(
                        "KUBECONFIG",
                        Path.of("target/no-kubeconfig").toAbsolutePath().toString())
                .withEnvironment("XDG_CACHE_HOME", lab.cache().toString())
                .withEnvironment(
                        "XDG_STATE_HOME",
                        lab.scratch.directory().resolve("state").toString())
                .withEnvironment("SCHEMAHOLD_JAVA_OPTS", "-Xmx256m");
    }

    static Run sync(Lab lab, String manifests) {
        return run(lab, "sync", "-f", manifests);
    }

    static Run release(Lab lab, String stream, String manifests) {
        return run(lab, "release", "--all", "--stream", stream, "--action", "apply", "--yes", "-f", manifests);
    }

    static Run run(Lab lab, String... arguments) {
        lab.settle();
        long start = System.nanoTime();
        Daemon process = lab.start(command(lab, arguments));
        double peak = 0;
        while (process.isAlive()) {
            peak = Math.max(peak, megabytes(process, "VmHWM"));
            Timing.pause(Duration.ofMillis(10));
        }
        double seconds = Timing.secondsSince(start);
        if (process.awaitExit(Duration.ofSeconds(10)) != 0) {
            throw new IllegalStateException("schemahold " + arguments[0] + " failed:\n" + process.log());
        }
        return new Run(seconds, peak);
    }

    /** One of Linux's figures of a process's memory; zero once it has ended. */
    static double megabytes(Daemon process, String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) / 1024)
                    .sum();
        } catch (IOException e) {
            return 0;
        }
    }

    static double cpuSeconds(Daemon process) {
        return ProcessHandle.of(process.pid())
                        .flatMap(handle -> handle.info().totalCpuDuration())
                        .orElseThrow()
                        .toMillis()
                / 1e3;
    }
}
