package dev.schemahold.engine.records;

import static java.util.stream.Collectors.toMap;

import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.spi.state.StateTransaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One flow's documents in the state store, as their domain types, within one transaction. */
public record Records(StateTransaction tx, String flow) {

    /** What a flow's records are kept under: the pipeline's id and the destination's name. */
    public static String flowName(FlowSettings settings) {
        return settings.id() + "/" + settings.destination().name();
    }

    /** The status is read first and spools' ends last, so that a reader beside the writer sees nothing out of turn. */
    public Stored load() {
        Status status =
                tx.status(flow).map(text -> Json.read(text, Status.class)).orElse(Status.NONE);
        FlowState state =
                tx.flowState(flow).map(text -> Json.read(text, FlowState.class)).orElse(FlowState.NEW);
        Map<String, String> states = tx.tableStates(flow);
        List<Stored.Table> tables = new ArrayList<>();
        tx.sourceTables(flow).forEach((id, source) -> {
            String table = states.get(id);
            if (table != null) {
                tables.add(new Stored.Table(Json.read(source, Tracked.class), Json.read(table, TableState.class)));
            }
        });
        tables.sort(Comparator.comparing(
                table -> table.tracked().stream() + " " + table.tracked().id()));
        return new Stored(state, status, tables);
    }

    public void save(FlowState state) {
        tx.saveFlowState(flow, Json.write(state));
    }

    public void save(Status status) {
        tx.saveStatus(flow, Json.write(status));
    }

    public void save(Collection<Tracked> tables) {
        tx.saveSourceTables(flow, tables.stream().collect(toMap(Tracked::id, Json::write)));
    }

    public void save(String table, TableState state) {
        tx.saveTableState(flow, table, Json.write(state));
    }

    public void save(String table, Intent intent) {
        tx.saveDdlIntent(table, Json.write(intent));
    }

    public void save(Order order) {
        tx.saveSyncRequest(flow, order.id(), Json.write(order));
    }

    public void save(String hold, Request request) {
        tx.saveRequest(flow, hold, request.route(), Json.write(request));
    }

    public Optional<TableState> tableState(String table) {
        return tx.tableState(flow, table).map(text -> Json.read(text, TableState.class));
    }

    public Optional<Intent> intent(String table) {
        return tx.ddlIntent(table).map(text -> Json.read(text, Intent.class));
    }

    public List<Order> orders() {
        return tx.syncRequests(flow).stream()
                .map(text -> Json.read(text, Order.class))
                .toList();
    }

    public void remove(Order order) {
        tx.removeSyncRequest(flow, order.id());
    }

    /** The latest request of each route, by hold. */
    public Map<String, List<Request>> requests() {
        Map<String, List<Request>> requests = new HashMap<>();
        tx.requests(flow)
                .forEach((hold, texts) -> requests.put(
                        hold,
                        texts.stream()
                                .map(text -> Json.read(text, Request.class))
                                .toList()));
        return requests;
    }

    public void removeRequests(String hold) {
        tx.removeRequests(flow, hold);
    }

    public void append(List<HistoryEntry> entries) {
        tx.appendHistory(flow, entries.stream().collect(toMap(HistoryEntry::id, Json::write)));
    }

    /** Newest first. */
    public List<HistoryEntry> history(int limit) {
        return tx.history(flow, limit).stream()
                .map(text -> Json.read(text, HistoryEntry.class))
                .toList();
    }
}
