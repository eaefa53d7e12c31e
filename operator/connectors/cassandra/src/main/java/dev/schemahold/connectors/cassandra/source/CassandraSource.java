package dev.schemahold.connectors.cassandra.source;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.cassandra.catalog.CqlColumn;
import dev.schemahold.connectors.cassandra.catalog.CqlTable;
import dev.schemahold.connectors.cassandra.catalog.SystemSchema;
import dev.schemahold.connectors.cassandra.session.CassandraSession;
import dev.schemahold.connectors.jdbc.Losses;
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
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cluster whose tables are read. */
public final class CassandraSource implements Source {
    public static final Problem NO_LOG = new Problem(
            Reason.INVALID_STREAM,
            "mode cdc is not available for Cassandra or Keyspaces. Cassandra keeps its changes in files on each node, which CQL cannot read, and Schemahold does not read the streams of Keyspaces",
            "Use mode full or incremental");

    private final CassandraSession session;
    private final SystemSchema schema;
    private final Clock clock;

    public CassandraSource(CassandraSession session, Clock clock) {
        this.session = session;
        this.clock = clock;
        schema = new SystemSchema(session);
    }

    @Override
    public List<SourceTable> catalog(List<TablePattern> patterns, Set<String> ids) {
        return schema.tables(patterns, ids).stream().map(CqlTable::shape).toList();
    }

    @Override
    public boolean sortsKeysByValue() {
        return false;
    }

    @Override
    public Map<TableName, String> nonTables(Collection<TableName> names) {
        return schema.views().stream()
                .filter(names::contains)
                .collect(toMap(name -> name, name -> "a materialized view"));
    }

    /** CQL has no generated columns. */
    @Override
    public Map<String, List<Derivation>> derivations(List<SourceTable> tables) {
        return tables.stream().collect(toMap(SourceTable::id, table -> List.of()));
    }

    /** A column's type changes only with the fields of a user type in it, whose names are in the text of its values. */
    @Override
    public Unlogged compare(SourceTable before, SourceTable after) {
        Set<Integer> changed = after.columns().stream()
                .filter(column -> before.column(column.id())
                        .filter(was -> !was.type().equals(column.type()))
                        .isPresent())
                .map(SourceColumn::id)
                .collect(toSet());
        return new Unlogged(changed, Set.of(), List.of(), false);
    }

    @Override
    public @Nullable Snapshot snapshot(SourceTable table, boolean settled) {
        return find(table)
                .map(found -> new CassandraSnapshot(session, found, clock))
                .orElse(null);
    }

    @Override
    public String bookmark(SourceTable table, int cursor, @Nullable String previous) {
        CqlTable found = require(table);
        Optional<BigDecimal> highest = highest(found, cursor);
        return (previous == null
                        ? Bookmark.first(found.column(cursor), highest, clock.instant())
                        : Bookmark.parse(previous).next(highest, clock.instant()))
                .text();
    }

    @Override
    public String bookmarkPastRows(SourceTable table, int cursor) {
        return new Bookmark(highest(require(table), cursor).orElse(null), null, clock.instant()).text();
    }

    private Optional<BigDecimal> highest(CqlTable table, int cursor) {
        CqlColumn column = table.column(cursor);
        Bookmark.requireCursor(column);
        return CursorEnds.of(new TableScan(session, table), column, clock.instant())
                .highest()
                .map(CursorEnds.Entry::position);
    }

    private CqlTable require(SourceTable table) {
        return find(table).orElseThrow(() -> new Failure(Losses.table(table.name())));
    }

    private Optional<CqlTable> find(SourceTable table) {
        return schema.table(table.name()).filter(found -> found.id().equals(table.id()));
    }

    @Override
    public ChangeLog log(String name) {
        throw new Failure(NO_LOG);
    }
}
