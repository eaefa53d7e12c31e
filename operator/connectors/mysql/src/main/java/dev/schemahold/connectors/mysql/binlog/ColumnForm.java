package dev.schemahold.connectors.mysql.binlog;

import java.util.Arrays;
import java.util.Optional;

/** The forms in which the log stores a column, by their numbers in a table map. */
enum ColumnForm {
    TINY(1, 0),
    SHORT(2, 0),
    LONG(3, 0),
    FLOAT(4, 1),
    DOUBLE(5, 1),
    LONGLONG(8, 0),
    INT24(9, 0),
    DATE(10, 0),
    YEAR(13, 0),
    VARCHAR(15, 2),
    BIT(16, 2),
    TIMESTAMP(17, 1),
    DATETIME(18, 1),
    TIME(19, 1),
    JSON(245, 1),
    DECIMAL(246, 2),
    ENUM(247, 2),
    SET(248, 2),
    BLOB(252, 1),
    STRING(254, 2),
    GEOMETRY(255, 1);

    private final int number;
    private final int metadataBytes;

    ColumnForm(int number, int metadataBytes) {
        this.number = number;
        this.metadataBytes = metadataBytes;
    }

    static Optional<ColumnForm> of(int number) {
        return Arrays.stream(values()).filter(form -> form.number == number).findFirst();
    }

    int metadataBytes() {
        return metadataBytes;
    }

    /** Whether a table map says if it is unsigned. */
    boolean hasSign() {
        return switch (this) {
            case TINY, SHORT, LONG, FLOAT, DOUBLE, LONGLONG, INT24, YEAR, DECIMAL -> true;
            default -> false;
        };
    }

    /** Whether a table map lists its collation. Only MariaDB counts a geometry. */
    boolean hasCollation(boolean mariaDb) {
        return this == VARCHAR || this == BLOB || this == STRING || (this == GEOMETRY && mariaDb);
    }

    boolean hasLabels() {
        return this == ENUM || this == SET;
    }
}
