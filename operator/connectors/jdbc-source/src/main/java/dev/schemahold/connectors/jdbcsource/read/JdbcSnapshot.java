package dev.schemahold.connectors.jdbcsource.read;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.jdbcsource.dialect.Moment;
import dev.schemahold.connectors.jdbcsource.dialect.SourceDialect;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.connectors.jdbcsource.value.Times;
import dev.schemahold.connectors.sql.shape.Definition;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.value.Epoch;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table, as one session sees it. */
public final class JdbcSnapshot implements Snapshot {
    private final SourceDialect dialect;
    private final Sessions sessions;
    private final Session session;
    private final Moment moment;
    private final Definition definition;
    private final TableSql table;

    private JdbcSnapshot(
            SourceDialect dialect,
            Sessions sessions,
            Session session,
            Moment moment,
            TableListing listing,
            SourceTable shape) {
        this.dialect = dialect;
        this.sessions = sessions;
        this.session = session;
        this.moment = moment;
        definition = listing.definition();
        table = new TableSql(shape, listing, dialect.syntax(), moment.qualifier());
    }

    /** Null when the table is gone. It takes what marks the columns that the log may lack. */
    public static @Nullable JdbcSnapshot open(
            SourceDialect dialect,
            Sessions sessions,
            SourceTable known,
            UnaryOperator<SourceTable> logged,
            Function<Session, Moment> begin) {
        String grant = dialect.syntax().grantSelect(known.name());
        Session session = sessions.pooled().needing(grant);
        JdbcSnapshot snapshot = null;
        try {
            Moment moment = begin.apply(session);
            snapshot = list(dialect, session, known.name())
                    .map(listing -> new JdbcSnapshot(
                            dialect,
                            sessions,
                            session.needing(grant),
                            moment,
                            listing,
                            logged.apply(listing.next(known))))
                    .orElse(null);
            return snapshot;
        } catch (Failure failure) {
            if (failure.reason() == Reason.TABLE_MISSING) {
                return null;
            }
            throw failure;
        } finally {
            if (snapshot == null) {
                session.close();
            }
        }
    }

    private static Optional<TableListing> list(SourceDialect dialect, Session session, TableName name) {
        return Optional.ofNullable(
                TableListing.read(dialect.catalog(), session, Set.of(name)).get(name));
    }

    @Override
    public SourceTable shape() {
        return table.shape();
    }

    @Override
    public String position() {
        return moment.position();
    }

    @Override
    public Epoch epoch() {
        return dialect.epoch(session, shape().name());
    }

    @Override
    public @Nullable String highest(int cursor) {
        return highest(new CursorSql(table, cursor), utcNow()).orElse(null);
    }

    Optional<String> highest(CursorSql cursor, LocalDateTime now) {
        List<String> found = new ArrayList<>();
        List<Integer> ids = List.of(cursor.id());
        drain(
                new RowQuery(table, ids).open(session, cursor.reached(now), table.orderBy(ids) + " DESC", 1),
                row -> found.add(row.required(0)));
        return found.stream().findFirst();
    }

    @Override
    public void read(Selection selection, Consumer<Row> sink) {
        RowQuery query = new RowQuery(table, selection.columns());
        for (String condition : Conditions.of(table, selection, this::utcNow)) {
            drain(query.open(session, condition, table.orderBy(selection.order()), selection.limit()), sink);
        }
        if (!moment.fixesShape()) {
            requireSameDefinition();
        }
    }

    private static void drain(Supplier<Optional<Row>> rows, Consumer<Row> sink) {
        for (Optional<Row> row = rows.get(); row.isPresent(); row = rows.get()) {
            sink.accept(row.get());
        }
    }

    /** On another session, since this one's catalog may be of its own moment. */
    private void requireSameDefinition() {
        try (Session other = sessions.pooled()) {
            if (list(dialect, other, shape().name())
                    .map(TableListing::definition)
                    .filter(definition::equals)
                    .isEmpty()) {
                throw new Failure(
                        Reason.LOCK_TIMEOUT, shape().name() + " was altered while it was being read", Problem.RETRIED);
            }
        }
    }

    @Override
    public boolean isUnique(Selection selection) {
        List<Integer> ids = selection.columns();
        String lacking = ids.stream().map(id -> table.cell(id) + " IS NULL").collect(joining(" OR "));
        String exact = ids.stream()
                .map(id -> table.codec(id).exact().apply(table.cell(id)))
                .collect(joining(", "));
        return Conditions.of(table, selection, this::utcNow).stream()
                .flatMap(condition -> Stream.of(
                        table.select(List.of("1"), "(" + condition + ") AND (" + lacking + ")"),
                        table.select(List.of("COUNT(*)"), condition) + " GROUP BY " + exact + " HAVING COUNT(*) > 1"))
                .allMatch(
                        query -> session.texts(dialect.syntax().first(1, query)).isEmpty());
    }

    /** It is worked out here, from the rows, so it equals none that a destination gives. */
    @Override
    public Checksum checksum(Selection selection) {
        RowSum sum = new RowSum();
        read(selection, sum::add);
        return sum.checksum(selection.order().size());
    }

    TableSql table() {
        return table;
    }

    Session session() {
        return session;
    }

    LocalDateTime utcNow() {
        return Times.utc(session.text(dialect.syntax().utcNow()));
    }

    @Override
    public void close() {
        session.close();
    }
}
