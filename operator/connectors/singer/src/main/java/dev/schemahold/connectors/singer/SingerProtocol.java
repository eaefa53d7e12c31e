package dev.schemahold.connectors.singer;

import dev.schemahold.core.settings.Mode;
import dev.schemahold.spi.Threads;
import dev.schemahold.spi.source.Protocol;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The Singer specification, from a target's side. A checkpoint is the value of a STATE. */
public final class SingerProtocol implements Protocol {

    public SingerProtocol() {}

    @Override
    public Mode mode() {
        return Mode.SINGER;
    }

    @Override
    public Input open(Sender sender, List<Receiver> flows, Consumer<String> checkpoints, Consumer<String> warnings) {
        SingerInput input = new SingerInput(flows, checkpoints, warnings);
        Threads.daemons("singer").newThread(() -> input.read(sender)).start();
        return input;
    }

    @Override
    public String checkpoint(List<Optional<String>> positions) {
        return RunPosition.earliest(positions.stream().map(stored -> RunPosition.of(stored.orElse(null))))
                .checkpoint();
    }
}
