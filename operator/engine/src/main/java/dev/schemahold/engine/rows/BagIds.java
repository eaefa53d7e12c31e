package dev.schemahold.engine.rows;

import dev.schemahold.core.Digests;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.row.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the ledger knows a row by where there is no key: a digest of its values. NULLs are left out. */
public final class BagIds {
    private static final int LENGTH = 32;

    private BagIds() {}

    static String of(Routes routes, Row row) {
        SortedMap<Integer, String> values = new TreeMap<>();
        for (int i = 0; i < row.size(); i++) {
            if (row.length(i) >= 0) {
                values.put(routes.routes().get(i).id(), row.required(i));
            }
        }
        return digest(values);
    }

    private static String of(ParkedRow row) {
        SortedMap<Integer, String> values = new TreeMap<>();
        row.cells()
                .forEach((binding, cell) ->
                        Optional.ofNullable(cell.value()).ifPresent(value -> values.put(binding, value)));
        return digest(values);
    }

    private static String digest(SortedMap<Integer, String> byBinding) {
        List<String> parts = new ArrayList<>();
        byBinding.forEach((binding, value) -> {
            parts.add(binding.toString());
            parts.add(value);
        });
        return Digests.of(LENGTH, parts);
    }

    /** After a column's cells were purged, files each row under what is left of it. Rows that are now equal become copies of one. */
    public static void renew(Ledger ledger) {
        ledger.inPages(page -> {
            List<ParkedRow> moving = page.stream()
                    .filter(row -> row.keepsRow() && !row.id().equals(of(row)))
                    .toList();
            Map<String, ParkedRow> before =
                    ledger.find(moving.stream().map(BagIds::of).toList());
            Map<String, ParkedRow> after = new HashMap<>(before);
            for (ParkedRow row : moving) {
                String id = of(row);
                ParkedRow twin = after.get(id);
                long copies = row.copies() + (twin != null && twin.keepsRow() ? twin.copies() : 0);
                ledger.put(row, null);
                after.put(id, new ParkedRow(id, row.key(), row.cells(), true, copies));
            }
            after.forEach((id, row) -> ledger.put(before.get(id), row));
            ledger.flush();
        });
    }
}
