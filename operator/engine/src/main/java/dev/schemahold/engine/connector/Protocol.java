package dev.schemahold.engine.connector;

import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.Mode;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A format in which rows are pushed in, found by {@link java.util.ServiceLoader}. */
public interface Protocol {
    Mode mode();

    /**
     * Begins to read, on a thread of its own and a bounded way ahead of the slowest flow.
     *
     * @param flows those of one pipeline
     * @param checkpoints takes each of the sender's checkpoints, in order, once every flow has all that came before it
     */
    Input open(InputStream in, List<FlowSettings> flows, Consumer<String> checkpoints, Consumer<String> warnings);

    /** The checkpoint from which a sender must go on, for flows that stand at these positions to miss nothing. */
    String checkpoint(List<Optional<String>> positions);

    /** An input that is being read. */
    interface Input extends AutoCloseable {
        /** One for each flow, in their order. */
        List<Feed> feeds();

        /** Gives the number of rows once every flow has them all. Input that cannot be read fails it, once they have what they can. */
        CompletableFuture<Long> end();

        @Override
        void close();
    }
}
