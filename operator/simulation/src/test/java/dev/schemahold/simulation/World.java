package dev.schemahold.simulation;

import dev.schemahold.simulation.memory.MemoryClient;
import dev.schemahold.simulation.memory.SinkServer;
import dev.schemahold.simulation.memory.SourceServer;
import dev.schemahold.spi.DatabaseClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What all parts of one run share. */
final class World {
    /** For what people and applications do. */
    final Dice dice = new Dice();

    /** For what threads and networks do. */
    final Dice timing = new Dice();

    final Trace trace = new Trace();
    final Tasks tasks = new Tasks(timing);
    final SourceServer source = new SourceServer();
    final SinkServer sink;

    /** The sink itself, unless that is staged. */
    final SinkServer state;

    final Spec spec;
    final Origins origins = new Origins();
    final List<Subject> subjects = new ArrayList<>();

    /** Changes when the source is restored onto another server. */
    int sourceServer = 1;

    /** Even seeds have a staged sink. */
    World(long seed) {
        reseed(seed, 0);
        sink = new SinkServer(dice.oneIn(2));
        spec = new Spec(dice);
        boolean staged = seed % 2 == 0;
        state = staged ? new SinkServer(true) : sink;
        spec.commitInterval = staged ? Duration.ofSeconds(dice.of(0, 1, 5, 60)) : null;
    }

    boolean staged() {
        return state != sink;
    }

    List<SinkServer> servers() {
        return staged() ? List.of(sink, state) : List.of(sink);
    }

    DatabaseClient stateClient() {
        return new MemoryClient("state", new SourceServer(), state);
    }

    void reseed(long seed, int step) {
        dice.reseed(seed, 2L * step);
        timing.reseed(seed, 2L * step + 1);
    }

    DatabaseClient sourceClient() {
        return new MemoryClient("source " + sourceServer, source, new SinkServer(true));
    }

    DatabaseClient sinkClient() {
        return new MemoryClient("sink", new SourceServer(), sink);
    }

    /** The table of this name at either end, with or without its schema. A table keeps its first letter through every rename. */
    Subject subject(String table) {
        return subjects.get(table.charAt(table.indexOf('.') + 1) - 'a');
    }
}
