package dev.schemahold.connectors.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.source.Protocol;
import dev.schemahold.testkit.fault.Fault;
import dev.schemahold.testkit.fault.SourceSite;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MirroredEnd;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.Tap;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A Singer tap that sends each change once, and resumes from its STATE. Each sync runs it anew, and ends a run that has not finished. */
final class TapSite extends MirroredEnd implements SourceSite {
    /** What each statement changed, in {@link Tap}'s short form. A STATE says how many of them have been sent. */
    private final List<String> log = new CopyOnWriteArrayList<>();

    private volatile boolean dying;
    private Protocol.Input running;

    TapSite() {
        super("public");
    }

    @Override
    protected void send(String name, Table before, Table after) {
        List<String> messages = new ArrayList<>();
        messages.add("schema " + name + " (id) "
                + after.types().entrySet().stream()
                        .map(column -> column.getKey() + ":" + type(column.getValue()))
                        .collect(joining(" "))
                + " _sdc_deleted_at:date-time");
        after.deletedSince(before)
                .forEach(id -> messages.add(name + " {'id': " + id + ", '_sdc_deleted_at': '2026-01-01T00:00:00Z'}"));
        for (Map<String, String> row : after.types().equals(before.types())
                ? after.changedSince(before)
                : after.rows().values()) {
            messages.add(name
                    + row.entrySet().stream()
                            .map(cell -> "'" + cell.getKey() + "': "
                                    + (type(after.types().get(cell.getKey())).equals("string")
                                            ? "'" + cell.getValue() + "'"
                                            : cell.getValue()))
                            .collect(joining(", ", " {", "}")));
        }
        messages.add("state " + (log.size() + 1));
        log.add(String.join(" | ", messages));
    }

    private static String type(String sql) {
        return sql.startsWith("numeric") ? "number" : sql.contains("int") ? "integer" : "string";
    }

    @Override
    public End end() {
        return this;
    }

    @Override
    public Endpoint relayed() {
        return endpoint();
    }

    @Override
    public Map<String, Fault> faults() {
        return Map.of("dying-tap-at-source", new Fault(null, 20, () -> {
            dying = true;
            return () -> dying = false;
        }));
    }

    @Override
    public CompletableFuture<FlowReport> sync(Rig rig, Flow flow) {
        endRun();
        Protocol.Input input = Engine.protocol(Mode.SINGER)
                .open(new Run(), List.of(Connectors.receiver(flow.settings())), state -> {}, warning -> {});
        running = input;
        flow.take(input.feeds().get(0));
        // The first sync fails if the flow cannot work, while its input would go on waiting.
        return flow.sync()
                .thenCompose(report -> report.allProblems().isEmpty()
                        ? input.end().thenCompose(rows -> flow.sync())
                        : CompletableFuture.completedFuture(report));
    }

    private void endRun() {
        if (running != null) {
            running.close();
        }
    }

    @Override
    public void close() {
        endRun();
        delegate().close();
    }

    private final class Run implements Protocol.Sender {
        private final boolean dies = dying;

        @Override
        public boolean resumes() {
            return true;
        }

        @Override
        public InputStream start(String checkpoint) {
            byte[] output = log.stream()
                    .skip(checkpoint.equals("{}") ? 0 : Integer.parseInt(checkpoint))
                    .map(Tap::messages)
                    .collect(joining())
                    .getBytes(UTF_8);
            return new ByteArrayInputStream(output, 0, dies ? output.length * 2 / 3 : output.length);
        }

        @Override
        public boolean finished() {
            if (dies) {
                throw new Failure(Reason.INVALID_STREAM, "the tap exited with 1", "Run it again");
            }
            return true;
        }
    }
}
