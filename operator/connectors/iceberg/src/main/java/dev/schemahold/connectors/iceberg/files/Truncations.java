package dev.schemahold.connectors.iceberg.files;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.math.BigDecimal;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types;

/**
 * Iceberg's {@code truncate} rounds down, and so leaves a type near its lowest value. A whole number then wraps around, so that readers who
 * filter by it skip the row, and a decimal cannot be written.
 */
final class Truncations {
    private Truncations() {}

    static void requireWithinTypes(PartitionSpec spec, StructLike partition) {
        for (int i = 0; i < partition.size(); i++) {
            PartitionField field = spec.fields().get(i);
            String transform = field.transform().toString();
            if (transform.startsWith("truncate") && partition.get(i, Object.class) instanceof Number start) {
                boolean within = start instanceof BigDecimal decimal
                        ? decimal.precision()
                                <= ((Types.DecimalType) spec.schema().findType(field.sourceId())).precision()
                        : start.longValue() % Integer.parseInt(transform.replaceAll("\\D", "")) == 0;
                if (!within) {
                    throw new Failure(
                            Reason.INVALID_STREAM,
                            "A value of " + spec.schema().findColumnName(field.sourceId())
                                    + " is too low to be truncated within its type",
                            "Change partitionBy");
                }
            }
        }
    }
}
