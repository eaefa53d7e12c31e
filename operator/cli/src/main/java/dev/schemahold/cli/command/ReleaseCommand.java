package dev.schemahold.cli.command;

import dev.schemahold.api.hold.Release;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.HoldText;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.text.Words;
import dev.schemahold.cli.workspace.Decision;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.cli.workspace.Workspace;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import dev.schemahold.core.hold.Action;
import dev.schemahold.engine.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "release",
        description = {
            "Releases holds. It shows the SQL, asks for confirmation, and waits for the result.",
            "It approves exactly the plan that it shows. It exits with 1 if a release is refused or cannot run yet. If the action runs but some values still do not fit, it names their new hold and exits with 0."
        })
public final class ReleaseCommand implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The holds to decide.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--action",
            paramLabel = "ACTION",
            converter = Arguments.ToAction.class,
            description =
                    "apply, restore, newVersion, replaceColumn, resync or discard. Default: the recommended one, unless that is discard.")
    @Nullable
    Action action;

    @Option(
            names = "--all",
            description = "Decide every open hold, or those that --stream selects, instead of naming them.")
    boolean all;

    @Mixin
    SharedOptions.Streams streams = new SharedOptions.Streams();

    @Option(names = "--plan", paramLabel = "DIGEST", description = "Refuse unless the hold's plan is still this one.")
    @Nullable
    String plan;

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "The reason for the decision, which the history records.")
    @Nullable
    String reason;

    @Option(
            names = "--by",
            paramLabel = "NAME",
            description = "Who decided, for the history. Default: your Kubernetes user, or with -f your login.")
    @Nullable
    String by;

    @Mixin
    SharedOptions.Consent consent = new SharedOptions.Consent();

    @Mixin
    SharedOptions.Timeout timeout = new SharedOptions.Timeout();

    @Mixin
    WorkspaceOptions where = new WorkspaceOptions();

    private final Terminal terminal;

    public ReleaseCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        checkUsage();
        try (Workspace workspace = where.open(Flow.Role.OBSERVE, terminal)) {
            List<FlowTarget> targets = where.targets(workspace);
            List<SchemaHold> known =
                    workspace.holds(targets, all ? terminal::fail : unread -> terminal.note("warning: " + unread));
            List<SchemaHold> holds = all
                    ? known.stream()
                            .filter(hold -> hold.getStatus().open() && streams.select(hold.getSpec().stream()))
                            .toList()
                    : names.stream()
                            .map(name -> Choices.named(name, known))
                            .distinct()
                            .toList();
            if (holds.isEmpty()) {
                terminal.print(terminal.hasFailed() ? "Nothing was requested" : "No open holds");
                return Exit.OK;
            }
            String who = by != null ? by : workspace.user();
            List<Decision> decisions =
                    holds.stream().map(hold -> decide(hold, who)).toList();
            for (SchemaHold hold : holds) {
                terminal.print(
                        HoldText.summary(hold) + "\n" + HoldText.option(Choices.option(hold, action), false) + "\n");
            }
            consent.require(Words.count(holds.size(), "hold"), terminal);
            List<FlowTarget> concerned = targets.stream()
                    .filter(target -> holds.stream().anyMatch(target::owns))
                    .toList();
            workspace.request(concerned, decisions);
            new Verdicts(workspace, concerned, terminal).await(decisions, timeout.patience());
            return Exit.OK;
        }
    }

    private void checkUsage() {
        if (all == !names.isEmpty()) {
            throw Stop.usage(
                    "Either the holds to decide or --all is needed, and not both",
                    "Name the holds, which schemahold holds lists, or pass --all");
        }
        if (!all && !streams.patterns.isEmpty()) {
            throw Stop.usage("--stream goes with --all", "Add that, or leave it out");
        }
        if (plan != null && names.size() != 1) {
            throw Stop.usage("--plan names the plan of one hold", "Name exactly one");
        }
        if ((reason != null && reason.length() > Release.MAX_REASON) || (by != null && by.length() > Release.MAX_BY)) {
            throw Stop.usage(
                    "--reason takes at most " + Release.MAX_REASON + " characters and --by " + Release.MAX_BY,
                    "Shorten it");
        }
    }

    private Decision decide(SchemaHold hold, @Nullable String who) {
        Action chosen = Choices.option(hold, action).action();
        String current = hold.getStatus().plan();
        if (plan != null && !plan.equals(current)) {
            throw Stop.failure(
                    "The plan of " + hold.getMetadata().getName() + " is now " + current + ", not " + plan,
                    Stop.UNCHANGED,
                    "Review it with schemahold holds NAME");
        }
        return new Decision(hold, new Release(chosen, current, UUID.randomUUID().toString(), reason, who));
    }
}
