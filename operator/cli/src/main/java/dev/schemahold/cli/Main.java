package dev.schemahold.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.manifest.InvalidManifestException;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.cli.command.CheckCommand;
import dev.schemahold.cli.command.DiscoverCommand;
import dev.schemahold.cli.command.HistoryCommand;
import dev.schemahold.cli.command.HoldsCommand;
import dev.schemahold.cli.command.InitCommand;
import dev.schemahold.cli.command.OperatorCommand;
import dev.schemahold.cli.command.PlanCommand;
import dev.schemahold.cli.command.ReleaseCommand;
import dev.schemahold.cli.command.ResyncCommand;
import dev.schemahold.cli.command.Service;
import dev.schemahold.cli.command.SingerCommand;
import dev.schemahold.cli.command.StateCommand;
import dev.schemahold.cli.command.StatusCommand;
import dev.schemahold.cli.command.SyncCommand;
import dev.schemahold.cli.command.TeardownCommand;
import dev.schemahold.cli.command.ValidateCommand;
import dev.schemahold.cli.command.VerifyCommand;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.cli.text.Words;
import dev.schemahold.cli.workspace.ClusterOptions;
import dev.schemahold.controller.StartupException;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Message;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, and turns every way to end into a sentence and an exit code. */
@Command(
        name = "schemahold",
        description = "Replicates tables, and holds unsafe schema changes for a person to release.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExit codes: 0 done, 1 failure, 2 bad usage or manifest, 3 a hold or a difference was found.")
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show the help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    @Option(
            names = {"-v", "--verbose"},
            scope = ScopeType.INHERIT,
            description = "Log each step, and show stack traces.")
    boolean verbose;

    private final Terminal terminal;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        HeadStart.begin(List.of(arguments));
        // Loading these takes time, and no option has such a type.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        int code = commandLine(new Terminal(System.in, System.out, System.err), arguments)
                .execute(arguments);
        if (code == Exit.OK) {
            ClassArchive.save();
        }
        System.exit(code);
    }

    /** The program's version. */
    public static String release() {
        return requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)");
    }

    /** Describing a command takes reflection, so when the arguments begin with one the others are left out. */
    static CommandLine commandLine(Terminal terminal, String... arguments) {
        var main = new Main(terminal);
        var line = new CommandLine(main);
        List<Object> commands = List.of(
                new OperatorCommand(),
                new InitCommand(terminal),
                new DiscoverCommand(terminal),
                new ValidateCommand(terminal),
                new CheckCommand(terminal),
                new PlanCommand(terminal),
                new SyncCommand(terminal),
                new SingerCommand(terminal),
                new StateCommand(terminal),
                new StatusCommand(terminal),
                new HoldsCommand(terminal),
                new ReleaseCommand(terminal),
                new HistoryCommand(terminal),
                new ResyncCommand(terminal),
                new VerifyCommand(terminal),
                new TeardownCommand(terminal));
        List<Object> named = commands.stream()
                .filter(command -> arguments.length > 0
                        && requireNonNull(command.getClass().getAnnotation(Command.class))
                                .name()
                                .equals(arguments[0]))
                .toList();
        (named.isEmpty() ? commands : named).forEach(line::addSubcommand);
        line.getCommandSpec().version("schemahold " + release());
        line.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec()
                        .usageMessage()
                        .abbreviateSynopsis(true)
                        .sortOptions(false)
                        .longOptionsMaxWidth(30));
        return line.setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExecutionStrategy(main::execute)
                .setParameterExceptionHandler((failure, words) -> main.misused(failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> main.failed(failure, parsed));
    }

    private int execute(ParseResult parsed) {
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        if (!parsed.hasSubcommand()) {
            parsed.commandSpec().commandLine().usage(terminal.err());
            return Exit.USAGE;
        }
        Logs.configure(
                parsed.subcommand().commandSpec().userObject() instanceof Service service ? service.logFormat() : null,
                verbose);
        int code = new CommandLine.RunLast().execute(parsed);
        return terminal.hasFailed() ? Exit.FAILURE : code;
    }

    private int misused(ParameterException failure) {
        terminal.note("error: " + String.valueOf(failure.getMessage()).replaceAll("://[^'\\s]*@", "://...@"));
        UnmatchedArgumentException.printSuggestions(failure, terminal.err());
        terminal.note("See " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return Exit.USAGE;
    }

    private int failed(Exception failure, ParseResult parsed) {
        if (verbose) {
            failure.printStackTrace(terminal.err());
        }
        if (failure instanceof InvalidManifestException invalid) {
            invalid.problems().forEach(problem -> terminal.note(problem.toString()));
            terminal.note("error: "
                    + new Message(
                            "The manifests have "
                                    + Words.count(invalid.problems().size(), "problem"),
                            Stop.UNCHANGED,
                            "Correct them, and run the command again"));
            return Exit.USAGE;
        }
        terminal.note("error: " + explain(failure));
        if (failure instanceof Stop stop) {
            return stop.code();
        }
        return failure instanceof Unresolved && parsed.subcommand().hasMatchedOption("-f") ? Exit.USAGE : Exit.FAILURE;
    }

    private static String explain(Exception failure) {
        if (failure instanceof KubernetesClientException refusal) {
            return ClusterOptions.explain(refusal);
        }
        if (failure instanceof Failure known) {
            return known.problem().message();
        } else if (failure instanceof Unresolved reference) {
            return reference.text().toString();
        }
        return failure instanceof Stop || failure instanceof StartupException
                ? String.valueOf(failure.getMessage())
                : new Message(
                                "Schemahold has a bug (" + failure.getClass().getSimpleName() + ")",
                                "The command did not finish",
                                "Run it again with --verbose, and report what it prints")
                        .toString();
    }
}
