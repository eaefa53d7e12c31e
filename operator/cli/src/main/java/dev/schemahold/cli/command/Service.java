package dev.schemahold.cli.command;

import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Format;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A command that may run until it is told to stop. */
public interface Service {
    /** Null when, with the options given, it ends by itself. */
    @Nullable
    Format logFormat();

    /** Does the work and then the closing. SIGTERM and SIGINT are the ordinary way to end it, so they exit with 0. */
    static void run(Runnable work, Runnable closing) {
        var hook = new Thread(
                () -> {
                    LoggerFactory.getLogger(Service.class)
                            .info(
                                    "Stopping, as the process got a signal such as SIGTERM. No data is lost. Each flow continues from its last commit when a process next runs it");
                    closing.run();
                    Runtime.getRuntime().halt(Exit.OK);
                },
                "stop");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            work.run();
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException stopping) {
                // The hook is what ended the work, and it ends the process too.
                new CompletableFuture<Void>().join();
            }
            closing.run();
        }
    }
}
