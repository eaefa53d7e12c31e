package dev.schemahold.testkit.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.report.Verification;
import dev.schemahold.testkit.fault.Faults;
import dev.schemahold.testkit.suite.Player;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Plays the steps of a case, and a few that only the model has. It keeps them as a script that plays again.
 *
 * <ul>
 *   <li>{@code start}: begins a sync, and goes on without waiting for it.
 *   <li>{@code disconnect source|destination}: ends the flow's connections there, and lets it recover.
 *   <li>{@code fault NAME MOMENT} and {@code heal}: begin and end one of a soak's {@link Faults}.
 *   <li>{@code decide STREAM CHANGE COLUMN ACTION}: asks for an action on that hold, if it is open.
 *   <li>{@code audit TABLE key=A,B keeps=true excused=C,D}: each value is delivered, or parked under an open hold.
 *   <li>{@code agreed TABLE …}: the same, with nothing held and each column under its own name.
 * </ul>
 */
final class Stagehand {

    private static final Pattern SUSPECTED =
            Pattern.compile("(\\w+) (?:may now have masked or excluded values|is not read: .*unmasked: true)");

    private final Rig rig;
    private final Vocabulary source;
    private final SinkVocabulary destination;
    private Player player;
    private final @Nullable Faults faults;
    private final List<String> played = new ArrayList<>();

    Stagehand(Rig rig, Vocabulary source, SinkVocabulary destination, @Nullable Faults faults) {
        this.faults = faults;
        this.rig = rig;
        this.source = source;
        this.destination = destination;
        player = new Player(rig, false);
    }

    /** Gives a failure its seed, and the steps that led to it. */
    AssertionError failure(long seed, Throwable cause) {
        return new AssertionError(
                "Seed " + seed + " failed: " + cause.getMessage() + holds() + "\nIts steps:\n"
                        + played.stream().map(line -> "  " + line + "\n").collect(joining()) + "  # end",
                cause);
    }

    private String holds() {
        try {
            return rig.report().holds().stream()
                    .map(hold ->
                            "\n  " + hold.name() + " " + hold.state() + " " + hold.changes() + " " + hold.outcome())
                    .collect(joining("", "\nIts holds:", ""));
        } catch (Failure unreachable) {
            return "";
        }
    }

    /** Plays the steps that a failure printed. */
    void replay(Path script) {
        steps(script).forEach(step -> play(step.replaceFirst("^decide \\w+\\.", "decide " + rig.streamOf(""))));
    }

    static List<String> steps(Path script) {
        try {
            return Files.readAllLines(script).stream()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void play(String text) {
        played.add(text);
        String[] words = text.split(" ", 2);
        Script.Line line = new Script.Line("step " + played.size(), words[0], words.length > 1 ? words[1] : "", null);
        switch (line.verb()) {
            case "start" -> {
                CompletableFuture<FlowReport> unused = rig.beginSync(rig.flow());
            }
            case "disconnect" -> disconnect(line.argument().equals("source"));
            case "#" -> {}
            case "fault" -> requireNonNull(faults).begin(line.argument());
            case "heal" -> requireNonNull(faults).heal(this::confirmColumns);
            case "sync" -> sync(line);
            case "decide" -> decide(line.argument().split(" ", -1));
            case "audit", "agreed" -> audit(line.argument(), line.verb().equals("agreed"));
            default -> player.play(new Script("model", List.of(), List.of(line)));
        }
    }

    private void sync(Script.Line line) {
        try {
            player.play(new Script("model", List.of(), List.of(line)));
        } catch (AssertionError e) {
            if (!confirmColumns(rig.report().allProblems())) {
                throw e;
            }
            player = new Player(rig, false);
            sync(line);
        }
    }

    /** Takes the advice of a table that has stopped as a column may be the hidden one, which no history renames. Says whether any was new. */
    private boolean confirmColumns(List<Problem> problems) {
        List<String> edits = problems.stream()
                .flatMap(problem -> SUSPECTED.matcher(problem.message()).results())
                .map(found -> "column * " + found.group(1) + " unmasked=true")
                .filter(edit -> !played.contains(edit))
                .toList();
        edits.forEach(this::play);
        return !edits.isEmpty();
    }

    private void decide(String[] words) {
        // A table that is kept under another name has the time in that name.
        rig.clock().advance(Duration.ofMillis(1));
        Action action = Arrays.stream(Action.values())
                .filter(known -> known.label().equals(words[3]))
                .findFirst()
                .orElseThrow();
        for (HoldReport hold : rig.report().openHolds()) {
            Change change = hold.changes().get(0);
            if (String.valueOf(hold.stream()).equals(words[0])
                    && change.kind().label().equals(words[1])
                    && subject(change).equalsIgnoreCase(words[2])) {
                rig.submit(Map.of(hold.name(), List.of(rig.request(hold, action, "annotation", null))));
            }
        }
    }

    /** A change's column or object, in one word. */
    static String subject(Change change) {
        return requireNonNullElse(change.column(), "-").replace(' ', '_');
    }

    private void disconnect(boolean atSource) {
        (atSource ? source : destination).disconnect(atSource ? rig.source() : rig.destination());
        // Each pooled connection is found to be dead once.
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptionsInstanceOf(Failure.class)
                .until(() -> rig.sync().allProblems().isEmpty() && rig.report().known());
    }

    private void audit(String argument, boolean agreed) {
        String table = argument.split(" ", 2)[0];
        List<HoldReport> holds = rig.report().openHolds().stream()
                .filter(hold -> rig.streamOf(table).equals(hold.stream()))
                .toList();
        boolean keeps = argument.contains("keeps=true");
        List<String> excused = list(argument, "excused");
        Audit audit = new Audit(rig, destination, table, list(argument, "key"));
        assertThat(!agreed || holds.isEmpty())
                .as("nothing is held, but for %s", holds)
                .isTrue();
        audit.requireHolds(holds.stream().map(HoldReport::name).collect(toSet()));
        audit.requireRows(!keeps);
        audit.requireNoneOvertaken(
                holds.stream()
                        .filter(hold ->
                                hold.changes().stream().anyMatch(change -> change.kind() == Change.Kind.COLUMN_ADDED))
                        .map(HoldReport::name)
                        .collect(toSet()),
                !argument.contains("renames=false"));
        audit.requireValues(excused::contains, agreed);
        if (argument.contains("verify=false")) {
            return;
        }
        for (Verification result : rig.engine()
                .verify(
                        rig.settings(),
                        List.of(TablePattern.of(new TableName(rig.source().schema(), table))))) {
            assertThat(result.differences())
                    .as("what verify cannot explain, in %s", audit)
                    .noneMatch(row -> row.hold() == null && !(keeps && row.kind() == Verification.Kind.EXTRA));
        }
    }

    private static List<String> list(String argument, String name) {
        Matcher field = Pattern.compile(name + "=(\\S+)").matcher(argument);
        return field.find() ? List.of(field.group(1).split(",", -1)) : List.of();
    }
}
