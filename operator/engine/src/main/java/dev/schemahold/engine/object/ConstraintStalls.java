package dev.schemahold.engine.object;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.LeaseTerm;
import dev.schemahold.engine.state.History;
import dev.schemahold.engine.state.SnapshotOffset;
import dev.schemahold.engine.state.SpoolOffset;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.sink.ConstraintConflict;
import dev.schemahold.spi.sink.Sink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Explains and records the stalls of tables whose rows a constraint in the destination rejects. Any thread may use it.
 *
 * <p>No value of the row is given, not even its key, as the status and the history have more readers than the table.
 */
public final class ConstraintStalls {

    private static final int LONGEST_SHOWN = 500;

    private final LeaseTerm term;
    private final Sink sink;
    /** By table id. A stall is the same one for as long as its table has not moved. */
    private final Map<String, Stall> last = new ConcurrentHashMap<>();

    private record Stall(String message, SpoolOffset drained, SnapshotOffset snapshot) {}

    public ConstraintStalls(LeaseTerm term, Sink sink) {
        this.term = term;
        this.sink = sink;
    }

    /** Gives the failure of a job that delivers rows, in more words if a constraint caused it. Its transaction has ended. */
    public Failure explained(Table table, Failure failure) {
        ConstraintConflict conflict = ConstraintConflict.behind(failure).orElse(null);
        if (conflict == null || failure.reason() != Reason.STATEMENT_FAILED) {
            return failure;
        }
        Problem problem = sink.objects().inspect(Set.of(conflict.table()), Set.of()).objects().values().stream()
                .filter(object ->
                        conflict.isWith(object.name()) && object.definition().restrictsRows())
                .min(Comparator.comparing(SchemaObject::kind))
                .map(constraint -> explain(table, failure.problem(), constraint))
                .orElse(failure.problem());
        record(table, problem);
        return new Failure(problem, failure.getCause());
    }

    private Problem explain(Table table, Problem refusal, SchemaObject constraint) {
        String definition = constraint.kind().isOfColumn()
                ? ""
                : ", which is " + shown(constraint.definition().describe());
        // A queued change is delivered as it was made, whatever the source has by now.
        String correct = !table.source().rereadable()
                ? ""
                : table.source().logged()
                        ? ". Or correct the rows at the source, and run schemahold resync on the table"
                        : ". Or correct the rows at the source";
        Optional<String> query = query(table, constraint);
        // The query for a check says all that the words would.
        boolean repeats = query.isPresent() && constraint.definition() instanceof Definition.Check;
        return new Problem(
                refusal.reason(),
                refusal.happened() + ". A row violates " + constraint.name() + definition,
                (repeats ? "" : whereToLook(constraint) + ". ") + "Change or drop that "
                        + (constraint.kind() == ObjectName.Kind.INDEX ? "index" : "constraint")
                        + " in the destination, and the table continues" + correct
                        + query.map(advice -> ". " + advice).orElse(""));
    }

    private Optional<String> query(Table table, SchemaObject constraint) {
        Endpoint source = term.settings().source().endpoint();
        if (source == null) {
            return Optional.empty();
        }
        List<StoredFlow.Table> known = new ArrayList<>(List.of(new StoredFlow.Table(table.tracked(), table.state())));
        if (constraint.definition() instanceof Definition.ForeignKey) {
            try (FlowTransaction tx = new FlowTransaction(term)) {
                known.addAll(tx.reading().load().tables());
            }
        }
        return new RejectedRows(
                        Connectors.of(source.type()).sourceQueries(),
                        term.dialect().objects(),
                        name -> known.stream()
                                .filter(each -> !each.tracked().detached()
                                        && name.equals(each.state().accepted().table()))
                                .findFirst())
                .advice(constraint);
    }

    private static String whereToLook(SchemaObject constraint) {
        Definition definition = constraint.definition();
        if (constraint.kind().isOfColumn()) {
            return "Look at the source for rows with no value in "
                    + constraint.name().name() + ". If only the destination has that column, give it a default";
        } else if (definition instanceof Definition.Check check) {
            return "Look at the source for rows WHERE NOT (" + shown(check.sql()) + ")";
        } else if (definition instanceof Definition.ForeignKey key) {
            return "Look at the source for a row whose " + listed(key.columns()) + " is not among the "
                    + listed(key.parentColumns()) + " of " + key.parent() + ", or in " + constraint.table()
                    + " for a row that refers to one which the source has deleted or changed";
        } else if (definition instanceof Definition.Index index) {
            List<String> parts = index.parts().stream()
                    .map(part -> String.valueOf(part.column() == null ? part.sql() : part.column()))
                    .toList();
            return "Look at the source for a row with the same " + shown(listed(parts))
                    + " as another there or in the destination";
        }
        return "Look at the source for rows that conflict with it";
    }

    private static String listed(List<String> columns) {
        return "(" + String.join(", ", columns) + ")";
    }

    private static String shown(String sql) {
        String line = sql.replaceAll("\\s*\\n\\s*", " ");
        return line.codePointCount(0, line.length()) <= LONGEST_SHOWN
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_SHOWN)) + "...";
    }

    /** The history gets one entry for a stall, however often the job is tried and the flow restarted. */
    private void record(Table table, Problem problem) {
        Stall stall = new Stall(
                problem.brief(), table.state().drained(), table.state().snapshot());
        Stall before = last.get(table.id());
        if (stall.equals(before)) {
            return;
        }
        String stream = table.tracked().stream().toString();
        try (FlowTransaction tx = new FlowTransaction(term)) {
            boolean known = before == null
                    && tx.reading().history(1, entry -> stream.equals(entry.stream())).stream()
                            .anyMatch(entry -> entry.message().equals(stall.message()));
            if (!known) {
                tx.record(List.of(History.ofTable(
                        term.now(), HistoryEntry.Kind.TABLE_STALLED, stream, stall.message(), List.of(), List.of())));
                tx.finish();
            }
        }
        last.put(table.id(), stall);
    }
}
