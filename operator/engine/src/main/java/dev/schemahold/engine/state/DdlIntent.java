package dev.schemahold.engine.state;

import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.Widening;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * DDL that is about to run where it cannot be undone, with all that follows from it. It is stored first, so that after
 * a stop the table's shape tells which of it ran, and none of it runs twice.
 *
 * @param decided the requests that it carries out, by hold
 * @param rebuild the read that it is part of, if it is
 */
public record DdlIntent(
        SpoolOffset drained,
        Map<String, List<Request>> decided,
        @Nullable Backfill rebuild,
        List<Pass> passes) {

    /** One migration, and where the table stands once it and those before it have run. */
    public record Pass(
            Outline before,
            Outline after,
            SchemaEvent incoming,
            AcceptedSchema accepted,
            Followup followup,
            List<Change> carried,
            List<String> sql) {}

    /** As much of a table as tells one step from the next. It has no columns when there is no table. */
    public record Outline(TableName name, List<Column> columns, List<String> key) {
        public static Outline of(TableName name, @Nullable ObservedTable table) {
            return table == null
                    ? new Outline(name, List.of(), List.of())
                    : new Outline(
                            table.name(),
                            table.columns().stream()
                                    .map(column -> new Column(column.name(), column.type(), column.nullable(), null))
                                    .toList(),
                            table.key());
        }

        /** Whether a table is as this one was planned. A dialect may have given a column more room. */
        public boolean isMetBy(Outline found) {
            return key.equals(found.key)
                    && columns.size() == found.columns.size()
                    && IntStream.range(0, columns.size()).allMatch(i -> {
                        Column planned = columns.get(i);
                        Column column = found.columns.get(i);
                        return planned.name().equals(column.name())
                                && planned.nullable() == column.nullable()
                                && Widening.covers(column.type(), planned.type());
                    });
        }
    }
}
