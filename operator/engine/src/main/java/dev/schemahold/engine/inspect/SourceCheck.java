package dev.schemahold.engine.inspect;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.Spelling;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.desired.NameHistory;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.Unexpected;
import dev.schemahold.spi.check.SelfTestReport;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tries what flows would ask of a source, and changes nothing there. Its report has names, and no row. */
public final class SourceCheck {
    private static final int SAMPLE_ROWS = 100;
    private static final int MOST_TABLES = 200;

    private final DatabaseClient client;
    private final List<SourceSettings> readers;
    private final List<SelfTestReport.Result> results = new ArrayList<>();
    private boolean triedCursor;

    private SourceCheck(DatabaseClient client, List<SourceSettings> readers) {
        this.client = client;
        this.readers = readers;
    }

    /**
     * Fails only where the source cannot be reached.
     *
     * @param readers of the Pipelines that read it, whose tables, columns and modes are tried
     * @param otherwise the tables to try when there are none
     */
    public static SelfTestReport run(
            DatabaseClient client, List<SourceSettings> readers, List<TablePattern> otherwise) {
        SourceCheck check = new SourceCheck(client, readers);
        check.modes();
        List<SourceTable> tables = new ArrayList<>();
        check.attempt("the catalog", () -> tables.addAll(check.tables(otherwise)));
        List<SourceTable> sample = tables.subList(0, Math.min(MOST_TABLES, tables.size()));
        if (Connectors.refusal(client.type(), Mode.FULL).isEmpty()) {
            sample.forEach(check::table);
            if (sample.size() < tables.size()) {
                check.attempt("the first " + MOST_TABLES + " of " + tables.size() + " tables were tried", () -> {});
            }
        }
        return new SelfTestReport(List.copyOf(check.results));
    }

    private void modes() {
        readers.stream()
                .flatMap(reader -> reader.streams().stream())
                .map(StreamSettings::mode)
                .distinct()
                .sorted()
                .forEach(mode -> {
                    List<Problem> problems = Connectors.refusal(client.type(), mode)
                            .map(List::of)
                            .orElseGet(
                                    () -> mode == Mode.CDC ? client.describe().logProblems() : List.of());
                    String name = "mode " + Spelling.lowerCamel(mode);
                    problems.forEach(problem -> results.add(new SelfTestReport.Result(name, null, problem.brief())));
                    if (problems.isEmpty()) {
                        results.add(new SelfTestReport.Result(name, null, null));
                    }
                });
    }

    private List<SourceTable> tables(List<TablePattern> otherwise) {
        List<TablePattern> patterns = readers.isEmpty()
                ? otherwise
                : readers.stream()
                        .flatMap(reader -> reader.streams().stream())
                        .map(StreamSettings::name)
                        .distinct()
                        .toList();
        List<SourceTable> tables = client.source().catalog(patterns, Set.of()).stream()
                .filter(table -> readers.isEmpty() || !streams(table).isEmpty())
                .toList();
        patterns.stream()
                .filter(pattern ->
                        pattern.exact() != null && tables.stream().noneMatch(table -> pattern.matches(table.name())))
                .forEach(
                        pattern -> results.add(
                                new SelfTestReport.Result(
                                        pattern.toString(),
                                        null,
                                        "the source has no such table, or the user may not see it. Correct the stream, or grant the privilege")));
        if (tables.isEmpty()) {
            throw new Failure(
                    Reason.TABLE_MISSING,
                    "it shows no table to read",
                    "Check the URL, the streams and the user's privileges");
        }
        return tables;
    }

    private List<StreamSettings> streams(SourceTable table) {
        return readers.stream()
                .flatMap(reader -> reader.streamFor(table.name()).stream())
                .toList();
    }

    private void table(SourceTable table) {
        List<StreamSettings> streams = streams(table).stream()
                .filter(stream -> stream.source().sendsRows())
                .toList();
        if (streams.isEmpty() && !readers.isEmpty()) {
            return;
        }
        List<Integer> columns = table.columns().stream()
                .filter(column -> readers.isEmpty()
                        || streams.stream()
                                .anyMatch(stream -> !ColumnPolicy.declared(
                                                stream, column, NameHistory.NONE.after(stream, table))
                                        .excluded()))
                .map(SourceColumn::id)
                .toList();
        attempt("rows of " + table.name(), () -> read(table, columns));
        // A bookmark may scan its table, and the rights that it takes are the server's, so one is enough.
        streams.stream()
                .filter(stream -> stream.source().hasCursor() && !triedCursor)
                .flatMap(stream -> Optional.ofNullable(stream.cursor()).flatMap(table::column).stream())
                .findFirst()
                .ifPresent(cursor -> {
                    triedCursor = true;
                    attempt(
                            "a bookmark on " + table.name(),
                            () -> client.source().bookmark(table, cursor.id(), null));
                });
    }

    private void read(SourceTable table, List<Integer> columns) {
        try (Snapshot snapshot = client.source().snapshot(table, false)) {
            if (snapshot == null) {
                throw new Failure(
                        Reason.TABLE_MISSING,
                        "it was dropped while it was being checked, or the user may not read it",
                        "Check again");
            }
            snapshot.read(new Selection(columns, new Selection.All(), List.of(), List.of(), SAMPLE_ROWS), row -> {});
        }
    }

    private void attempt(String name, Runnable part) {
        try {
            part.run();
            results.add(new SelfTestReport.Result(name, null, null));
        } catch (RuntimeException e) {
            Problem problem = Unexpected.problem(e);
            if (problem.reason().isOutage()) {
                throw e;
            }
            results.add(new SelfTestReport.Result(name, null, problem.brief()));
        }
    }
}
