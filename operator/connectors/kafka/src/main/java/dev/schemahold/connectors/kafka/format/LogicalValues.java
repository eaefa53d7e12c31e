package dev.schemahold.connectors.kafka.format;

import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;

/** Gives a plain value the class that a Struct wants for its schema. */
final class LogicalValues {
    private LogicalValues() {}

    static boolean has(Schema schema) {
        return schema.name() != null && schema.name().startsWith("org.apache.kafka.connect.data.");
    }

    static Object of(Schema schema, Object plain) {
        String name = schema.name();
        if (!has(schema)) {
            return plain;
        } else if (name.equals(Decimal.LOGICAL_NAME) && plain instanceof byte[] bytes) {
            if (schema.parameters() == null) {
                throw new DataException("A decimal has no scale");
            }
            return Decimal.toLogical(schema, bytes);
        } else if (name.equals(Date.LOGICAL_NAME) && plain instanceof Integer days) {
            return Date.toLogical(schema, days);
        } else if (name.equals(Time.LOGICAL_NAME) && plain instanceof Integer millis) {
            return Time.toLogical(schema, millis);
        }
        return name.equals(Timestamp.LOGICAL_NAME) && plain instanceof Long millis
                ? Timestamp.toLogical(schema, millis)
                : plain;
    }

    static Object whole(Schema schema, long number) {
        Number narrowed = switch (schema.type()) {
            case INT8 -> Byte.valueOf((byte) number);
            case INT16 -> Short.valueOf((short) number);
            case INT32 -> Integer.valueOf((int) number);
            default -> Long.valueOf(number);
        };
        if (narrowed.longValue() != number) {
            throw new DataException("A number is beyond its type");
        }
        return narrowed;
    }
}
