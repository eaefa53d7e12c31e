package dev.schemahold.core.messages;

import static dev.schemahold.core.hold.Scope.CELL;
import static dev.schemahold.core.hold.Scope.COLUMN;
import static dev.schemahold.core.hold.Scope.OBJECT;
import static dev.schemahold.core.hold.Scope.PIPELINE;
import static dev.schemahold.core.hold.Scope.ROW;
import static dev.schemahold.core.hold.Scope.TABLE;

import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hold for each kind of change in each scope that it can have. A planner adds why it is held, and may add advice. */
final class SampleHolds {
    private static final String ORDERS = "shop.orders";

    private record Sample(
            @Nullable String column,
            @Nullable String from,
            @Nullable String to,
            List<Scope> scopes) {}

    private SampleHolds() {}

    static String text() {
        var text = new StringBuilder();
        for (Change.Kind kind : Change.Kind.values()) {
            Sample sample = sample(kind);
            Change change = new Change(kind, sample.column(), sample.from(), sample.to());
            for (Scope scope : sample.scopes()) {
                Finding finding = Finding.of("", scope, change, "", List.of(Action.APPLY));
                text.append("\n%s, scope %s\n%s"
                        .formatted(
                                kind.label(),
                                scope.label(),
                                finding.message().inTwoLines().indent(2)));
            }
        }
        return text.toString();
    }

    private static Sample sample(Change.Kind kind) {
        return switch (kind) {
            case TABLE_ADDED, TABLE_MISSING, TABLE_DIVERGED -> ofTable(null, ORDERS, TABLE);
            case TABLE_DROPPED, TABLE_REPLACED, TABLE_TRUNCATED, ROWS_MISSING -> ofTable(ORDERS, null, TABLE);
            case TABLE_RENAMED -> ofTable(ORDERS, "shop.sales", TABLE);
            case NAME_COLLISION -> ofTable("shop.Orders", ORDERS, TABLE);
            case TABLE_EXISTS -> ofTable(null, ORDERS, PIPELINE);
            case ROWS_NOT_SENT, ROWS_REPEATED, KEY_MISSING, MESSAGE_UNREADABLE -> ofTable("orders", null, ROW);
            case FILTER_CHANGED -> ofTable(null, "row.amount > 0", TABLE);
            case FILTER_FAILED -> ofTable("row.amount > 0", null, TABLE);
            case KEY_CHANGED, KEY_NOT_UNIQUE -> ofTable("(id)", "(id, region)", TABLE);
            case ROWS_UNMATCHED, ROW_MOVED -> ofTable(null, "note", TABLE);
            case TOO_MANY_COLUMNS -> ofTable(null, "note, tax", COLUMN, ROW, TABLE);
            case COLUMN_ADDED, COLUMN_MISSING, COLUMN_DROPPED, COLUMN_ALTERED ->
                ofColumn("integer", "bigint", COLUMN, TABLE);
            case VALUES_REWRITTEN, VALUES_UNCERTAIN -> ofColumn("integer", null, TABLE);
            case COLUMN_RENAMED -> ofColumn("total", "amount", COLUMN, TABLE);
            case COLUMN_EXCLUDED -> ofColumn("integer", null, COLUMN);
            case COLUMN_MASKED -> ofColumn("amount__v2", null, COLUMN, TABLE);
            case TYPE_WIDENED -> ofColumn("integer", "bigint", COLUMN, ROW, TABLE);
            case TYPE_NARROWED -> ofColumn("bigint", "integer", COLUMN, ROW, TABLE);
            case TYPE_CHANGED -> ofColumn("integer", "text", CELL, COLUMN, ROW, TABLE);
            case VALUE_DOES_NOT_FIT -> ofColumn("bigint", "integer", CELL, ROW);
            case OBJECT_ADDED, OBJECT_CHANGED, OBJECT_DROPPED, OBJECT_DRIFTED, CONSTRAINT_VIOLATED ->
                new Sample("constraint positive", "CHECK (amount >= 0)", "CHECK (amount > 0)", List.of(OBJECT));
            case LOG_LOST, SERVER_CHANGED -> ofTable(null, null, PIPELINE);
        };
    }

    private static Sample ofTable(@Nullable String from, @Nullable String to, Scope... scopes) {
        return new Sample(null, from, to, List.of(scopes));
    }

    private static Sample ofColumn(String from, @Nullable String to, Scope... scopes) {
        return new Sample("amount", from, to, List.of(scopes));
    }
}
