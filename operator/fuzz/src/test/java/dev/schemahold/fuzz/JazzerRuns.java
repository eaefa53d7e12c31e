package dev.schemahold.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code make fuzz}: runs Jazzer on one target after another, each in a JVM of its own. It takes the minutes for all, and any targets' names. */
public final class JazzerRuns {
    private static final Pattern EXECUTED = Pattern.compile("stat::number_of_executed_units: *([0-9]+)");

    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private JazzerRuns() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> names = arguments.length > 1
                ? List.of(arguments).subList(1, arguments.length)
                : List.copyOf(Targets.ALL.keySet());
        if (!Targets.ALL.keySet().containsAll(names)) {
            System.err.println("Choose TARGET among " + String.join(" ", Targets.ALL.keySet()));
            System.exit(2);
        }
        long seconds = Math.max(1, Math.round(Double.parseDouble(arguments[0]) * 60 / names.size()));
        boolean clean = true;
        for (String name : names) {
            clean &= run(name, seconds);
        }
        System.exit(clean ? 0 : 1);
    }

    private static boolean run(String name, long seconds) throws IOException, InterruptedException {
        Path directory = Path.of("target/fuzz", name).toAbsolutePath();
        Path corpus = Files.createDirectories(directory.resolve("corpus"));
        List<byte[]> seeds = Seeds.of(name).all();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
        Path log = directory.resolve("log");
        int status = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-D" + JazzerEntry.CLASS_PATH + "=" + CLASS_PATH,
                        "-cp",
                        jazzerClassPath(),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + JazzerEntry.class.getName(),
                        "--target_args=" + name,
                        "--instrumentation_includes=dev.schemahold.connectors.**:dev.schemahold.core.**:com.github.shyiko.**",
                        "--custom_hook_includes=dev.schemahold.connectors.**",
                        "--reproducer_path=" + directory,
                        "-artifact_prefix=" + directory + "/",
                        "-max_total_time=" + seconds,
                        "-timeout=5",
                        "-max_len=4096",
                        "-print_final_stats=1",
                        corpus.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();
        Matcher executed = EXECUTED.matcher(new String(Files.readAllBytes(log), UTF_8));
        System.out.println(name + ": " + (executed.find() ? executed.group(1) : "no count of") + " inputs, "
                + (status == 0 ? "no finding" : "failed; see " + log));
        return status == 0;
    }

    /** The first entry, which has {@link JazzerEntry}, and Jazzer's own jars. */
    private static String jazzerClassPath() {
        List<String> entries = List.of(CLASS_PATH.split(File.pathSeparator, -1));
        return Stream.concat(
                        Stream.of(entries.get(0)),
                        entries.stream()
                                .filter(entry -> new File(entry).getName().startsWith("jazzer-")))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
