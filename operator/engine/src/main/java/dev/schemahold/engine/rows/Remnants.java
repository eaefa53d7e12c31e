package dev.schemahold.engine.rows;

import dev.schemahold.core.plan.Route;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The parked values of columns that a table with no key has lost at the source. They are part of what their rows are known by,
 * and the log no longer sends them.
 */
final class Remnants {
    private final Routes routes;

    /** For each row as the log now shows it, the remnants of the parked rows that it may stand for. */
    private final Map<String, Deque<Row>> candidates = new HashMap<>();

    private Remnants(Routes routes) {
        this.routes = routes;
    }

    /** Puts them back into the changes, so that a parked row is found, and keeps them through an update. It reads the whole ledger. */
    static List<RowChange> fill(List<RowChange> changes, Routes routes, Ledger ledger) {
        if (ledger.isEmpty() || routes.routes().stream().allMatch(Remnants::sent)) {
            return changes;
        }
        Remnants remnants = new Remnants(routes);
        for (RowChange change : changes) {
            if (change.before() != null) {
                remnants.candidatesFor(change.before());
            }
        }
        if (remnants.candidates.isEmpty()) {
            return changes;
        }
        ledger.inPages(
                page -> page.stream().filter(ParkedRow::keepsRow).forEach(row -> remnants.offer(row, changes.size())));
        List<RowChange> filled = new ArrayList<>(changes.size());
        changes.forEach(change -> filled.add(remnants.fill(change)));
        return filled;
    }

    private static boolean sent(Route route) {
        return route.sourceId() != 0;
    }

    private Deque<Row> candidatesFor(Row shown) {
        return candidates.computeIfAbsent(BagIds.of(routes, shown), id -> new ArrayDeque<>());
    }

    private void offer(ParkedRow parked, int most) {
        String shown = BagIds.of(routes, cells(parked, Remnants::sent));
        Deque<Row> rows = candidates.get(shown);
        if (rows != null && !shown.equals(parked.id())) {
            int copies = (int) Math.min(parked.copies(), most - rows.size());
            rows.addAll(Collections.nCopies(copies, cells(parked, route -> !sent(route))));
        }
    }

    private Row cells(ParkedRow parked, Predicate<Route> wanted) {
        RowBuilder row = new RowBuilder(routes.routes().size());
        for (Route route : routes.routes()) {
            Cell cell = wanted.test(route) ? parked.cells().get(route.id()) : null;
            if (cell == null || cell.value() == null) {
                row.addUnsent();
            } else {
                row.add(cell.value());
            }
        }
        return row.build();
    }

    private RowChange fill(RowChange change) {
        Row before = change.before();
        Row remnant = before == null ? null : candidatesFor(before).poll();
        if (before == null || remnant == null) {
            return change;
        }
        Row after = change.after();
        if (after != null) {
            // A later change of this batch may be to the same row.
            candidatesFor(after.over(before)).push(remnant);
        }
        return new RowChange(change.operation(), before.over(remnant), after);
    }
}
