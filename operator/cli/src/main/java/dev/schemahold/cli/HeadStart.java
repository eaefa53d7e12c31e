package dev.schemahold.cli;

import dev.schemahold.api.manifest.ManifestReader;
import dev.schemahold.engine.Engine;
import java.util.List;

/** Gets slow libraries ready on another core, while the command is still reading its arguments and files. */
final class HeadStart {
    private HeadStart() {}

    static void begin(List<String> arguments) {
        if (arguments.stream().noneMatch(word -> word.startsWith("-f") || word.startsWith("--file"))) {
            return;
        }
        Thread thread = new Thread(
                () -> {
                    ManifestReader.prepare();
                    if (!arguments.contains("validate")) {
                        Engine.prepare();
                    }
                },
                "schemahold-head-start");
        // The command meets the same failure itself, and reports it.
        thread.setUncaughtExceptionHandler((failed, failure) -> {});
        thread.setDaemon(true);
        thread.start();
    }
}
