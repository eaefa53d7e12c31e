package dev.schemahold.simulation.memory;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import dev.schemahold.spi.source.Unlogged;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads a {@link SourceServer}. The catalog and snapshots serve every mode, bookmarks {@code incremental}, and the log {@code cdc}. */
final class MemorySource implements Source {
    private final SourceServer server;

    MemorySource(SourceServer server) {
        this.server = server;
    }

    @Override
    public List<SourceTable> catalog(List<TablePattern> patterns, Set<String> ids) {
        return server.tables().values().stream()
                .map(SourceRows::shape)
                .filter(table -> ids.contains(table.id())
                        || patterns.stream().anyMatch(pattern -> pattern.matches(table.name())))
                .toList();
    }

    @Override
    public Map<TableName, String> nonTables(Collection<TableName> names) {
        return Map.of();
    }

    @Override
    public Map<String, List<Derivation>> derivations(List<SourceTable> tables) {
        return Map.of();
    }

    @Override
    public Unlogged compare(SourceTable before, SourceTable after) {
        Storage was = Storage.of(before);
        Storage now = Storage.of(after);
        Set<Integer> rewritten = new TreeSet<>();
        Set<Integer> empty = new TreeSet<>();
        for (SourceColumn column : after.columns()) {
            if (was.rewritesOf(column.id()) != now.rewritesOf(column.id())) {
                rewritten.add(column.id());
            } else if (before.column(column.id()).isEmpty()) {
                empty.add(column.id());
            }
        }
        return new Unlogged(rewritten, empty, List.of(), was.removals() != now.removals());
    }

    /** No transaction is ever open here, so every snapshot is settled. */
    @Override
    public @Nullable Snapshot snapshot(SourceTable table, boolean settled) {
        SourceRows rows = server.tables().get(table.id());
        return rows == null ? null : new MemorySnapshot(rows, server.lastPosition());
    }

    /** For the same reason it is simply the highest value, and empty when there is none. */
    @Override
    public String bookmark(SourceTable table, int cursor, @Nullable String previous) {
        try (Snapshot snapshot = snapshot(table, false)) {
            if (snapshot == null) {
                throw new Failure(Reason.TABLE_MISSING, table.name() + " no longer exists", Problem.RETRIED);
            }
            return requireNonNullElse(snapshot.highest(cursor), "");
        }
    }

    @Override
    public ChangeLog log(String name) {
        return new MemoryLog(server, name);
    }
}
