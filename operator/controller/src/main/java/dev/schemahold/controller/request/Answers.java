package dev.schemahold.controller.request;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.request.QuerySpec;
import dev.schemahold.api.request.ResyncSpec;
import dev.schemahold.api.request.ValueQuerySpec;
import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HeldPage;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.report.Verification;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Works out the answer to each kind of request. It may take long, and an interrupt cancels it. */
final class Answers {
    private static final int HISTORY = 50;

    private Answers() {}

    /** A request's {@code status.message}, which has no row value, and its {@code status.result}. */
    record Answer(String message, String result) {}

    static Answer of(QuerySpec spec, Queries queries) {
        QuerySpec.Type type = spec.type();
        refuse(spec.limit() != null && type != QuerySpec.Type.HISTORY, "limit", "history");
        refuse(
                !spec.streams().isEmpty() && type != QuerySpec.Type.HISTORY && type != QuerySpec.Type.VERIFY,
                "streams",
                "history or verify");
        return switch (type) {
            case PLAN -> {
                PlanReport plan = queries.plan();
                yield new Answer("Tables in the plan: " + plan.tables().size(), Results.write(plan));
            }
            case HISTORY -> {
                List<HistoryEntry> entries =
                        queries.history(requireNonNullElse(spec.limit(), HISTORY), patterns(spec.streams()));
                yield new Answer("Entries: " + entries.size(), Results.write(entries));
            }
            case STATUS -> {
                FlowReading reading = queries.status().brief();
                yield new Answer(
                        "Streams that are behind: " + reading.report().lagging().size(), Results.write(reading));
            }
            case VERIFY -> {
                List<Verification> tables = queries.verify(patterns(spec.streams())).stream()
                        .map(Verification::withoutKeys)
                        .toList();
                yield new Answer(summary(tables), Results.write(tables));
            }
        };
    }

    static Answer of(ValueQuerySpec spec, Queries queries) {
        Function<Object, String> writer = Results.writerFor(spec.publicKey());
        String hold = spec.hold();
        if (spec.type() == ValueQuerySpec.Type.VERIFY) {
            refuse(hold != null, "hold", "held");
            refuse(spec.after() != null, "after", "held");
            List<Verification> tables = queries.verify(patterns(spec.streams()));
            return new Answer(summary(tables), writer.apply(tables));
        }
        refuse(!spec.streams().isEmpty(), "streams", "verify");
        if (hold == null) {
            throw new InvalidRequest("spec.hold: is required for type held; name a SchemaHold");
        }
        HeldPage page = queries.heldValues(hold, requireNonNullElse(spec.after(), ""));
        return new Answer("Rows: " + page.rows().size(), writer.apply(page));
    }

    /** Its result has the flow's problems and warnings, and what has happened since it began. */
    static Answer of(ResyncSpec spec, Flow flow, Instant began) {
        TableName stream = pattern("spec.stream", spec.stream()).exact();
        ResyncSpec.Range range = spec.range();
        if (stream == null) {
            throw new InvalidRequest("spec.stream: " + spec.stream() + " is a pattern; name one table");
        } else if (range != null && range.from() == null && range.to() == null) {
            throw new InvalidRequest("spec.range: has no bound; set from, to or both");
        }
        FlowReport report = Engine.await(flow.resync(new Resync(
                stream,
                spec.columns(),
                range == null ? null : new Resync.Range(range.column(), range.from(), range.to()))));
        List<HistoryEntry> news = report.history().stream()
                .filter(entry -> !entry.at().isBefore(began.truncatedTo(ChronoUnit.MILLIS)))
                .toList();
        return new Answer(stream + " was read again", Results.write(report.having(List.of(), news)));
    }

    private static String summary(List<Verification> tables) {
        return "Tables compared: "
                + tables.stream().filter(table -> table.skipped() == null).count() + "; rows that differ: "
                + tables.stream().mapToLong(Verification::unexplained).sum();
    }

    private static void refuse(boolean misplaced, String field, String types) {
        if (misplaced) {
            throw new InvalidRequest("spec." + field + ": is for type " + types + "; remove it");
        }
    }

    private static List<TablePattern> patterns(List<String> streams) {
        return IntStream.range(0, streams.size())
                .mapToObj(i -> pattern("spec.streams[" + i + "]", streams.get(i)))
                .toList();
    }

    private static TablePattern pattern(String field, String text) {
        try {
            return TablePattern.parseAny(text);
        } catch (Failure e) {
            throw new InvalidRequest(field + ": " + e.getMessage());
        }
    }
}
