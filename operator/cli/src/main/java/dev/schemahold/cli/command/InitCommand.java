package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.connection.ConnectionSpec;
import dev.schemahold.api.connection.ConnectionStatus;
import dev.schemahold.api.resolve.Addresses;
import dev.schemahold.cli.text.DeclaredSchema;
import dev.schemahold.cli.text.Exit;
import dev.schemahold.cli.text.Starter;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.controller.view.Commands;
import dev.schemahold.core.Problem;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.connect.Connectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = {
            "Writes starter manifests from a database's tables.",
            "Without --stream, the Pipeline selects whole schemas, including future tables. With --stream, it lists by name each table that matches now, so write a pattern into the Pipeline yourself to take future ones. It uses mode cdc if the server is ready for it, and otherwise mode incremental or full for each table. The Secrets contain the URLs as you gave them."
        })
public final class InitCommand implements Callable<Integer> {
    @Parameters(paramLabel = "URL", description = "The source database, or - to read its URL from standard input.")
    String url = "";

    @Option(
            names = "--to",
            paramLabel = "DESTINATION",
            description =
                    "A database's URL, a directory such as ./lake for Iceberg tables, or a file such as shop.duckdb. Use - to read the URL from standard input. Default: a URL for you to fill in.")
    @Nullable
    String to;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            converter = Arguments.ToName.class,
            description = "The Pipeline's name. Default: the source database's.")
    @Nullable
    String name;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            converter = Arguments.ToMode.class,
            description = "cdc, incremental, full or schemaOnly.")
    @Nullable
    Mode mode;

    @Option(
            names = "--declare",
            description =
                    "Write a Pipeline that declares the database's tables, indexes, constraints, types, views and sequences, and copies no rows. Without --to, its destination is the same database.")
    boolean declare;

    @Mixin
    SharedOptions.Tables only = new SharedOptions.Tables();

    @Option(
            names = "--schema",
            paramLabel = "NAME",
            description =
                    "The destination schema. Default: each table's schema at the source. In DuckDB it is main, if all tables are in the source's default schema.")
    @Nullable
    String schema;

    @Option(
            names = {"-d", "--directory"},
            paramLabel = "DIR",
            description = "Write pipeline.yaml and secrets.yaml there, instead of both to standard output.")
    @Nullable
    Path directory;

    private final Terminal terminal;

    public InitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (mode == Mode.SINGER) {
            throw Stop.usage("Mode singer has no database to start from", "Copy examples/stitch.yaml");
        }
        Endpoint source = Arguments.endpoint(url, terminal);
        Endpoint destination = to == null ? null : Destinations.endpoint(to, terminal);
        if (declare) {
            return declare(source, destination);
        }
        Optional.ofNullable(mode)
                .flatMap(asked -> Connectors.refusal(source.type(), asked))
                .ifPresent(problem -> {
                    throw Stop.usage(problem);
                });
        if (destination != null && schema == null && Addresses.digest(source).equals(Addresses.digest(destination))) {
            throw Stop.usage(
                    "Source and destination are one database or MySQL server, and a table cannot be its own source",
                    "Add --schema");
        }
        Starter starter;
        try (var engine = new Engine(Clock.systemUTC())) {
            List<SourceTable> tables = discover(engine, source);
            List<Problem> logProblems = engine.probe(source).logProblems();
            boolean hasLog = Connectors.refusal(source.type(), Mode.CDC).isEmpty();
            if (hasLog && (mode == null || mode == Mode.CDC)) {
                logProblems.forEach(problem -> terminal.note("warning: not ready for mode cdc: "
                        + problem.risking(ConnectionStatus.NO_CDC).message()));
            }
            starter = new Starter(
                    source,
                    destination,
                    requireNonNullElse(name, Starter.nameFor(source)),
                    requireNonNullElse(
                            mode,
                            (hasLog && logProblems.isEmpty()) || !Starter.hasTables(source)
                                    ? Mode.CDC
                                    : Mode.INCREMENTAL),
                    tables,
                    only.patterns.isEmpty(),
                    schema == null && destination != null && belongInMain(source, destination, tables)
                            ? "main"
                            : schema);
        }
        output(starter.secrets(), starter.pipeline(), starter.isLocal() ? "sync" : "plan");
        if (destination == null) {
            terminal.note("Fill in the destination's URL in its Secret.");
        }
        return Exit.OK;
    }

    private int declare(Endpoint source, @Nullable Endpoint destination) {
        if (ConnectionSpec.Type.of(source).isSourceOnly()) {
            throw Stop.usage(
                    "--declare writes a schema for a destination to keep, so it takes a PostgreSQL or MySQL URL",
                    "Leave it out");
        } else if (mode != null || schema != null) {
            throw Stop.usage(
                    "--declare writes the schema as it is, in mode schemaOnly",
                    "Remove " + (mode == null ? "--schema" : "--mode"));
        } else if (destination != null && !destination.type().equals(source.type())) {
            throw Stop.usage(
                    "--declare writes types and SQL for " + source.type(), "Give --to a database of that type too");
        }
        try (var engine = new Engine(Clock.systemUTC())) {
            var declared = new DeclaredSchema(engine.describe(source, discover(engine, source)));
            var starter = new Starter(
                    source,
                    destination,
                    requireNonNullElse(name, Starter.nameFor(source)),
                    Mode.SCHEMA_ONLY,
                    List.of(),
                    false,
                    null);
            declared.leftOut()
                    .forEach(
                            note -> terminal.note(
                                    "warning: " + note
                                            + ". A database that is made from these manifests will lack that. Create it by other means if you need it"));
            output(starter.declaredSecrets(), starter.declaredPipeline(declared), "plan");
        }
        return Exit.OK;
    }

    private List<SourceTable> discover(Engine engine, Endpoint source) {
        List<SourceTable> tables =
                engine.discover(source, only.patterns.isEmpty() ? Sources.tablesOf(source) : only.patterns);
        if (tables.isEmpty()) {
            throw Stop.failure(
                    "The database has no table" + (only.patterns.isEmpty() ? "" : " that matches --stream"),
                    Stop.UNCHANGED,
                    "Check the URL, and the user's privileges");
        }
        return tables;
    }

    private void output(String secrets, String pipeline, String next) {
        if (directory == null) {
            terminal.out().print(secrets + "---\n" + pipeline);
            terminal.out().flush();
        } else {
            write(directory, secrets, pipeline, next);
        }
    }

    /** DuckDB's default schema stands for the source's, which in MySQL often has the file's name and could not be told from it. */
    private static boolean belongInMain(Endpoint source, Endpoint destination, List<SourceTable> tables) {
        String usual = Sources.defaultSchema(source);
        return ConnectionSpec.Type.of(destination) == ConnectionSpec.Type.DUCKDB
                && tables.stream().allMatch(table -> table.name().schema().equals(usual));
    }

    private void write(Path into, String secrets, String pipeline, String next) {
        Path secretsFile = into.resolve("secrets.yaml");
        Path pipelineFile = into.resolve("pipeline.yaml");
        Stream.of(secretsFile, pipelineFile).filter(Files::exists).findFirst().ifPresent(file -> {
            throw Stop.usage(file + " exists already", "Move it, or choose another directory");
        });
        try {
            Files.createDirectories(into);
            Files.writeString(
                    Files.createFile(
                            secretsFile,
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
                    secrets);
            Files.writeString(Files.createFile(pipelineFile), pipeline);
        } catch (IOException e) {
            throw Stop.failure(
                    "Cannot write in " + into,
                    "The manifests may be missing or incomplete",
                    "Check that it is a directory that you may write in",
                    e);
        }
        terminal.print("Wrote " + pipelineFile + " and " + secretsFile
                + "; keep the second out of Git. Next: schemahold " + next + " -f " + Commands.shell(into.toString()));
    }
}
