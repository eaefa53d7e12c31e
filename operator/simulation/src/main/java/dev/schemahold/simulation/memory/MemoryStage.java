package dev.schemahold.simulation.memory;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.Column;
import dev.schemahold.spi.sink.Stage;
import dev.schemahold.spi.sink.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Rows that are put aside until their table is compared with them. */
final class MemoryStage implements Stage {
    private final Target target;
    private final BiFunction<Target, List<Row>, TableWriter> writing;
    private final List<Row> staged = new ArrayList<>();

    MemoryStage(Target target, BiFunction<Target, List<Row>, TableWriter> writing) {
        this.target = target;
        this.writing = writing;
    }

    @Override
    public void add(List<Row> rows) {
        staged.addAll(rows);
    }

    @Override
    public long removeSurplus() {
        List<Row> unmatched = new ArrayList<>(staged);
        TableWriter table = writing.apply(target, staged);
        return table.delete(table.find(row -> !unmatched.remove(row)));
    }

    @Override
    public long addMissing() {
        List<Row> missing = new ArrayList<>(staged);
        TableWriter table = writing.apply(target, staged);
        table.find(missing::remove);
        return missing.stream().mapToLong(table::insert).sum();
    }

    @Override
    public long sweep(@Nullable Bounds within, @Nullable Tombstone instead) {
        TableWriter table = writing.apply(target, staged);
        List<Row> ids = unlisted(table, instead == null ? null : instead.column()).stream()
                .filter(id -> within == null
                        || MemoryDialect.isBetween(
                                within.column().type(),
                                Row.of(table.row(id).get(within.column().name())),
                                within.from(),
                                within.to()))
                .toList();
        return instead == null
                ? table.delete(ids)
                : table.set(ids, row -> {
                    Map<String, String> marked = new HashMap<>(row);
                    marked.put(instead.column().name(), instead.value());
                    return marked;
                });
    }

    @Override
    public long unlisted(@Nullable Column tombstone) {
        return unlisted(writing.apply(target, staged), tombstone).size();
    }

    private List<Row> unlisted(TableWriter table, @Nullable Column tombstone) {
        Set<Row> keys = staged.stream().map(row -> row.first(target.keySize())).collect(toSet());
        return table.find(row -> !keys.contains(row.first(target.keySize()))).stream()
                .filter(id -> tombstone == null || !table.row(id).containsKey(tombstone.name()))
                .toList();
    }
}
