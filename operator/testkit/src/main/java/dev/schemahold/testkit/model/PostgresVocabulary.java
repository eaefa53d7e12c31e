package dev.schemahold.testkit.model;

import static java.util.stream.Collectors.joining;

import dev.schemahold.testkit.suite.End;
import java.util.List;
import java.util.stream.IntStream;

/** The model in PostgreSQL's SQL. */
public final class PostgresVocabulary implements Vocabulary {
    private static final List<String> BOUNDS =
            List.of(" FOR VALUES FROM (0) TO (4)", " FOR VALUES FROM (4) TO (7)", " FOR VALUES FROM (7) TO (MAXVALUE)");

    public PostgresVocabulary() {}

    @Override
    public String setUp() {
        return "CREATE SEQUENCE revision";
    }

    @Override
    public String nextRevision() {
        return "nextval('revision')";
    }

    @Override
    public String type(Kind kind) {
        return switch (kind) {
            case INT -> "int";
            case BIGINT -> "bigint";
            case MONEY -> "numeric(14,2)";
            case DECIMAL -> "numeric";
            case SHORT_TEXT -> "varchar(8)";
            case TEXT -> "text";
        };
    }

    @Override
    public String hex(String column) {
        return "encode(" + column + ", 'hex')";
    }

    @Override
    public String longText(int seed) {
        return "(SELECT 'L" + seed + "' || string_agg(md5(g::text), '') FROM generate_series(1, 90) g)";
    }

    @Override
    public String volatileDefault() {
        return "(random() * 1000000)::int";
    }

    @Override
    public String logWholeRows(String table) {
        return "ALTER TABLE " + table + " REPLICA IDENTITY FULL";
    }

    @Override
    public String widen(String table, String column, Kind to) {
        return "ALTER TABLE " + table + " ALTER " + column + " TYPE " + type(to);
    }

    @Override
    public String rewrite(String table, String column, Kind to, int seed) {
        return widen(table, column, to) + " USING " + (to.isText() ? "'r' || " : "") + "(length(" + column
                + "::text) + " + seed + "00 + id % 50)";
    }

    @Override
    public String replaceKey(String table, List<String> columns) {
        return "DO $$ BEGIN EXECUTE format('ALTER TABLE " + table + " DROP CONSTRAINT %I, ADD PRIMARY KEY ("
                + String.join(", ", columns) + ")', (SELECT conname FROM pg_constraint WHERE conrelid = '" + table
                + "'::regclass AND contype = 'p')); END $$";
    }

    @Override
    public String partitions(String table, String stem) {
        return " PARTITION BY RANGE (id)"
                + IntStream.range(0, BOUNDS.size())
                        .mapToObj(number -> "; " + partition(table, stem, number))
                        .collect(joining());
    }

    private String partition(String table, String stem, int number) {
        return "CREATE TABLE " + stem + number + " PARTITION OF " + table + BOUNDS.get(number) + "; "
                + logWholeRows(stem + number);
    }

    @Override
    public String changePartition(String table, String stem, int number, String assignment, int choice) {
        String name = stem + number;
        return switch (choice % 3) {
            case 0 -> "TRUNCATE TABLE " + name;
            case 1 -> "DROP TABLE " + name + "; " + partition(table, stem, number);
            default ->
                "ALTER TABLE " + table + " DETACH PARTITION " + name + "; UPDATE " + name + " SET " + assignment
                        + "; ALTER TABLE " + table + " ATTACH PARTITION " + name + BOUNDS.get(number);
        };
    }

    @Override
    public boolean hasColumnIds() {
        return true;
    }

    @Override
    public void disconnect(End end) {
        end.query(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'schemahold'");
    }
}
