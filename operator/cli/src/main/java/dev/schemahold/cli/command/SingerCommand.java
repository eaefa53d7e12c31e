package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.text.Words;
import dev.schemahold.cli.workspace.DatabaseAccess;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.SingerConfig;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.spi.source.Protocol;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "singer",
        description = {
            "Runs the Singer tap that follows --, and loads its messages. Without a tap, it loads standard input.",
            "The tap gets its stored state as --state FILE. Its exit code proves that its output was complete. A pipe gives no such proof, so a removal of rows that depends on it is held.",
            "Each STATE is printed to standard output once its records are committed or held. Open holds do not make the command fail."
        })
public final class SingerCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "[PIPELINE] [-- TAP ARGS...]",
            hideParamSyntax = true,
            description = "The Pipeline, by default the only one in mode singer, and the tap's command.")
    List<String> words = new ArrayList<>();

    @Option(names = "--no-state", description = "Give the tap no state, so that it sends everything again.")
    boolean noState;

    @Spec
    @Nullable
    CommandSpec spec;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description =
                    "A JSON object with any of filename, pipeline, namespace and secrets_dir, as Meltano passes it.")
    @Nullable
    Path config;

    @Option(names = "--fail-on-hold", description = "Exit 3 when a hold is open.")
    boolean failOnHold;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = Arguments.ToDuration.class,
            description =
                    "Give up if a destination is unreachable, or another process is writing it, for this long. Default: 1m.")
    Duration timeout = Duration.ofMinutes(1);

    @Option(names = "--about", description = "Print the target's capabilities and settings, and load nothing.")
    boolean about;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "For --about: text, json or markdown. Default: text.")
    SingerAbout.@Nullable Format format;

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public SingerCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (about) {
            terminal.out().println(SingerAbout.in(requireNonNullElse(format, SingerAbout.Format.TEXT)));
            return Exit.OK;
        }
        if (format != null) {
            throw Stop.usage("--format is for --about", "Add that, or leave it out");
        }
        Terminal aside = terminal.aside();
        List<String> tap = tap();
        List<String> pipelines = words.subList(0, words.size() - tap.size());
        if (pipelines.size() > 1 || (noState && tap.isEmpty())) {
            throw Stop.usage(
                    "More than one Pipeline is named",
                    "Name one Pipeline at most, and put -- before the tap's command");
        }
        if (config != null) {
            where.add(SingerConfig.read(config, aside));
        }
        if (tap.isEmpty() && where.readsStandardInput()) {
            throw Stop.usage("Standard input is the tap's", "Give -f a file");
        }
        try (Workspace workspace = where.open(Flow.Role.ON_DEMAND, aside)) {
            List<FlowTarget> targets = where.singerTargets(workspace, pipelines);
            if (targets.get(0).pipeline().getSpec().suspended()) {
                throw Stop.failure(
                        targets.get(0).pipelineName() + " is suspended",
                        "Nothing was read from the tap",
                        "Remove spec.suspend");
            }
            workspace.databases().become(Flow.Role.ON_DEMAND);
            if (tap.isEmpty()) {
                boolean trusted = Boolean.TRUE.equals(
                        targets.get(0).pipeline().getSpec().source().trustEndOfInput());
                load(workspace, targets, Protocol.Sender.piped(terminal.in(), trusted), aside);
            } else {
                try (TapProcess process = new TapProcess(tap, !noState)) {
                    load(workspace, targets, process, aside);
                }
            }
            List<HoldReport> open = targets.stream()
                    .flatMap(target -> workspace.databases().flow(target).report().openHolds().stream())
                    .toList();
            open.forEach(hold -> aside.note("held: " + hold.name() + ": " + hold.message()));
            if (!open.isEmpty()) {
                aside.note(HoldText.reminder(open.size()));
            }
            return failOnHold && !open.isEmpty() ? Exit.FOUND : Exit.OK;
        }
    }

    /** The words after the first {@code --}. */
    private List<String> tap() {
        List<String> all = requireNonNull(spec).commandLine().getParseResult().originalArgs();
        int dashes = all.indexOf("--");
        if (dashes == all.size() - 1) {
            throw Stop.usage("No tap is named", "Name the tap after --, as in -- tap-github --config tap.json");
        }
        return dashes < 0 ? List.of() : all.subList(dashes + 1, all.size());
    }

    private void load(Workspace workspace, List<FlowTarget> targets, Protocol.Sender sender, Terminal aside) {
        DatabaseAccess databases = workspace.databases();
        SingerRun run = new SingerRun(workspace, targets, aside, timeout);
        try (Protocol.Input input = Engine.protocol(Mode.SINGER)
                .open(
                        sender,
                        targets.stream()
                                .map(databases::settings)
                                .map(Connectors::receiver)
                                .toList(),
                        terminal.out()::println,
                        warning -> aside.note("warning: " + warning))) {
            for (int i = 0; i < targets.size(); i++) {
                databases.flow(targets.get(i)).take(input.feeds().get(i));
            }
            aside.note(targets.get(0).pipelineName() + ": read " + Words.count(run.await(input.end()), "record"));
            run.finish();
        }
    }
}
