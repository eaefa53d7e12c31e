package dev.schemahold.engine.write;

import dev.schemahold.core.plan.CellMapping;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.row.RowBuilder;
import dev.schemahold.core.schema.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of columns that a table with no key has lost at the source, and its {@link Extras}, while their rows are parked. They are
 * part of what those rows are known by, and the log does not send them. One of these serves one batch of changes.
 */
final class Remnants {
    private final RowLayout layout;
    private final ParkedValues parkedValues;

    /** For each row as the log now shows it, the remnants of the parked rows that it may stand for. */
    private final Map<String, Deque<Row>> candidates = new HashMap<>();

    /** The type of each value that was put into a row, which need not be the one that its column last had at the source. */
    private final Map<Value, String> types = new HashMap<>();

    private record Value(int mapping, @Nullable String text) {}

    Remnants(RowLayout layout, ParkedValues parkedValues) {
        this.layout = layout;
        this.parkedValues = parkedValues;
    }

    /** Puts them back into the changes, so that a parked row is found, and keeps them through an update. It reads the whole parked values. */
    List<RowChange> fill(List<RowChange> changes) {
        if (parkedValues.isEmpty() || layout.cells().stream().noneMatch(this::mayBeParked)) {
            return changes;
        }
        for (RowChange change : changes) {
            if (change.before() != null) {
                candidatesFor(change.before());
            }
        }
        if (candidates.isEmpty()) {
            return changes;
        }
        parkedValues.inPages(
                page -> page.stream().filter(ParkedRow::keepsRow).forEach(row -> offer(row, changes.size())));
        List<RowChange> filled = new ArrayList<>(changes.size());
        changes.forEach(change -> filled.add(fill(change)));
        return filled;
    }

    /** The columns that have left the source and that the table still has. */
    List<Column> keptColumns() {
        return layout.cells().stream()
                .filter(mapping -> kept(mapping) && mapping.id() != Extras.ID)
                .map(CellMapping::column)
                .toList();
    }

    /** A row with what {@link Extras#pack} gave for it. A NULL counts, or the column's default would replace it. */
    Row carry(Row row, Row taken) {
        RowBuilder remnant = new RowBuilder(row.size());
        int cell = 0;
        for (CellMapping mapping : layout.cells()) {
            String text = kept(mapping) ? taken.text(cell++) : null;
            if (!kept(mapping) || (text == null && !mapping.column().nullable())) {
                remnant.addUnsent();
            } else {
                remnant.add(text);
                types.put(
                        new Value(mapping.id(), text),
                        parkedValues.rememberKept(mapping.column().type()));
            }
        }
        return row.over(remnant.build());
    }

    /** Judges a row, taking each of its remnants as a value that is parked under its own type. */
    Fitter.Fitted fit(Fitter fitter, Row row, @Nullable ParkedRow parked) {
        Map<Integer, ParkedCell> cells = new HashMap<>(parked == null ? Map.of() : parked.cells());
        RowBuilder shown = new RowBuilder(row.size());
        for (int i = 0; i < row.size(); i++) {
            int id = layout.cells().get(i).id();
            String type = row.isUnsent(i) ? null : types.get(new Value(id, row.text(i)));
            if (type == null) {
                shown.add(row, i);
            } else {
                shown.addUnsent();
                String digest = Optional.ofNullable(cells.get(id))
                        .map(ParkedCell::digest)
                        .orElse("");
                cells.put(id, new ParkedCell(ParkedCell.Role.COMPANION, type, row.text(i), digest));
            }
        }
        return fitter.fit(shown.build(), new ParkedRow("", "", cells, true, 1), Set.of());
    }

    /** Whether any row has been given some. */
    boolean any() {
        return !types.isEmpty();
    }

    private boolean mayBeParked(CellMapping mapping) {
        return !sent(mapping)
                && (mapping.id() != Extras.ID
                        || parkedValues.knowsKept(mapping.column().type()));
    }

    private static boolean kept(CellMapping mapping) {
        return !sent(mapping) && mapping.to() != null;
    }

    private static boolean sent(CellMapping mapping) {
        return mapping.sourceId() != 0;
    }

    private Deque<Row> candidatesFor(Row shown) {
        return candidates.computeIfAbsent(BagIds.of(layout, shown), id -> new ArrayDeque<>());
    }

    private void offer(ParkedRow parked, int most) {
        Deque<Row> rows = candidates.get(BagIds.of(layout, cells(parked, Remnants::sent)));
        if (rows == null) {
            return;
        }
        boolean any = false;
        for (CellMapping mapping : layout.cells()) {
            ParkedCell cell = sent(mapping) ? null : known(parked, mapping);
            if (cell != null) {
                types.put(new Value(mapping.id(), cell.value()), cell.type());
                any = true;
            }
        }
        if (any) {
            int copies = (int) Math.min(parked.copies(), most - rows.size());
            rows.addAll(Collections.nCopies(copies, cells(parked, mapping -> !sent(mapping))));
        }
    }

    private Row cells(ParkedRow parked, Predicate<CellMapping> wanted) {
        RowBuilder row = new RowBuilder(layout.cells().size());
        for (CellMapping mapping : layout.cells()) {
            ParkedCell cell = wanted.test(mapping) ? known(parked, mapping) : null;
            if (cell == null) {
                row.addUnsent();
            } else {
                row.add(cell.value());
            }
        }
        return row.build();
    }

    private static @Nullable ParkedCell known(ParkedRow parked, CellMapping mapping) {
        ParkedCell cell = parked.cells().get(mapping.id());
        return cell == null || cell.role() == ParkedCell.Role.DISCARDED ? null : cell;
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
