package dev.schemahold.connectors.postgres.source;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.jdbc.Pause;
import dev.schemahold.connectors.postgres.catalog.CatalogTable;
import dev.schemahold.connectors.postgres.catalog.Storage;
import dev.schemahold.connectors.postgres.catalog.SystemCatalog;
import dev.schemahold.connectors.postgres.log.PostgresLog;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.type.TypeCatalog;
import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.engine.connector.ChangeLog;
import dev.schemahold.engine.connector.Snapshot;
import dev.schemahold.engine.connector.Source;
import dev.schemahold.engine.connector.Unlogged;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database whose tables are read. */
public final class PostgresSource implements Source {
    /** Without a safe value the next read is of the whole table, so short transactions are worth waiting for. */
    private static final Duration FIRST_BOOKMARK_PATIENCE = Duration.ofMillis(250);

    private final Server server;
    private final SystemCatalog catalog;

    public PostgresSource(Server server, TypeCatalog types) {
        this.server = server;
        catalog = new SystemCatalog(types);
    }

    @Override
    public List<SourceTable> catalog(List<TablePattern> patterns, Set<String> ids) {
        try (Session session = server.session()) {
            SystemCatalog.begin(session);
            Set<String> wanted = new HashSet<>(ids);
            wanted.addAll(catalog.matching(session, patterns));
            return catalog.read(session, wanted).values().stream()
                    .map(CatalogTable::shape)
                    .toList();
        }
    }

    @Override
    public Unlogged compare(SourceTable before, SourceTable after) {
        return Storage.compare(before, after);
    }

    @Override
    public @Nullable Snapshot snapshot(SourceTable table, boolean settled) {
        return open(table, settled);
    }

    @Override
    public String bookmark(SourceTable table, int cursor, @Nullable String previous) {
        Bookmark bookmark;
        String highest;
        try (PostgresSnapshot snapshot = open(table, false)) {
            if (snapshot == null) {
                throw new Failure(Losses.table(table.name()));
            }
            bookmark = Bookmark.parse(previous, snapshot.column(cursor));
            highest = snapshot.highest(cursor);
        }
        try (Session session = server.session()) {
            Pause pause = new Pause(FIRST_BOOKMARK_PATIENCE);
            do {
                bookmark = bookmark.advance(highest, OpenTransactions.mayWrite(session, table));
            } while (previous == null && bookmark.candidate() != null && pause.again());
            return bookmark.text();
        }
    }

    @Override
    public ChangeLog log(String name) {
        return new PostgresLog(server, catalog, name);
    }

    private @Nullable PostgresSnapshot open(SourceTable table, boolean settled) {
        Session session = server.session();
        PostgresSnapshot snapshot = null;
        try {
            if (settled) {
                OpenTransactions.awaitWriters(session, table);
            }
            snapshot = PostgresSnapshot.open(session, catalog, table);
            return snapshot;
        } finally {
            if (snapshot == null) {
                session.close();
            }
        }
    }
}
