package dev.schemahold.spi.check;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.Identifiers;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObservedColumn;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.Canonical;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.Sink;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.value.Floats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table of the self-test, which is dropped when it is closed. What is not as expected is a {@link Failure}. */
final class ScratchTable implements AutoCloseable {
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);
    private static final int SHOWN = 120;

    private final Sink sink;
    private final Dialect dialect;
    private final List<TableName> names = new ArrayList<>();

    ScratchTable(Sink sink, Dialect dialect, String schema) {
        this.sink = sink;
        this.dialect = dialect;
        names.add(Identifiers.fit(
                new TableName(schema, "check_" + UUID.randomUUID().toString().substring(0, 8)), dialect));
    }

    TableName name() {
        return names.get(names.size() - 1);
    }

    /** Makes it, with these columns of a source's types. */
    Target create(int keySize, Column... columns) {
        Target target = Target.keyed(name(), List.of(columns), keySize, dialect);
        write(tx -> tx.migrate(target.creation(dialect)));
        return target;
    }

    Column column(String name, Values values) {
        return Column.optional(dialect.spell(name), dialect.map(DataType.of(values)));
    }

    SinkTransaction begin() {
        return sink.begin(SelfTest.LEASE, LOCK_TIMEOUT);
    }

    void write(Consumer<SinkTransaction> work) {
        try (SinkTransaction tx = begin()) {
            work.accept(tx);
            tx.commit();
        }
    }

    void alter(Step... steps) {
        TableName name = name();
        Stream.of(steps)
                .flatMap(step -> step instanceof Step.RenameTable rename ? Stream.of(rename.to()) : Stream.empty())
                .forEach(names::add);
        write(tx -> tx.migrate(dialect.migration(name, observed(tx, name), List.of(steps))));
    }

    /** Requires the table to have just these columns, this key and these rows. */
    void expect(Target target, List<Row> rows) {
        List<Row> found = new ArrayList<>();
        try (SinkTransaction tx = begin()) {
            ObservedTable table = observed(tx, name());
            require(
                    "the columns",
                    shape(target.columns()),
                    shape(table.columns().stream().map(ObservedColumn::column).toList()));
            require("the key", target.key().names(), table.key());
            found.addAll(tx.read(new Target(name(), target.columns(), target.keySize()), Query.all()));
        }
        List<List<Optional<String>>> missing = new ArrayList<>(
                rows.stream().map(row -> comparable(target, row)).toList());
        List<List<Optional<String>>> extra = found.stream()
                .map(row -> comparable(target, row))
                .filter(row -> !missing.remove(row))
                .toList();
        if (!missing.isEmpty() || !extra.isEmpty()) {
            throw fault("it should have " + shown(missing) + ", and has " + shown(extra));
        }
    }

    static Failure fault(String what) {
        return new Failure(Reason.STATEMENT_FAILED, what, "Please report it");
    }

    static void require(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            throw fault(what + " should be " + expected + ", and not " + found);
        }
    }

    private static ObservedTable observed(SinkTransaction tx, TableName name) {
        return Optional.ofNullable(tx.inspect(name, true))
                .orElseThrow(() -> fault(name + " was made, and the catalog does not show it"));
    }

    private static List<String> shape(List<Column> columns) {
        return columns.stream()
                .map(column -> column.name() + " " + column.type() + (column.nullable() ? "" : " NOT NULL"))
                .sorted()
                .toList();
    }

    private static List<Optional<String>> comparable(Target target, Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> Optional.ofNullable(row.text(i))
                        .map(value -> comparable(target.columns().get(i).type().values(), value)))
                .toList();
    }

    private static String comparable(Values values, String value) {
        return values instanceof Values.Floating floating
                ? Floats.text(
                        floating.bits() == Float.SIZE ? Float.parseFloat(value) : Double.parseDouble(value),
                        floating.bits())
                : Canonical.of(values, value);
    }

    private static String shown(List<List<Optional<String>>> rows) {
        return rows.isEmpty()
                ? "nothing more"
                : rows.stream()
                        .limit(3)
                        .map(row -> row.stream()
                                .map(cell -> cell.map(ScratchTable::shown).orElse("NULL"))
                                .collect(joining(", ", "(", ")")))
                        .collect(joining(" "));
    }

    private static String shown(String value) {
        return value.length() <= SHOWN
                ? "'" + value + "'"
                : "'" + value.substring(0, SHOWN) + "...' of " + value.length() + " characters";
    }

    @Override
    public void close() {
        for (TableName name : names) {
            write(tx -> {
                Optional.ofNullable(tx.inspect(name, true))
                        .ifPresent(table -> tx.migrate(dialect.migration(name, table, List.of(new Step.DropTable()))));
                tx.markers().ifPresent(markers -> markers.forget(name));
            });
        }
    }
}
