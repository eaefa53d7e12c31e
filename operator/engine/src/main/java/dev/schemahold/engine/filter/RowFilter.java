package dev.schemahold.engine.filter;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.desired.ColumnPolicy;
import dev.schemahold.core.desired.NameHistory;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.plan.WriteConflicts;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.settings.Where;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A stream's {@code where} on one shape of a table. Its methods take, for each of its {@link #columns}, the place of that cell in a row. */
public final class RowFilter {
    private final Where where;
    private final List<SourceColumn> columns;
    private final CelCondition condition;

    public enum Verdict {
        PASSES,
        FAILS,
        /** A cell was not sent, or the condition has no answer for the values. */
        UNKNOWN
    }

    private RowFilter(Where where, List<SourceColumn> columns) {
        this.where = where;
        this.columns = columns;
        condition =
                CelCondition.of(where, columns.stream().map(RowFilter::kindOf).toList());
    }

    /** Empty for a stream that takes every row. Throws a {@link Failure} when the filter cannot be applied to this shape. */
    public static Optional<RowFilter> of(StreamSettings stream, SourceTable shape, NameHistory nameHistory) {
        Where where = stream.where();
        if (where == null) {
            return Optional.empty();
        }
        try {
            if (!stream.source().rereadable()) {
                throw invalid("a row that enters it could not be read from this source", "Remove it");
            }
            return Optional.of(new RowFilter(
                    where,
                    where.columns().stream()
                            .map(name -> column(name, stream, shape, nameHistory))
                            .toList()));
        } catch (Failure failure) {
            throw new Failure(failure.problem().about("where"));
        }
    }

    /** Throws a {@link Failure} for what is wrong with it on any table. */
    public static void check(Where where) {
        CelCondition.check(where);
    }

    private static SourceColumn column(String name, StreamSettings stream, SourceTable shape, NameHistory nameHistory) {
        SourceColumn column = nameHistory
                .find(name, shape)
                .orElseThrow(() -> invalid(
                        "it names " + name + ", which the table does not have",
                        "Correct the name. Its columns are "
                                + shape.columns().stream()
                                        .map(SourceColumn::name)
                                        .collect(joining(", "))));
        if (ColumnPolicy.of(stream, column, nameHistory).hides()) {
            throw invalid(
                    name + " is masked or excluded, and the rows that pass would give its values away",
                    "Deliver it as it is, or filter by another column");
        }
        return column;
    }

    private static CellKind kindOf(SourceColumn column) {
        return CellKind.of(column.type().values());
    }

    private static Failure invalid(String happened, String next) {
        return new Failure(Reason.INVALID_STREAM, happened, next);
    }

    /** The source's ids of the columns that it reads. */
    public List<Integer> columns() {
        return columns.stream().map(SourceColumn::id).toList();
    }

    /** A negative place stands for a cell that the row lacks. */
    public Verdict judge(Row row, int[] cells) {
        for (int cell : cells) {
            if (cell < 0 || row.isUnsent(cell)) {
                return Verdict.UNKNOWN;
            }
        }
        return condition
                .test(column -> row.text(cells[column]))
                .map(passes -> passes ? Verdict.PASSES : Verdict.FAILS)
                .orElse(Verdict.UNKNOWN);
    }

    /** What holds the table for a whole row that has no verdict. It names columns, and no value. */
    public Change failure(Row row, int[] cells) {
        List<String> oddities = new ArrayList<>();
        for (int i = 0; i < cells.length; i++) {
            String text = row.text(cells[i]);
            if (text == null || kindOf(columns.get(i)).read(text).isEmpty()) {
                oddities.add((text == null ? "NULL in " : "a value that CEL does not have in ")
                        + columns.get(i).name());
            }
        }
        return WriteConflicts.filterFailed(where.text(), oddities.isEmpty() ? null : String.join(" and ", oddities));
    }
}
