package dev.schemahold.engine.write;

import dev.schemahold.core.Digests;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.row.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the parked values knows a row by where there is no key: a digest of its values. NULLs are left out. */
public final class BagIds {
    private static final int LENGTH = 32;

    private BagIds() {}

    static String of(RowLayout layout, Row row) {
        SortedMap<Integer, String> values = new TreeMap<>();
        for (int i = 0; i < row.size(); i++) {
            if (row.length(i) >= 0) {
                values.put(layout.cells().get(i).id(), row.required(i));
            }
        }
        return digest(values);
    }

    private static String of(ParkedRow row) {
        SortedMap<Integer, String> values = new TreeMap<>();
        row.cells()
                .forEach((mapping, cell) ->
                        Optional.ofNullable(cell.value()).ifPresent(value -> values.put(mapping, value)));
        return digest(values);
    }

    private static String digest(SortedMap<Integer, String> byMapping) {
        List<String> parts = new ArrayList<>();
        byMapping.forEach((mapping, value) -> {
            parts.add(mapping.toString());
            parts.add(value);
        });
        return Digests.of(LENGTH, parts);
    }

    /** After a column's cells were purged, files each row under what is left of it. Rows that are now equal become copies of one. */
    public static void renew(ParkedValues parkedValues) {
        parkedValues.inPages(page -> {
            List<ParkedRow> moving = page.stream()
                    .filter(row -> row.keepsRow() && !row.id().equals(of(row)))
                    .toList();
            Map<String, ParkedRow> before =
                    parkedValues.find(moving.stream().map(BagIds::of).toList());
            Map<String, ParkedRow> after = new HashMap<>(before);
            for (ParkedRow row : moving) {
                String id = of(row);
                ParkedRow twin = after.get(id);
                long copies = row.copies() + (twin != null && twin.keepsRow() ? twin.copies() : 0);
                parkedValues.put(row, null);
                after.put(id, new ParkedRow(id, row.key(), row.cells(), true, copies));
            }
            after.forEach((id, row) -> parkedValues.put(before.get(id), row));
            parkedValues.flush();
        });
    }
}
