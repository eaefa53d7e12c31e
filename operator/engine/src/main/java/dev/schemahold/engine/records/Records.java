package dev.schemahold.engine.records;

import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.connector.Query;
import dev.schemahold.engine.connector.Target;
import dev.schemahold.engine.connector.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes one flow's records, within whatever transaction it is given. */
public final class Records {
    private final Layout layout;
    private final String flow;

    public Records(Layout layout, FlowSettings settings) {
        this.layout = layout;
        flow = settings.id() + "/" + settings.destination().name();
    }

    public Layout layout() {
        return layout;
    }

    /** What the records are kept under: the pipeline's id and the destination's name. */
    public String flow() {
        return flow;
    }

    /** The status is read first and spools' ends last, so that a reader beside the writer sees nothing out of turn. */
    public Stored load(Transaction tx) {
        Status status = first(all(tx, layout.statuses, Status.class), Status.NONE);
        FlowState state = first(all(tx, layout.flows, FlowState.class), FlowState.NEW);
        Map<String, TableState> states = new HashMap<>();
        for (Row row : tx.read(layout.tables, Layout.under(layout.tables, flow))) {
            states.put(row.required(1), Json.read(row.required(2), TableState.class));
        }
        List<Stored.Table> tables = new ArrayList<>();
        for (Tracked tracked : all(tx, layout.sources, Tracked.class)) {
            TableState table = states.get(tracked.id());
            if (table != null) {
                tables.add(new Stored.Table(tracked, table));
            }
        }
        tables.sort(Comparator.comparing(table -> table.tracked().stream().toString()));
        return new Stored(state, status, tables);
    }

    public void save(Transaction tx, FlowState state) {
        tx.merge(layout.flows, List.of(Row.of(flow, Json.write(state))));
    }

    public void save(Transaction tx, Status status) {
        tx.merge(layout.statuses, List.of(Row.of(flow, Json.write(status))));
    }

    public void save(Transaction tx, List<Tracked> tables) {
        if (!tables.isEmpty()) {
            tx.merge(
                    layout.sources,
                    tables.stream()
                            .map(table -> Row.of(flow, table.id(), Json.write(table)))
                            .toList());
        }
    }

    public void save(Transaction tx, String table, TableState state) {
        tx.merge(layout.tables, List.of(Row.of(flow, table, Json.write(state))));
    }

    /** Forgets a table of which nothing is parked or queued. */
    public void remove(Transaction tx, String table) {
        tx.delete(layout.sources.key(), List.of(Row.of(flow, table)));
        tx.delete(layout.tables.key(), List.of(Row.of(flow, table)));
        tx.delete(layout.columns.first(1), List.of(Row.of(table)));
    }

    public void save(Transaction tx, String table, Intent intent) {
        tx.merge(layout.intents, List.of(Row.of(table, Json.write(intent))));
    }

    public @Nullable Intent intent(Transaction tx, String table) {
        return tx.read(layout.intents, Layout.under(layout.intents, table)).stream()
                .map(row -> Json.read(row.required(1), Intent.class))
                .findFirst()
                .orElse(null);
    }

    public void removeIntent(Transaction tx, String table) {
        tx.delete(layout.intents.key(), List.of(Row.of(table)));
    }

    public void save(Transaction tx, Order order) {
        tx.merge(layout.orders, List.of(Row.of(flow, order.id(), Json.write(order))));
    }

    public List<Order> orders(Transaction tx) {
        return all(tx, layout.orders, Order.class);
    }

    public void remove(Transaction tx, Order order) {
        tx.delete(layout.orders.key(), List.of(Row.of(flow, order.id())));
    }

    public void save(Transaction tx, String hold, Request request) {
        tx.merge(layout.requests, List.of(Row.of(flow, hold, request.route(), Json.write(request))));
    }

    /** The latest request of each route, by hold. */
    public Map<String, List<Request>> requests(Transaction tx) {
        Map<String, List<Request>> requests = new HashMap<>();
        Query query =
                Layout.under(layout.requests, flow).page(layout.requests.key().columns(), List.of(), 0);
        for (Row row : tx.read(layout.requests, query)) {
            requests.computeIfAbsent(row.required(1), hold -> new ArrayList<>())
                    .add(Json.read(row.required(3), Request.class));
        }
        return requests;
    }

    /** The orders and requests of every flow. */
    public List<Row> mail(Transaction tx) {
        return Stream.of(layout.orders, layout.requests)
                .flatMap(target -> tx.read(target, Query.all()).stream())
                .toList();
    }

    public void removeRequests(Transaction tx, String hold) {
        tx.delete(layout.requests.first(2), List.of(Row.of(flow, hold)));
    }

    public void append(Transaction tx, List<HistoryEntry> entries) {
        if (!entries.isEmpty()) {
            tx.append(
                    layout.history,
                    entries.stream()
                            .map(entry -> Row.of(flow, entry.id(), Json.write(entry)))
                            .toList());
        }
    }

    /** Newest first. */
    public List<HistoryEntry> history(Transaction tx, int limit) {
        Query query =
                Layout.under(layout.history, flow).last(layout.history.key().columns(), limit);
        return tx.read(layout.history, query).stream()
                .map(row -> Json.read(row.required(2), HistoryEntry.class))
                .toList();
    }

    /** Starts a new epoch of the flow's lease, after which no earlier holder can commit. */
    public long nextEpoch(Transaction tx) {
        long epoch = epoch(tx) + 1;
        tx.merge(layout.leases, List.of(Row.of(flow, Long.toString(epoch))));
        return epoch;
    }

    /** The epoch, which cannot change until the transaction ends. */
    public long epoch(Transaction tx) {
        List<Row> rows =
                tx.read(layout.leases, Layout.under(layout.leases, flow).locked());
        return rows.isEmpty() ? 0 : Long.parseLong(rows.get(0).required(1));
    }

    private <T> List<T> all(Transaction tx, Target target, Class<T> type) {
        return tx.read(target, Layout.under(target, flow)).stream()
                .map(row -> Json.read(row.required(row.size() - 1), type))
                .toList();
    }

    private static <T> T first(List<T> found, T otherwise) {
        return found.isEmpty() ? otherwise : found.get(0);
    }
}
