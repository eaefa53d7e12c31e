package dev.schemahold.connectors.postgres.destination;

import static java.util.stream.Collectors.joining;

import dev.schemahold.connectors.postgres.object.CanonicalForms;
import dev.schemahold.connectors.postgres.object.ObjectCatalog;
import dev.schemahold.connectors.postgres.object.ObjectStatements;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.ObjectStep;
import dev.schemahold.core.schema.Definition;
import dev.schemahold.core.schema.ObjectListing;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.sink.SinkObjects;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schema objects of a PostgreSQL destination. */
final class PostgresObjects implements SinkObjects {

    private static final Pattern CONCURRENT = Pattern.compile("(CREATE (UNIQUE )?|DROP )INDEX CONCURRENTLY ");
    private static final String NAME = "\"(?:[^\"]++|\"\")*+\"";
    private static final Pattern VALIDATION = Pattern.compile("ALTER TABLE " + NAME + "\\." + NAME + " VALIDATE ");
    /** A name with a schema is a user's own function, and no slip in the spelling of a built-in one. */
    private static final Pattern MISSING_FUNCTION = Pattern.compile("(function [^ (]+\\.[^(]+\\(.*\\)) does not exist");

    private static final Pattern SCHEMA = Pattern.compile("CREATE SCHEMA IF NOT EXISTS (" + NAME + ")");

    private static final String UNDEFINED_COLUMN = "42703";
    private static final String UNDEFINED_ROLE = "42704";

    /** A concurrent build blocks nobody while it waits for older transactions to end. */
    private static final Duration BUILD_WAIT = Duration.ofMinutes(1);

    private static final Duration READ_WAIT = Duration.ofSeconds(1);

    private final Server server;
    private final AdvisoryLeases leases;
    private volatile @Nullable Boolean mayReplicate;

    /** One that {@code grants} gives a view the owner or a privilege that it had. */
    private record Statement(String sql, boolean grants) {}

    PostgresObjects(Server server, AdvisoryLeases leases) {
        this.server = server;
        this.leases = leases;
    }

    @Override
    public ObjectListing inspect(Set<TableName> tables, Set<String> schemas) {
        ObjectListing found = ObjectCatalog.read(server, tables, schemas, false);
        return new ObjectListing(
                found.dialect(),
                found.tables(),
                found.objects(),
                found.leftovers(),
                tryAsReplica() ? List.of() : List.of(advice()),
                List.of());
    }

    private static String advice() {
        return "a carried foreign key is dropped whenever it is in the way of a change, and made again later. To keep it in place,"
                + " GRANT SET ON PARAMETER session_replication_role to the destination's user";
    }

    @Override
    public boolean switchesOffForeignKeys() {
        Boolean known = mayReplicate;
        return known == null ? tryAsReplica() : known;
    }

    /** Managed servers grant the right in ways that no catalog shows. The block keeps a refusal out of the server's log. */
    private boolean tryAsReplica() {
        boolean may = within(null, READ_WAIT, session -> {
            session.execute(
                    "DO $$BEGIN " + CarriedWrites.AS_REPLICA + "; EXCEPTION WHEN insufficient_privilege THEN END$$");
            return session.one(
                    "SELECT current_setting('session_replication_role') = 'replica'", row -> row.getBoolean(1));
        });
        mayReplicate = may;
        return may;
    }

    @Override
    public Set<ObjectName> functions(Set<ObjectName> names) {
        String sql =
                "SELECT nspname, proname, '(' || oidvectortypes(proargtypes) || ')' FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace WHERE proname = ANY (?::text[])";
        return Set.copyOf(within(
                null,
                READ_WAIT,
                session -> session.query(
                        sql,
                        row -> new ObjectName(
                                ObjectName.Kind.FUNCTION,
                                new TableName(row.getString(1), row.getString(2)),
                                row.getString(3)),
                        names.stream().map(name -> name.table().name()).toList())));
    }

    @Override
    public List<SchemaObject> rows(ObservedTable table, List<ObjectName> rows) {
        return within(null, READ_WAIT, session -> CanonicalForms.rows(session, table, rows));
    }

    @Override
    public Definition canonical(SchemaObject object, @Nullable ObservedTable table, @Nullable String schema) {
        return within(schema, READ_WAIT, session -> CanonicalForms.of(session, object, table));
    }

    @Override
    public Optional<Problem> missingFunction(
            SchemaObject object, @Nullable ObservedTable table, @Nullable String schema) {
        try {
            canonical(object, table, schema);
            return Optional.empty();
        } catch (Failure failure) {
            if (failure.reason().isOutage()) {
                throw failure;
            }
            // Any other fault may only be a table or a type that is yet to be made.
            return functionIn(failure);
        }
    }

    @Override
    public long count(String query, @Nullable String schema) {
        return within(schema, READ_WAIT, session -> {
            session.execute("SET TRANSACTION READ ONLY");
            return session.ask("SELECT count(*) FROM (" + query + ") violations", row -> row.getLong(1))
                    .get(0);
        });
    }

    @Override
    public void run(List<ObjectStep> steps, @Nullable String schema, @Nullable String lease, Duration lockTimeout) {
        try {
            runAll(steps.stream().flatMap(PostgresObjects::statements).toList(), schema, lease, lockTimeout);
        } catch (Failure failure) {
            throw functionIn(failure)
                    .map(problem -> new Failure(problem, failure.getCause()))
                    .orElse(failure);
        }
    }

    private static Stream<Statement> statements(ObjectStep step) {
        List<String> grants = step.to() == null ? List.of() : step.to().grants().sql();
        return ObjectStatements.of(step).stream().map(sql -> new Statement(sql, grants.contains(sql)));
    }

    private static Optional<Problem> functionIn(Failure failure) {
        Matcher function = MISSING_FUNCTION.matcher(String.valueOf(failure.getMessage()));
        return Errors.is(failure, "42883") && function.find()
                ? Optional.of(new Problem(
                        Reason.SERVER_NOT_PREPARED,
                        "it needs the " + function.group(1) + ", which the destination lacks",
                        "Create that in the destination"))
                : Optional.empty();
    }

    private void runAll(
            List<Statement> statements, @Nullable String schema, @Nullable String lease, Duration lockTimeout) {
        List<Statement> together = new ArrayList<>();
        for (Statement statement : statements) {
            String sql = statement.sql();
            boolean concurrent = CONCURRENT.matcher(sql).lookingAt();
            if (concurrent || VALIDATION.matcher(sql).lookingAt()) {
                // The locks of those before it must not be kept while it reads the table.
                commit(together, schema, lease, lockTimeout);
                together.clear();
            }
            if (concurrent) {
                try (Session session = server.ownSession()) {
                    if (lease != null) {
                        leases.requireOnSameServer(lease, session);
                    }
                    session.executeAlone(settings(schema, sql.startsWith("CREATE") ? BUILD_WAIT : lockTimeout), sql);
                }
            } else {
                together.add(statement);
            }
        }
        commit(together, schema, lease, lockTimeout);
    }

    private void commit(
            List<Statement> statements, @Nullable String schema, @Nullable String lease, Duration lockTimeout) {
        if (statements.isEmpty()) {
            return;
        }
        within(schema, lockTimeout, session -> {
            enlist(session, lease);
            for (Statement statement : statements) {
                Matcher creation = SCHEMA.matcher(statement.sql());
                // IF NOT EXISTS asks for the right to create even when there is nothing to do.
                if (!creation.matches()
                        || session.one(
                                "SELECT to_regnamespace(?) IS NULL", row -> row.getBoolean(1), creation.group(1))) {
                    execute(session, statement);
                }
            }
            session.commit();
            return session;
        });
    }

    /** A grant ends with its column or its role, as it would have if the view had stayed. */
    private static void execute(Session session, Statement statement) {
        if (!statement.grants()) {
            session.execute(statement.sql());
            return;
        }
        try {
            session.execute("SAVEPOINT granting; " + statement.sql() + "; RELEASE granting");
        } catch (Failure failure) {
            if (!Errors.is(failure, UNDEFINED_COLUMN, UNDEFINED_ROLE)) {
                throw failure;
            }
            session.execute("ROLLBACK TO granting; RELEASE granting");
        }
    }

    @Override
    public void advance(Map<ObjectName, Long> positions, String lease) {
        within(null, READ_WAIT, session -> {
            enlist(session, lease);
            positions.forEach((name, position) -> Sequences.advanceTo(session, name, position));
            session.commit();
            return session;
        });
    }

    @Override
    public void advancePastRows(Set<ObjectName> columns, String lease) {
        within(null, READ_WAIT, session -> {
            enlist(session, lease);
            for (ObjectName column : columns) {
                Long sequence = Sequences.of(session, column.table()).get(column.name());
                if (sequence != null) {
                    Sequences.advancePast(session, sequence, Sequences.highest(column));
                }
            }
            session.commit();
            return session;
        });
    }

    private void enlist(Session transaction, @Nullable String lease) {
        if (lease != null) {
            transaction.execute(AdvisoryLeases.enlist(lease));
            leases.requireOnSameServer(lease, transaction);
        }
    }

    /** Works in a transaction, which is rolled back unless the work commits it. */
    private <T> T within(@Nullable String schema, Duration lockTimeout, Function<Session, T> work) {
        try (Session session = server.session()) {
            session.execute("BEGIN; "
                    + settings(schema, lockTimeout).stream()
                            .map(setting -> "SET LOCAL " + setting)
                            .collect(joining("; ")));
            return work.apply(session);
        }
    }

    private static List<String> settings(@Nullable String schema, Duration lockTimeout) {
        return List.of(
                "lock_timeout = " + Math.min(Math.max(1, lockTimeout.toMillis()), Integer.MAX_VALUE),
                "search_path = " + (schema == null ? "''" : Sql.quote(schema) + ", public"));
    }
}
