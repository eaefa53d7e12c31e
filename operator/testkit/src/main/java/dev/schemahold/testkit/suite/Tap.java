package dev.schemahold.testkit.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.spi.source.Protocol;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays a Singer tap. Its messages are written from the specification. */
public final class Tap {
    private static final Pattern SCHEMA = Pattern.compile("schema (\\S+) \\((.*?)\\) ?(.*)");
    private static final Pattern RECORD = Pattern.compile("(\\S+?)(?:@([0-9]+))? (\\{.*)");
    private static final Pattern PROPERTY = Pattern.compile("(\\w+):(\\{\\S*|\\S+)");

    private static final Pattern EXIT = Pattern.compile("(.*) \\| exit ([0-9]+)");

    private record Started(InputStream output, String exitCode) implements Protocol.Sender {
        @Override
        public boolean resumes() {
            return true;
        }

        @Override
        public InputStream start(@Nullable String checkpoint) {
            return output;
        }

        @Override
        public boolean finished() {
            if (!exitCode.equals("0")) {
                throw new Failure(Reason.INVALID_STREAM, "the tap exited with " + exitCode, "Run it again");
            }
            return true;
        }
    }

    private Tap() {}

    /**
     * Spells out messages that have {@code " | "} between them and single quotes for double: {@code schema t (id) id:integer
     * at:date-time x:{'enum':[1]}}, {@code t {'id': 1}}, {@code t@2 {...}} for a version, {@code activate t 2}, {@code state
     * 1}, and {@code raw} before any other line. {@link #run} also takes a last {@code exit 0}, for a tap whose exit code is known.
     */
    public static String messages(String brief) {
        return Arrays.stream(brief.replace('\'', '"').split(" \\| "))
                .map(Tap::message)
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private static String message(String brief) {
        String[] words = brief.split(" ", 2);
        Matcher schema = SCHEMA.matcher(brief);
        Matcher record = RECORD.matcher(brief);
        if (words[0].equals("raw")) {
            return words[1];
        }
        if (words[0].equals("state")) {
            return "{\"type\": \"STATE\", \"value\": " + words[1] + "}";
        }
        if (words[0].equals("activate")) {
            return "{\"type\": \"ACTIVATE_VERSION\", \"stream\": \"" + words[1].replace(" ", "\", \"version\": ") + "}";
        }
        if (schema.matches()) {
            return "{\"type\": \"SCHEMA\", \"stream\": \"%s\", \"key_properties\": [%s], \"schema\": {\"properties\": {%s}}}"
                    .formatted(
                            schema.group(1),
                            schema.group(2).replaceAll("\\w+", "\"$0\""),
                            PROPERTY.matcher(schema.group(3))
                                    .results()
                                    .map(property -> '"' + property.group(1) + "\": " + type(property.group(2)))
                                    .collect(Collectors.joining(", ")));
        }
        if (!record.matches()) {
            throw new IllegalArgumentException(brief + " is no message");
        }
        return "{\"type\": \"RECORD\", \"stream\": \"%s\", \"version\": %s, \"record\": %s}"
                .formatted(record.group(1), record.group(2), record.group(3));
    }

    private static String type(String name) {
        return switch (name) {
            case "date-time", "date", "time", "singer.decimal" ->
                "{\"type\": [\"null\", \"string\"], \"format\": \"" + name + "\"}";
            default -> name.startsWith("{") ? name : "{\"type\": [\"null\", \"" + name + "\"]}";
        };
    }

    /** Sends the messages to the rig's flow, and catches up. The last STATE that it was handed back must be the one stored. */
    public static FlowReport run(Rig rig, String brief) {
        Matcher exit = EXIT.matcher(brief);
        boolean started = exit.matches();
        InputStream text = new ByteArrayInputStream(
                messages(started ? exit.group(1) : brief).getBytes(UTF_8));
        Protocol.Sender sender = started ? new Started(text, exit.group(2)) : Protocol.Sender.piped(text, false);
        List<String> states = Collections.synchronizedList(new ArrayList<>());
        try (Protocol.Input input = open(sender, states::add, rig)) {
            await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(10))
                    .atMost(Duration.ofSeconds(90))
                    .until(() -> input.end().isDone()
                            || !rig.flow().report().problems().isEmpty());
            if (!input.end().isDone()) {
                throw new Failure(rig.flow().report().problems().get(0));
            }
            return rig.finish(input.end().thenCompose(rows -> rig.flow().sync()));
        } finally {
            rig.stop();
            if (!states.isEmpty()) {
                assertThat(state(rig)).isEqualTo(states.get(states.size() - 1));
            }
        }
    }

    /** Starts the flows, which are one pipeline's, on an input. */
    public static Protocol.Input open(Protocol.Sender sender, Consumer<String> states, Rig... rigs) {
        Protocol.Input input = Engine.protocol(Mode.SINGER)
                .open(
                        sender,
                        Stream.of(rigs)
                                .map(Rig::settings)
                                .map(Connectors::receiver)
                                .toList(),
                        states,
                        warning -> {});
        for (int i = 0; i < rigs.length; i++) {
            rigs[i].flow().take(input.feeds().get(i));
        }
        return input;
    }

    public static String state(Rig... rigs) {
        return Engine.protocol(Mode.SINGER)
                .checkpoint(Stream.of(rigs)
                        .map(rig -> rig.observe(flow -> {
                            flow.refresh();
                            return flow.position();
                        }))
                        .toList());
    }
}
