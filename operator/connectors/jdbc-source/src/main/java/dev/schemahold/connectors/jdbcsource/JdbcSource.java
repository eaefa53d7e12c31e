package dev.schemahold.connectors.jdbcsource;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.jdbcsource.dialect.Moment;
import dev.schemahold.connectors.jdbcsource.dialect.SourceCatalog;
import dev.schemahold.connectors.jdbcsource.dialect.SourceDialect;
import dev.schemahold.connectors.jdbcsource.read.Bookmarks;
import dev.schemahold.connectors.jdbcsource.read.JdbcSnapshot;
import dev.schemahold.connectors.jdbcsource.read.TableListing;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.connectors.sql.shape.Identities;
import dev.schemahold.connectors.sql.shape.TableMemory;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.spi.DatabaseClient;
import dev.schemahold.spi.ServerReport;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import dev.schemahold.spi.source.Unlogged;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One database that is read through a dialect. A table or a column is its name; see {@link Identities}. */
public final class JdbcSource implements Source, DatabaseClient {
    private final String type;
    private final SourceDialect dialect;
    private final Sessions sessions;
    private final Optional<SourceLog> log;

    JdbcSource(String type, SourceDialect dialect, Function<JdbcSource, Optional<SourceLog>> logs) {
        this.type = type;
        this.dialect = dialect;
        sessions = new Sessions(dialect.server());
        log = logs.apply(this);
    }

    static Problem noLog(String type) {
        return new Problem(
                Reason.INVALID_STREAM,
                "mode cdc reads a log, and this build of Schemahold cannot read that of a Connection of type " + type,
                "Use the mode incremental or full");
    }

    /** For a log's own statements. */
    public Sessions sessions() {
        return sessions;
    }

    @Override
    public String type() {
        return type;
    }

    @Override
    public ServerReport describe() {
        try (Session session = sessions.own()) {
            ServerReport report = dialect.describe(session);
            return log.orElseGet(() -> new NoLog(noLog(type))) instanceof NoLog none
                    ? new ServerReport(report.version(), List.of(none.why()))
                    : report;
        }
    }

    @Override
    public String identity() {
        try (Session session = sessions.pooled()) {
            return type + ":" + dialect.identity(session);
        }
    }

    @Override
    public Source source() {
        return this;
    }

    @Override
    public List<SourceTable> catalog(List<TablePattern> patterns, Set<String> ids) {
        return catalog(patterns, ids, Known.NOTHING);
    }

    @Override
    public List<SourceTable> catalog(List<TablePattern> patterns, Set<String> ids, Known known) {
        Map<TableName, SourceTable> living = new HashMap<>();
        known.living().forEach(table -> living.put(table.name(), table));
        NavigableSet<String> taken = Identities.taken(known);
        try (Session session = sessions.pooled()) {
            Set<TableName> names = Stream.concat(
                            matching(session, patterns),
                            living.values().stream()
                                    .filter(table -> ids.contains(table.id()))
                                    .map(SourceTable::name))
                    .collect(toSet());
            return TableListing.read(dialect.catalog(), session, names).values().stream()
                    .map(listing -> Optional.ofNullable(living.get(listing.name()))
                            .map(listing::next)
                            .orElseGet(() -> listing.first(taken)))
                    .map(this::logged)
                    .toList();
        }
    }

    private SourceTable logged(SourceTable shape) {
        return log.map(each -> each.logged(shape)).orElse(shape);
    }

    private Stream<TableName> matching(Session session, List<TablePattern> patterns) {
        Stream<TableName> exact = patterns.stream().flatMap(pattern -> Stream.ofNullable(pattern.exact()));
        List<TablePattern> open =
                patterns.stream().filter(pattern -> pattern.exact() == null).toList();
        if (open.isEmpty()) {
            return exact;
        }
        Set<String> schemas = open.stream().allMatch(pattern -> pattern.schema().size() == 1)
                ? open.stream().map(pattern -> pattern.schema().get(0)).collect(toSet())
                : Set.of();
        return Stream.concat(
                exact,
                dialect.catalog().relations(session, schemas).stream()
                        .filter(relation -> relation.kind() == null)
                        .map(SourceCatalog.Relation::name)
                        .filter(name -> !name.schema().equals("_schemahold"))
                        .filter(name -> open.stream().anyMatch(pattern -> pattern.matches(name))));
    }

    @Override
    public boolean knowsColumnsByName() {
        return true;
    }

    @Override
    public Map<TableName, String> nonTables(Collection<TableName> names) {
        Map<TableName, String> kinds = new HashMap<>();
        if (names.isEmpty()) {
            return kinds;
        }
        try (Session session = sessions.pooled()) {
            for (SourceCatalog.Relation relation : dialect.catalog()
                    .relations(session, names.stream().map(TableName::schema).collect(toSet()))) {
                if (relation.kind() != null && names.contains(relation.name())) {
                    kinds.put(relation.name(), relation.kind());
                }
            }
        }
        return kinds;
    }

    @Override
    public Map<String, List<Derivation>> derivations(List<SourceTable> tables) {
        Map<TableName, TableListing> now;
        try (Session session = sessions.pooled()) {
            now = TableListing.read(
                    dialect.catalog(),
                    session,
                    tables.stream().map(SourceTable::name).collect(toSet()));
        }
        Map<String, List<Derivation>> found = new HashMap<>();
        for (SourceTable table : tables) {
            List<Derivation> own = Stream.concat(
                            Stream.of(TableMemory.of(table).generated()),
                            Stream.ofNullable(now.get(table.name())).map(TableListing::generated))
                    .flatMap(generated -> generated.entrySet().stream())
                    .flatMap(reads -> ids(table, Set.of(reads.getKey()))
                            .flatMap(column -> ids(table, reads.getValue()).map(from -> new Derivation(column, from))))
                    .distinct()
                    .toList();
            if (!own.isEmpty()) {
                found.put(table.id(), own);
            }
        }
        return found;
    }

    private static Stream<Integer> ids(SourceTable table, Set<String> names) {
        return table.columns().stream()
                .filter(column -> names.contains(column.name()))
                .map(SourceColumn::id);
    }

    @Override
    public Unlogged compare(SourceTable before, SourceTable after) {
        return TableMemory.compare(before, after);
    }

    @Override
    public @Nullable Snapshot snapshot(SourceTable table, boolean settled) {
        return JdbcSnapshot.open(dialect, sessions, table, this::logged, session -> {
            Supplier<Moment> begin = () -> dialect.begin(session, table.name(), settled);
            return settled && log.isPresent() ? log.get().settle(session, table, begin) : begin.get();
        });
    }

    @Override
    public String bookmark(SourceTable table, int cursor, @Nullable String previous) {
        return new Bookmarks(dialect, sessions).next(table, cursor, previous);
    }

    @Override
    public ChangeLog log(String name) {
        return log.orElseThrow(() -> new Failure(noLog(type))).named(name);
    }

    @Override
    public void close() {
        try (sessions) {
            log.ifPresent(SourceLog::close);
        }
    }
}
