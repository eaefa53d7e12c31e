package dev.schemahold.engine.flow;

import static java.util.Objects.requireNonNull;

import dev.schemahold.engine.records.Capture;
import dev.schemahold.engine.records.FlowState;
import dev.schemahold.engine.records.Offset;
import dev.schemahold.engine.records.Records;
import dev.schemahold.engine.records.Status;
import dev.schemahold.engine.records.Stored;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.rows.Roll;
import dev.schemahold.engine.rows.Spool;
import dev.schemahold.engine.rows.SpoolEntry;
import dev.schemahold.engine.table.Commit;
import dev.schemahold.engine.table.Context;
import dev.schemahold.engine.table.TableJobs;
import dev.schemahold.engine.track.Update;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A flow's records as its writer has them in memory. They change only after the commit that changed them. */
final class Books {
    final Context context;
    final Checks checks = new Checks();
    private final Map<String, Table> tables = new LinkedHashMap<>();
    private FlowState flow;

    Books(Context context, Stored stored) {
        this.context = context;
        flow = stored.flow();
        stored.tables().forEach(table -> add(table.tracked(), table.state()));
    }

    private void add(Tracked tracked, TableState state) {
        add(new Table(context, tracked, state));
    }

    /** Takes a table whose records have been committed. */
    void add(Table table) {
        tables.put(table.tracked().id(), table);
    }

    FlowState flow() {
        return flow;
    }

    Capture capture() {
        return flow.capture();
    }

    Collection<Table> tables() {
        return tables.values();
    }

    Table table(String id) {
        return requireNonNull(tables.get(id));
    }

    /** Lets every other table have its turn first. */
    void toBack(Table table) {
        tables.remove(table.tracked().id());
        tables.put(table.tracked().id(), table);
    }

    TableJobs jobs(Table table) {
        return new TableJobs(context, table.tracked(), table.delivery());
    }

    Stored stored(Status status) {
        return new Stored(
                flow,
                status,
                tables.values().stream()
                        .map(table -> new Stored.Table(table.tracked(), table.state()))
                        .toList());
    }

    /** Writes the flow's own record, and finishes the commit. */
    void commit(Commit commit, FlowState now) {
        if (!now.equals(flow)) {
            commit.writing().save(now);
        }
        commit.finish();
        flow = now;
    }

    /** Commits a change to records that are not kept here. */
    void write(Consumer<Records> change) {
        try (Commit commit = new Commit(context)) {
            change.accept(commit.writing());
            commit.finish();
        }
    }

    /** Stores what is now known of the source. */
    void write(List<Update> updates, Capture capture) {
        List<Tracked> changed = new ArrayList<>();
        try (Commit commit = new Commit(context)) {
            for (Update update : updates) {
                Tracked tracked = update.tracked();
                Table table = tables.get(tracked.id());
                if (table == null) {
                    commit.writing().save(tracked.id(), TableState.of(tracked));
                } else if (update.news() != null) {
                    Offset end = tracked.spooled();
                    tracked = tracked.spooledTo(Spool.of(commit.writing(), tracked.id())
                            .append(end, end.entries(), new SpoolEntry.Told(tracked.notice(update.news()), "")));
                }
                if (table == null || !tracked.equals(table.tracked())) {
                    changed.add(tracked);
                }
            }
            if (!changed.isEmpty()) {
                commit.writing().save(changed);
            }
            commit(commit, flow.with(capture));
        }
        for (Tracked tracked : changed) {
            if (tables.containsKey(tracked.id())) {
                table(tracked.id()).track(tracked);
            } else {
                add(tracked, TableState.of(tracked));
                table(tracked.id()).demand();
            }
        }
    }

    /** Forgets the tables that exist at neither end and have nothing left to show. */
    void prune() {
        List<Table> spent = tables.values().stream()
                .filter(table -> (table.tracked().gone() || table.tracked().detached())
                        && !table.copying
                        && !table.hasBacklog()
                        && !table.state().contract().established()
                        && table.state().holds().isEmpty()
                        && table.state().parked().entries() == 0)
                .toList();
        try (Commit commit = new Commit(context)) {
            for (Table table : spent) {
                commit.writing()
                        .tx()
                        .removeTable(context.flow(), table.tracked().id());
                new Roll(commit::writing, table.tracked().id()).clear();
            }
            commit.finish();
        }
        spent.forEach(table -> tables.remove(table.tracked().id()));
    }

    long parkedBytes() {
        return tables.values().stream()
                .mapToLong(table -> table.state().parked().bytes())
                .sum();
    }

    long heldBytes() {
        return parkedBytes()
                + tables.values().stream()
                        .mapToLong(table -> table.tracked().spooled().bytes()
                                - table.state().drained().bytes())
                        .sum();
    }
}
