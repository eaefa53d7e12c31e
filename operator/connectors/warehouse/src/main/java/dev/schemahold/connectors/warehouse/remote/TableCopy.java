package dev.schemahold.connectors.warehouse.remote;

import static java.util.Objects.requireNonNull;

import dev.schemahold.connectors.warehouse.Selects;
import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.connectors.warehouse.StagedFile;
import dev.schemahold.connectors.warehouse.Syntax;
import dev.schemahold.connectors.warehouse.Warehouse;
import dev.schemahold.connectors.warehouse.Writes;
import dev.schemahold.connectors.warehouse.ddl.Clause;
import dev.schemahold.connectors.warehouse.ddl.EditedColumn;
import dev.schemahold.connectors.warehouse.dialect.RemoteDialect;
import dev.schemahold.connectors.warehouse.dialect.Script;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes and fills the table that is to take another's place. It fails, with the other untouched, unless every value is kept. */
record TableCopy(RemoteDialect dialect, Warehouse warehouse, Session session, Script.Copy copy) {
    /** With a statement of the caller's, that fills it. */
    void prepare(@Nullable Function<TableName, String> fill) {
        ObservedTable before = copy.table().before();
        List<String> attached = new ArrayList<>(session.catalog().attachments(before.name()));
        copy.table().columns().stream()
                .filter(column -> column.clause(Clause.GENERATED).isPresent())
                .forEach(column -> attached.add("generated column " + column.name()));
        if (!attached.isEmpty()) {
            throw impossible("a copy would take the table's place, without its " + String.join(", ", attached));
        }
        copy.create().forEach(session::execute);
        if (fill != null) {
            session.execute(fill.apply(copy.name()));
            return;
        }
        copy.fill().ifPresent(session::execute);
        if (copy.converts()) {
            convert(before);
        }
        List<String> key = copy.table().key();
        if (!key.isEmpty() && repeats(key)) {
            throw new Failure(
                    Reason.STATEMENT_FAILED,
                    "More than one row would have the same " + String.join(", ", key),
                    "Remove the extra rows, or release the hold with resync");
        }
    }

    /** A planner that trusts the copy's key would find no repeats there, so they are counted in a table that has none. */
    private boolean repeats(List<String> key) {
        Syntax syntax = dialect.syntax();
        String keys = warehouse.temporary(
                "SELECT " + Sql.each(key.size(), ", ", i -> "t." + syntax.quote(key.get(i)) + " AS c" + i) + " FROM "
                        + syntax.quote(copy.name()) + " t");
        return !session.rows(Selects.repeated(syntax, keys, Sql.each(key.size(), ", ", i -> "c" + i)))
                .get(0)
                .required(0)
                .equals("0");
    }

    private void convert(ObservedTable before) {
        List<EditedColumn> kept = copy.table().columns().stream()
                .filter(column -> column.origin() != null)
                .toList();
        List<Column> from = kept.stream()
                .map(column -> requireNonNull(column.origin()).column())
                .toList();
        from.stream()
                .filter(column -> column.type().values() instanceof Values.Named)
                .findFirst()
                .ifPresent(column -> {
                    throw impossible("its rows would be read and loaded again, which " + column.name() + " of type "
                            + column.type() + " cannot be");
                });
        Target to = new Target(
                copy.name(),
                kept.stream()
                        .map(column -> Column.optional(column.name(), column.type()))
                        .toList(),
                0);
        List<ValueFit> fits = IntStream.range(0, kept.size())
                .mapToObj(i -> dialect.fit(from.get(i).type(), kept.get(i).type()))
                .toList();
        Selects selects = new Selects(dialect.syntax(), new Target(before.name(), from, 0));
        try (StagedFile file = new StagedFile(warehouse, to.columns())) {
            session.query(
                    selects.rows(Query.all(), null),
                    found -> file.add(List.of(converted(selects.read(found), fits, kept))));
            session.execute(new Writes(dialect.syntax(), to).insert(file.relation()));
        }
    }

    private static Row converted(Row row, List<ValueFit> fits, List<EditedColumn> columns) {
        RowBuilder converted = new RowBuilder(row.size());
        for (int i = 0; i < row.size(); i++) {
            String value = row.isNull(i) ? null : fits.get(i).fit(row.required(i));
            if (value == null && !row.isNull(i)) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "A stored value of " + columns.get(i).name() + " is not exactly a value of "
                                + columns.get(i).type(),
                        "Release the hold with newVersion or resync");
            }
            converted.add(value);
        }
        return converted.build();
    }

    private static Failure impossible(String why) {
        return new Failure(
                Reason.STATEMENT_FAILED,
                "The change cannot be made, as " + why,
                "Release the hold with newVersion, or alter the table yourself");
    }
}
