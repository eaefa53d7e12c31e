package dev.schemahold.connectors.iceberg.ddl;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.ObjectName;
import dev.schemahold.core.schema.TableFormat;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.Optional;

/** Shows steps in the manner of Spark's SQL. Nothing runs these: the library does what they say. */
final class Statements {

    private Statements() {}

    static String of(TableName table, Step step) {
        if (step instanceof Step.CreateTable create) {
            return "CREATE TABLE " + quote(table) + " ("
                    + create.columns().stream().map(Statements::definition).collect(joining(", ")) + ")"
                    + (create.key().isEmpty() ? "" : " IDENTIFIER FIELDS " + names(create.key()));
        }
        if (step instanceof Step.DropTable) {
            return "DROP TABLE " + quote(table);
        }
        return step instanceof Step.Truncate
                ? "TRUNCATE TABLE " + quote(table)
                : "ALTER TABLE " + quote(table) + " " + action(step);
    }

    static String comment(ObjectName name, Optional<String> text) {
        String literal = text.map(given -> "'" + given.replace("\\", "\\\\").replace("'", "\\'") + "'")
                .orElse("NULL");
        return name.kind() == ObjectName.Kind.COMMENT
                ? "COMMENT ON TABLE " + quote(name.table()) + " IS " + literal
                : "ALTER TABLE " + quote(name.table()) + " ALTER COLUMN " + quote(name.name()) + " COMMENT " + literal;
    }

    private static String action(Step step) {
        if (step instanceof Step.AddColumn add) {
            return "ADD COLUMN " + definition(add.column());
        } else if (step instanceof Step.DropColumn drop) {
            return "DROP COLUMN " + quote(drop.column());
        } else if (step instanceof Step.RenameColumn rename) {
            return "RENAME COLUMN " + quote(rename.from()) + " TO " + quote(rename.to());
        } else if (step instanceof Step.RenameTable rename) {
            return "RENAME TO " + quote(rename.to());
        } else if (step instanceof Step.AlterType alter) {
            return "ALTER COLUMN " + quote(alter.column()) + " TYPE " + alter.to();
        } else if (step instanceof Step.SetNullable set) {
            return "ALTER COLUMN " + quote(set.column()) + (set.nullable() ? " DROP" : " SET") + " NOT NULL";
        } else if (step instanceof Step.SetDefault set) {
            return "ALTER COLUMN " + quote(set.column())
                    + (set.value() == null ? " DROP DEFAULT" : " SET DEFAULT " + string(set.value()));
        } else if (step instanceof Step.SetKey set) {
            return set.columns().isEmpty() ? "DROP IDENTIFIER FIELDS" : "SET IDENTIFIER FIELDS " + names(set.columns());
        } else if (step instanceof Step.SetFormat set) {
            TableFormat format = set.format();
            return "SET FORMAT VERSION " + format.version() + ", WRITE MODE "
                    + (format.writeMode() == TableFormat.WriteMode.COPY_ON_WRITE ? "copyOnWrite" : "mergeOnRead")
                    + (format.partitions().isEmpty()
                            ? ", UNPARTITIONED"
                            : format.partitions().stream()
                                    .map(part -> part.of(quote(part.column())).toString())
                                    .collect(joining(", ", ", PARTITIONED BY (", ")")));
        }
        throw new IllegalArgumentException(
                "Iceberg has nothing like " + step.getClass().getSimpleName());
    }

    private static String definition(Column column) {
        return quote(column.name()) + " " + column.type()
                + (column.defaultValue() == null ? "" : " DEFAULT " + string(column.defaultValue()))
                + (column.nullable() ? "" : " NOT NULL");
    }

    private static String names(List<String> names) {
        return names.stream().map(Statements::quote).collect(joining(", "));
    }

    private static String string(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static String quote(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    private static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
