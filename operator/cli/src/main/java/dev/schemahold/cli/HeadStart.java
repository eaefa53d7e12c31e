package dev.schemahold.cli;

import dev.schemahold.api.manifest.ManifestReader;
import dev.schemahold.engine.Engine;
import java.util.List;

/** Gets slow libraries ready on another core, while the command is still reading its arguments and files. */
final class HeadStart {
    private HeadStart() {}

    static void begin(List<String> arguments) {
        if (!arguments.contains("-f")) {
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
        thread.setDaemon(true);
        thread.start();
    }
}
