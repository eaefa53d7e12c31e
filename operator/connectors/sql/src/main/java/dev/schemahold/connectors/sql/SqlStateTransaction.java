package dev.schemahold.connectors.sql;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.Query;
import dev.schemahold.spi.sink.SinkTransaction;
import dev.schemahold.spi.sink.Target;
import dev.schemahold.spi.state.HeldValueStore;
import dev.schemahold.spi.state.SpoolStore;
import dev.schemahold.spi.state.StateTransaction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state store's side of a transaction in the sink. */
final class SqlStateTransaction implements StateTransaction {

    /** A key that every row's contains. */
    private static final String EVERY_ROW = "{}";

    private static final long MOST_UNWRITTEN_BYTES = 1 << 20;

    private final SinkTransaction tx;
    private final StateTables tables;

    /** The states of tables that are yet to be written, by key. One commit may have thousands, and each statement has a cost. */
    private final Map<Row, Row> unwrittenStates = new LinkedHashMap<>();

    private long unwrittenBytes;

    SqlStateTransaction(SinkTransaction tx, StateTables tables) {
        this.tx = tx;
        this.tables = tables;
    }

    @Override
    public boolean isPrepared() {
        return tables.exists(tx);
    }

    @Override
    public Optional<SinkTransaction> sink() {
        return Optional.of(tx);
    }

    @Override
    public long epoch(String flow) {
        List<Row> rows =
                tx.read(tables.leases, StateTables.under(tables.leases, flow).locked());
        return rows.isEmpty() ? 0 : Long.parseLong(rows.get(0).required(1));
    }

    @Override
    public void saveEpoch(String flow, long epoch) {
        save(tables.leases, flow, Long.toString(epoch));
    }

    @Override
    public Optional<String> flowState(String flow) {
        return documents(tables.flows, flow).findFirst();
    }

    @Override
    public void saveFlowState(String flow, String state) {
        save(tables.flows, flow, state);
    }

    @Override
    public Optional<String> status(String flow) {
        return documents(tables.statuses, flow).findFirst();
    }

    @Override
    public void saveStatus(String flow, String status) {
        save(tables.statuses, flow, status);
    }

    @Override
    public Map<String, String> sourceTables(String flow) {
        return byId(tables.sources, flow);
    }

    @Override
    public void saveSourceTables(String flow, Map<String, String> sources) {
        if (!sources.isEmpty()) {
            tx.merge(tables.sources, rows(flow, sources));
        }
    }

    @Override
    public Map<String, String> tableStates(String flow) {
        writeStates();
        return byId(tables.tables, flow);
    }

    @Override
    public Optional<String> tableState(String flow, String table) {
        writeStates();
        return documents(tables.tables, flow, table).findFirst();
    }

    @Override
    public void saveTableState(String flow, String table, String state) {
        Row row = Row.of(flow, table, state);
        unwrittenStates.put(row.first(tables.tables.keySize()), row);
        unwrittenBytes += row.weight();
        if (unwrittenBytes >= MOST_UNWRITTEN_BYTES) {
            writeStates();
        }
    }

    private void writeStates() {
        if (!unwrittenStates.isEmpty()) {
            tx.merge(tables.tables, List.copyOf(unwrittenStates.values()));
        }
        unwrittenStates.clear();
        unwrittenBytes = 0;
    }

    @Override
    public void removeTable(String flow, String table) {
        writeStates();
        remove(tables.sources, flow, table);
        remove(tables.tables, flow, table);
        remove(tables.columns, table);
    }

    @Override
    public Optional<String> ddlIntent(String table) {
        return documents(tables.intents, table).findFirst();
    }

    @Override
    public void saveDdlIntent(String table, String intent) {
        save(tables.intents, table, intent);
    }

    @Override
    public void removeDdlIntent(String table) {
        remove(tables.intents, table);
    }

    @Override
    public Optional<Owner> owner(TableName name) {
        return under(tables.owners, name.schema(), name.name())
                .findFirst()
                .map(row -> new Owner(row.required(2), row.required(3)));
    }

    @Override
    public void claim(TableName name, Owner owner) {
        tx.append(tables.owners, List.of(Row.of(name.schema(), name.name(), owner.flow(), owner.table())));
    }

    @Override
    public void unclaim(String table) {
        tx.delete(new Target(tables.owners.table(), tables.owners.columns().subList(3, 4), 1), List.of(Row.of(table)));
    }

    @Override
    public Map<String, List<String>> requests(String flow) {
        Query query = StateTables.under(tables.requests, flow)
                .page(tables.requests.key().columns(), List.of(), 0);
        return tx.read(tables.requests, query).stream()
                .collect(Collectors.groupingBy(
                        row -> row.required(1), Collectors.mapping(row -> row.required(3), Collectors.toList())));
    }

    @Override
    public void saveRequest(String flow, String hold, String route, String request) {
        save(tables.requests, flow, hold, route, request);
    }

    @Override
    public void removeRequests(String flow, String hold) {
        remove(tables.requests, flow, hold);
    }

    @Override
    public List<String> syncRequests(String flow) {
        return documents(tables.orders, flow).toList();
    }

    @Override
    public void saveSyncRequest(String flow, String id, String request) {
        save(tables.orders, flow, id, request);
    }

    @Override
    public void removeSyncRequest(String flow, String id) {
        remove(tables.orders, flow, id);
    }

    @Override
    public Map<String, Set<String>> requestVersions() {
        return Stream.of(tables.orders, tables.requests)
                .flatMap(target -> tx.read(target, Query.all()).stream())
                .collect(Collectors.groupingBy(
                        row -> row.required(0),
                        Collectors.mapping(row -> row.required(1) + " " + row.required(row.size() - 1), toSet())));
    }

    @Override
    public void appendHistory(String flow, Map<String, String> entries) {
        if (!entries.isEmpty()) {
            tx.append(tables.history, rows(flow, entries));
        }
    }

    @Override
    public List<String> history(String flow, @Nullable String below, int limit) {
        Query query = StateTables.under(tables.history, flow)
                .last(tables.history.key().columns(), limit)
                .after(below == null ? List.of() : List.of(flow, below));
        return tx.read(tables.history, query).stream()
                .map(row -> row.required(2))
                .toList();
    }

    @Override
    public HeldValueStore heldValues(String table) {
        return new SqlHeldValues(tx, tables, table);
    }

    @Override
    public SpoolStore spool(String name) {
        return new SqlSpool(tx, tables.spool, name);
    }

    @Override
    public void saveColumnNames(List<ColumnName> names) {
        tx.merge(
                tables.columns,
                names.stream()
                        .map(name -> Row.of(
                                name.table(),
                                Integer.toString(name.column()),
                                name.flow(),
                                name.sinkTable().schema(),
                                name.sinkTable().name(),
                                name.name(),
                                name.hold()))
                        .toList());
    }

    @Override
    public Set<StaleColumn> staleColumns(String flow) {
        return under(tables.staleColumns, flow).map(StaleColumn::of).collect(toSet());
    }

    @Override
    public void replaceStaleColumns(Set<StaleColumn> removed, Set<StaleColumn> added) {
        Target target = tables.staleColumns;
        tx.delete(
                target.key(),
                removed.stream()
                        .map(stale -> row(stale).first(target.keySize()))
                        .toList());
        tx.append(target, added.stream().map(this::row).toList());
    }

    private Row row(StaleColumn stale) {
        ColumnName name = stale.column();
        return Row.of(
                name.flow(),
                name.table(),
                Integer.toString(name.column()),
                name.sinkTable().schema(),
                name.sinkTable().name(),
                name.name(),
                stale.cause(),
                name.hold(),
                EVERY_ROW,
                tables.truth(false));
    }

    @Override
    public void settle() {
        writeStates();
        tx.settle();
    }

    @Override
    public void commit() {
        writeStates();
        tx.commit();
    }

    @Override
    public void close() {
        tx.close();
    }

    private Stream<Row> under(Target target, String... key) {
        return tx.read(target, StateTables.under(target, key)).stream();
    }

    private Stream<String> documents(Target target, String... key) {
        return under(target, key).map(row -> row.required(row.size() - 1));
    }

    private Map<String, String> byId(Target target, String flow) {
        return under(target, flow).collect(toMap(row -> row.required(1), row -> row.required(2)));
    }

    private static List<Row> rows(String flow, Map<String, String> byId) {
        return byId.entrySet().stream()
                .map(entry -> Row.of(flow, entry.getKey(), entry.getValue()))
                .toList();
    }

    private void save(Target target, String... cells) {
        tx.merge(target, List.of(Row.of(cells)));
    }

    private void remove(Target target, String... key) {
        tx.delete(target.first(key.length), List.of(Row.of(key)));
    }
}
