package dev.schemahold.testkit.model;

import dev.schemahold.testkit.suite.End;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The model in the SQL of MySQL and MariaDB. */
public final class MySqlVocabulary implements Vocabulary {
    public MySqlVocabulary() {}

    @Override
    public String setUp() {
        return "DO 0";
    }

    @Override
    public String nextRevision() {
        return "UUID_SHORT() % 72057594037927936";
    }

    @Override
    public String type(Kind kind) {
        return switch (kind) {
            case INT -> "int";
            case BIGINT -> "bigint";
            case MONEY -> "decimal(14,2)";
            case DECIMAL -> "decimal(30,6)";
            case SHORT_TEXT -> "varchar(8)";
            case TEXT -> "text";
        };
    }

    @Override
    public String hex(String column) {
        return "HEX(" + column + ")";
    }

    @Override
    public String longText(int seed) {
        return "REPEAT('L" + seed + "', 900)";
    }

    @Override
    public String volatileDefault() {
        return "(id % 50 + 700)";
    }

    @Override
    public String logWholeRows(String table) {
        return "DO 0";
    }

    @Override
    public String widen(String table, String column, Kind to) {
        return "ALTER TABLE " + table + " MODIFY " + column + " " + type(to);
    }

    /** No ALTER computes values here, so the table is swapped for a copy, as an online schema change does it. */
    @Override
    public String rewrite(String table, String column, Kind to, int seed) {
        String copy = "_" + table + "_gho";
        String old = "_" + table + "_del";
        return String.join(
                "; ",
                "CREATE TABLE " + copy + " LIKE " + table,
                "INSERT INTO " + copy + " SELECT * FROM " + table,
                widen(copy, column, Kind.TEXT),
                "UPDATE " + copy + " SET " + column + " = CONCAT('" + (to.isText() ? "r" : "") + "', LENGTH(" + column
                        + ") + " + seed + "00 + id % 50)",
                widen(copy, column, to),
                "RENAME TABLE " + table + " TO " + old + ", " + copy + " TO " + table,
                "DROP TABLE " + old);
    }

    @Override
    public String replaceKey(String table, List<String> columns) {
        return "ALTER TABLE " + table + " DROP PRIMARY KEY, ADD PRIMARY KEY (" + String.join(", ", columns) + ")";
    }

    @Override
    public String partitions(String table, String stem) {
        return " PARTITION BY RANGE (id) (PARTITION %1$s0 VALUES LESS THAN (4), PARTITION %1$s1 VALUES LESS THAN (7), PARTITION %1$s2 VALUES LESS THAN MAXVALUE)"
                .formatted(stem);
    }

    @Override
    public String changePartition(String table, String stem, int number, String assignment, int choice) {
        return "ALTER TABLE " + table + " TRUNCATE PARTITION " + stem + number;
    }

    @Override
    public boolean hasColumnIds() {
        return false;
    }

    @Override
    public void disconnect(End end) {
        for (List<@Nullable String> session :
                end.query("SELECT id FROM information_schema.processlist WHERE user = '" + end.schema() + "'")) {
            try {
                end.administer("KILL " + session.get(0));
            } catch (IllegalStateException e) {
                if (!String.valueOf(e.getMessage()).contains("Unknown thread")) {
                    throw e;
                }
            }
        }
    }
}
