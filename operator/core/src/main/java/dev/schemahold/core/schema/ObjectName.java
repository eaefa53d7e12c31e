package dev.schemahold.core.schema;

/**
 * Names a schema object: anything in a schema apart from a table's columns, their types and its key.
 *
 * @param table the table that it belongs to, or the view or sequence that it is
 * @param name its own, or its column's; empty where the table or view has only one of its kind
 */
public record ObjectName(Kind kind, TableName table, String name) {

    /** In the order in which objects are made. The first four are never objects, but objects use them. */
    public enum Kind {
        TABLE("table"),
        COLUMN("column"),
        TYPE("type"),
        FUNCTION("function"),
        SEQUENCE("sequence"),
        /** The column that takes a sequence with it when it is dropped. */
        SEQUENCE_OWNER("owner"),
        GENERATED("expression"),
        NOT_NULL("NOT NULL"),
        DEFAULT("default"),
        IDENTITY("identity"),
        KEY_NAME("key name"),
        INDEX("index"),
        /** A unique, check or exclusion constraint. */
        CONSTRAINT("constraint"),
        /** A row of a look-up table, named by {@link RowKey}. */
        ROW("row"),
        FOREIGN_KEY("foreign key"),
        VIEW("view"),
        COMMENT("comment"),
        COLUMN_COMMENT("column comment"),
        INDEX_COMMENT("index comment"),
        CONSTRAINT_COMMENT("constraint comment");

        private final String noun;

        Kind(String noun) {
            this.noun = noun;
        }

        /** What it is called in messages, and in stored records. */
        public String noun() {
            return noun;
        }

        /** Whether an object of this kind goes by its column's name. */
        public boolean isOfColumn() {
            return this == COLUMN
                    || this == GENERATED
                    || this == NOT_NULL
                    || this == DEFAULT
                    || this == IDENTITY
                    || this == COLUMN_COMMENT;
        }

        public boolean isComment() {
            return compareTo(COMMENT) >= 0;
        }
    }

    public static ObjectName of(Kind kind, TableName table) {
        return new ObjectName(kind, table, "");
    }

    public static ObjectName column(TableName table, String column) {
        return new ObjectName(Kind.COLUMN, table, column);
    }

    public ObjectName as(Kind other) {
        return new ObjectName(other, table, name);
    }

    /** Its kind and name, without its table. */
    public String label() {
        return switch (kind) {
            case COLUMN_COMMENT, INDEX_COMMENT, CONSTRAINT_COMMENT -> "comment on " + name;
            case GENERATED, NOT_NULL, DEFAULT, IDENTITY -> kind.noun + " of " + name;
            default -> name.isEmpty() ? kind.noun : kind.noun + " " + name;
        };
    }

    @Override
    public String toString() {
        return switch (kind) {
            case TABLE, TYPE, SEQUENCE, VIEW, FUNCTION -> "the " + kind.noun + " " + table + name;
            case COLUMN -> "the column " + table + "." + name;
            default -> "the " + label() + " in " + table;
        };
    }
}
