package dev.schemahold.connectors.iceberg.table;

import dev.schemahold.connectors.iceberg.files.Draft;
import java.util.function.IntFunction;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Keeps the order that someone has declared for a table's compaction, which Iceberg ties to the ids of its columns. */
final class SortOrders {
    private SortOrders() {}

    /**
     * Declares as much of an earlier order as still has its columns.
     *
     * @param successor gives the column that stands for the one that had an id, or null
     */
    static void restore(Draft draft, SortOrder order, IntFunction<Types.@Nullable NestedField> successor) {
        ReplaceSortOrder next = draft.table().replaceSortOrder();
        for (SortField field : order.fields()) {
            Types.NestedField column = successor.apply(field.sourceId());
            Transform<?, ?> transform = Transforms.fromString(field.transform().toString());
            if (column == null || !transform.canTransform(column.type())) {
                break;
            }
            Term term = Expressions.transform(draft.schema().findColumnName(column.fieldId()), transform);
            if (field.direction() == SortDirection.ASC) {
                next.asc(term, field.nullOrder());
            } else {
                next.desc(term, field.nullOrder());
            }
        }
        next.commit();
    }
}
