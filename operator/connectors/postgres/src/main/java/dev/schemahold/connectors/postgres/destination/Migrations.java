package dev.schemahold.connectors.postgres.destination;

import dev.schemahold.connectors.postgres.ddl.PostgresDialect;
import dev.schemahold.connectors.postgres.ddl.TypeStatements;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Migration;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.Values;
import dev.schemahold.spi.state.StateStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a migration's statements in a transaction, and explains the refusals that only a person can mend. */
final class Migrations {
    private static final Pattern CREATE_VIEW =
            Pattern.compile("CREATE (?:MATERIALIZED )?VIEW ((?:\"[^\"]*\"|[^\" ])+)");

    private Migrations() {}

    /** Commits the changes of enums' labels by themselves, so that the transaction can use them. Planning again finds them done. */
    private static List<String> commitLabels(Server server, Migration migration) {
        List<String> sql = new ArrayList<>();
        Set<TableName> created = new HashSet<>();
        for (Step step : migration.steps()) {
            if (step instanceof Step.CreateType create) {
                created.add(create.type().name());
            } else if (step instanceof Step.RedefineType redefine
                    && !created.contains(redefine.from().name())) {
                sql.addAll(TypeStatements.ofLabels(redefine));
            }
        }
        if (!sql.isEmpty()) {
            try (Session own = server.session()) {
                own.execute("BEGIN; " + String.join("; ", sql));
                own.commit();
            }
        }
        return sql;
    }

    private static void dropIfUnused(Session session, String sql) {
        try {
            session.execute("SAVEPOINT dropping; " + sql + "; RELEASE dropping");
        } catch (Failure e) {
            if (!Errors.is(e, "2BP01")) {
                throw e;
            }
            session.execute("ROLLBACK TO dropping; RELEASE dropping");
        }
    }

    static void run(Server server, Session session, Migration migration) {
        List<String> committed = commitLabels(server, migration);
        Set<String> drops = new HashSet<>();
        Map<String, String> schemas = new HashMap<>();
        schemas.put(
                PostgresDialect.createSchema(migration.table().schema()),
                migration.table().schema());
        for (Step step : migration.steps()) {
            if (step instanceof Step.RenameTable rename) {
                schemas.put(
                        PostgresDialect.createSchema(rename.to().schema()),
                        rename.to().schema());
            } else if (step instanceof Step.CreateType create) {
                schemas.put(
                        PostgresDialect.createSchema(create.type().name().schema()),
                        create.type().name().schema());
            } else if (step instanceof Step.DropType drop) {
                drops.add(TypeStatements.drop(drop));
            }
        }
        for (String sql : migration.sql()) {
            String schema = schemas.get(sql);
            if (schema != null) {
                createSchema(session, schema, sql);
            } else if (drops.contains(sql)) {
                dropIfUnused(session, sql);
            } else if (!committed.contains(sql)) {
                execute(session, sql, migration);
            }
        }
        if (migration.table().schema().equals(StateStore.SCHEMA)) {
            compressQuickly(session, migration);
        }
    }

    /** The server's default method would take longer over a spool's entries than applying them does. */
    private static void compressQuickly(Session session, Migration migration) {
        List<Column> large = migration.steps().stream()
                .flatMap(step -> step instanceof Step.CreateTable create ? create.columns().stream() : Stream.empty())
                .filter(column -> column.type().values() instanceof Values.Bytes)
                .toList();
        if (!large.isEmpty()
                && session.one(
                        "SELECT 'lz4' = ANY (enumvals) FROM pg_settings WHERE name = 'default_toast_compression'",
                        row -> row.getBoolean(1))) {
            session.execute("ALTER TABLE " + Sql.quote(migration.table()) + " "
                    + Sql.list(large, column -> "ALTER " + Sql.quote(column.name()) + " SET COMPRESSION lz4"));
        }
    }

    /** A view that cannot be made again is no sign that the table has changed, and trying again would not help. */
    private static void execute(Session session, String sql, Migration migration) {
        try {
            session.execute(sql);
        } catch (Failure e) {
            Matcher view = CREATE_VIEW.matcher(sql);
            boolean rebuilding =
                    view.lookingAt() && migration.steps().stream().noneMatch(Step.CreateView.class::isInstance);
            if (rebuilding && e.reason() == Reason.STATEMENT_FAILED && e.getCause() != null) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "The view " + view.group(1) + " could not be made again after the change: "
                                + e.getCause().getMessage(),
                        "Change or drop that view first");
            }
            if (Errors.is(e, "42710") && (sql.startsWith("CREATE TYPE ") || sql.startsWith("CREATE DOMAIN "))) {
                throw new Failure(
                        Reason.DESTINATION_CHANGED, "Someone else has just made one of its types", Problem.RETRIED);
            }
            if (Errors.is(e, "23514") && sql.contains(PostgresDialect.EXACTNESS_CHECK)) {
                throw new Failure(
                        Reason.STATEMENT_FAILED,
                        "The conversion would round or trim a stored value",
                        "Correct such values first, or keep the column as it is");
            }
            throw e;
        }
    }

    /** IF NOT EXISTS asks for the right to create even when there is nothing to do, and fails if it loses a race. */
    private static void createSchema(Session session, String schema, String sql) {
        if (!session.query(
                        Session.repeated("SELECT 1 FROM pg_namespace WHERE nspname = ?"), row -> row.getInt(1), schema)
                .isEmpty()) {
            return;
        }
        try {
            session.execute("SAVEPOINT creating; " + sql + "; RELEASE creating");
        } catch (Failure e) {
            if (!Errors.is(e, Errors.UNIQUE_VIOLATION, "42P06")) {
                throw e;
            }
            session.execute("ROLLBACK TO creating; RELEASE creating");
        }
    }
}
