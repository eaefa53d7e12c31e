package dev.schemahold.connectors.mysql.binlog;

import dev.schemahold.connectors.sql.mysql.MySqlTypes;
import dev.schemahold.core.type.DataType;
import java.util.List;

/**
 * A column as a table map describes it.
 *
 * @param size a length in bytes or bits, the bytes of a length, or the digits of a decimal or a fraction, as its form has it
 */
record LoggedColumn(
        String name,
        ColumnForm form,
        int size,
        int scale,
        boolean unsigned,
        Charsets.Encoding encoding,
        List<String> labels,
        int geometry) {
    private static final List<String> SIZES = List.of("tiny", "", "medium", "long");

    boolean isBinary() {
        return encoding.equals(Charsets.Encoding.BINARY);
    }

    /** Its type, as far as the log tells it. */
    DataType type() {
        if (form.hasLabels()) {
            return MySqlTypes.listed(form == ColumnForm.ENUM ? "enum" : "set", labels);
        }
        String length = "(" + size / encoding.width() + ")";
        String sql = switch (form) {
            case TINY -> "tinyint";
            case SHORT -> "smallint";
            case INT24 -> "mediumint";
            case LONG -> "int";
            case LONGLONG -> "bigint";
            case DECIMAL -> "decimal(" + size + "," + scale + ")";
            case BIT, TIMESTAMP, DATETIME, TIME -> form.name() + "(" + size + ")";
            case VARCHAR -> (isBinary() ? "varbinary" : "varchar") + length;
            case STRING -> (isBinary() ? "binary" : "char") + length;
            case BLOB -> SIZES.get(size - 1) + (isBinary() ? "blob" : "text");
            case GEOMETRY -> MySqlTypes.SPATIAL.get(geometry);
            default -> form.name();
        };
        DataType type = MySqlTypes.read(
                sql + (unsigned && form != ColumnForm.YEAR ? " unsigned" : ""), isBinary() ? null : encoding.name());
        if (type == null) {
            throw Dump.damaged("a column has the impossible type " + sql);
        }
        return type;
    }
}
