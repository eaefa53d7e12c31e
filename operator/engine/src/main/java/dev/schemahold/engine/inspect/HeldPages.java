package dev.schemahold.engine.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.ColumnMapping;
import dev.schemahold.engine.report.HeldPage;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.engine.state.ParkedCell;
import dev.schemahold.engine.state.ParkedRow;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.write.ParkedValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads the values that are parked under a hold. It changes nothing and needs no lease. */
public final class HeldPages {
    /** With one more row, a page still fits in a Kubernetes object. */
    private static final int PAGE_CHARACTERS = 200_000;

    private static final int CELL_CHARACTERS = 16;

    private HeldPages() {}

    public static HeldPage read(StateClient client, String name, String after) {
        StoredFlow stored = client.load();
        for (StoredFlow.Table table : stored.tables()) {
            for (Hold hold : table.state().holds()) {
                if (hold.name().equals(name)
                        && hold.state().isOpen()
                        && hold.finding().column() != 0) {
                    return client.read(records -> page(
                            new ParkedValues(
                                    () -> records.tx()
                                            .heldValues(table.tracked().id()),
                                    table.state().parked()),
                            table,
                            hold.finding().column(),
                            after));
                }
            }
        }
        throw new Failure(
                Reason.INVALID_STREAM,
                name
                        + " is not an open hold on a column, so it has no held values to show. A held table has queued changes instead",
                "Name a Cell, Row or Column hold, or read the rows at the source");
    }

    private static HeldPage page(ParkedValues parked, StoredFlow.Table table, int column, String from) {
        Map<Integer, String> names = table.state().accepted().mappings().stream()
                .collect(toMap(ColumnMapping::id, ColumnMapping::shownName));
        Set<Integer> ofOtherHolds = table.state().holds().stream()
                .filter(hold -> hold.state().isOpen())
                .map(hold -> hold.finding().column())
                .filter(other -> other != column)
                .collect(toSet());
        List<HeldPage.HeldRow> rows = new ArrayList<>();
        long size = 0;
        String after = from;
        for (List<ParkedRow> some = parked.page(after); !some.isEmpty(); some = parked.page(after)) {
            for (ParkedRow row : some) {
                if (size >= PAGE_CHARACTERS) {
                    return new HeldPage(rows, after);
                }
                after = row.id();
                ParkedCell cause = row.cells().get(column);
                if (cause != null && cause.role() == ParkedCell.Role.CAUSE) {
                    List<HeldPage.Cell> cells = cells(row, names, ofOtherHolds);
                    rows.add(new HeldPage.HeldRow(row.key(), row.copies(), cells));
                    size += row.key().length()
                            + cells.stream()
                                    .mapToLong(cell -> CELL_CHARACTERS
                                            + String.valueOf(cell.value()).length())
                                    .sum();
                }
            }
        }
        return new HeldPage(rows, null);
    }

    /** Another hold's values are left out, except from a row with no key, which only all its values identify. */
    private static List<HeldPage.Cell> cells(ParkedRow row, Map<Integer, String> names, Set<Integer> ofOtherHolds) {
        boolean keyless = row.key().equals("{}");
        return new TreeMap<>(row.cells())
                .entrySet().stream()
                        .filter(cell -> cell.getValue().hasValue() && names.containsKey(cell.getKey()))
                        .filter(cell -> keyless
                                || cell.getValue().role() != ParkedCell.Role.CAUSE
                                || !ofOtherHolds.contains(cell.getKey()))
                        .map(cell -> new HeldPage.Cell(
                                requireNonNull(names.get(cell.getKey())),
                                cell.getValue().role() == ParkedCell.Role.CAUSE
                                        && !ofOtherHolds.contains(cell.getKey()),
                                cell.getValue().value()))
                        .toList();
    }
}
