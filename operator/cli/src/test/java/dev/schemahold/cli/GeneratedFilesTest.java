package dev.schemahold.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.workspace.WorkspaceOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Fails when the page of commands is stale. {@code make crds} runs it to write the page. */
class GeneratedFilesTest {
    private static final String INTRODUCTION = """
            # Commands

            <!-- Generated from operator/cli by `make crds`. Do not edit. -->

            `make dist` builds `target/dist/bin/schemahold`, and an archive in `target/`. The program needs Java 17 or newer. Set
            `SCHEMAHOLD_JAVA_OPTS` to pass options to Java. With `target/dist/bin` on your `PATH`, `kubectl schemahold` works too.

            | Exit code | Meaning |
            |---|---|
            | 0 | The command succeeded. |
            | 1 | Something failed. If there were several Pipelines or destinations, the others still ran. |
            | 2 | The command line or a manifest is invalid. |
            | 3 | The command found a hold or a difference. Each command says whether it uses this code. |

            Every command takes `--help`, and `--verbose` for a log and stack traces.

            ## With or without a cluster

            Without `-f`, a command works on the Pipelines in a namespace. `sync`, `status`, `holds`, `release`, `plan`, `history`,
            `verify` and `resync` need only the API server and [a role](../operate/security.md#people), because
            [the operator does the work](kubernetes.md#how-commands-ask-the-operator). `discover` and `check` also read the Connections
            and their Secrets, and connect to the databases from where you run them. A cluster's Connections can use your files and
            your cloud identity only [if you allow it](../operate/security.md#local-files-and-cloud-identity).

            With `-f`, a command needs no cluster. It accepts the same files as `kubectl apply`, including several documents in one
            file, a `List`, JSON, anchors, a byte-order mark and Windows line ends. It does the work itself, unless another process is
            already running the Pipeline. In that case it asks that process.

            `spec.runner`, `spec.verify` and `spec.deletionPolicy` have no effect without the operator. So a replication slot that was
            created with `-f` stays until `teardown` drops it.

            ## Common options

            Most commands take these options:
            """;

    @Test
    void thePageOfCommandsIsFresh() throws IOException {
        CommandLine program = Main.commandLine(new Terminal(System.in, System.out, System.err));
        CommandSpec workspace = CommandSpec.forAnnotatedObject(new WorkspaceOptions());
        var page = new StringBuilder(INTRODUCTION).append(table(workspace.args().stream()));
        for (CommandLine command : program.getSubcommands().values()) {
            CommandSpec spec = command.getCommandSpec();
            boolean shares = spec.mixins().containsKey("where");
            page.append("\n## `schemahold ")
                    .append(spec.name())
                    .append("`\n\n")
                    .append(String.join(" ", spec.usageMessage().description()))
                    .append(shares ? " It takes the [common options](#common-options).\n" : "\n")
                    .append(table(spec.args().stream()
                            .filter(arg -> !arg.inherited()
                                    && !(shares
                                            && arg instanceof OptionSpec option
                                            && workspace.findOption(option.longestName()) != null))));
        }
        Path file = Path.of("../../docs/reference/commands.md");
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(file, page);
        }
        assertThat(file)
                .as("docs/reference/commands.md is stale; run make crds")
                .usingCharset(StandardCharsets.UTF_8)
                .hasContent(page.toString());
    }

    private static String table(Stream<ArgSpec> arguments) {
        return "\n| Argument | Meaning |\n|---|---|\n"
                + arguments
                        .map(arg -> "| `" + spelling(arg) + "` | " + String.join(" ", arg.description()) + " |\n")
                        .collect(joining());
    }

    private static String spelling(ArgSpec arg) {
        if (arg instanceof OptionSpec option) {
            return String.join(", ", option.names()) + (option.arity().max() == 0 ? "" : " " + option.paramLabel());
        }
        return arg.isMultiValue()
                ? "[" + arg.paramLabel() + "...]"
                : arg.required() ? arg.paramLabel() : "[" + arg.paramLabel() + "]";
    }
}
