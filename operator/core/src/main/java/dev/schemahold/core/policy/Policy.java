package dev.schemahold.core.policy;

import dev.schemahold.core.settings.SchemaPolicy;
import dev.schemahold.core.settings.TypeChanges;

/** The change table. Only {@link TypeChanges#ALLOW} allows a widening: see {@link TypeChanges#forWidening}. */
public final class Policy {
    private Policy() {}

    public static Response decide(SchemaPolicy policy, TypeChanges typeChanges, Difference difference) {
        if (policy == SchemaPolicy.BLOCK) {
            return Response.HOLD_TABLE;
        }
        boolean versions = policy == SchemaPolicy.VERSION;
        return switch (difference) {
            case LATER_TABLE -> carriedUnless(policy, Response.HOLD_TABLE, Response.KEEP);
            case COLUMN_ADDED -> carriedUnless(policy, Response.HOLD_COLUMN, Response.KEEP);
            case COLUMN_RENAMED, COLUMN_DROPPED -> carriedUnless(policy, Response.HOLD_CHANGE, Response.KEEP);
            case TYPE_WIDENED -> widened(policy, typeChanges);
            case TYPE_REDEFINED -> carriedUnless(policy, Response.HOLD_MISFITS, Response.HOLD_FIRST_MISFIT);
            case TYPE_NARROWED -> versions ? Response.VERSION : Response.KEEP;
            case TYPE_CHANGED -> {
                if (policy == SchemaPolicy.IGNORE) {
                    yield Response.HOLD_FIRST_MISFIT;
                }
                yield versions ? Response.VERSION : Response.HOLD_COLUMN;
            }
            case TABLE_RENAMED -> carriedUnless(policy, Response.HOLD_TABLE, Response.HOLD_TABLE);
            case TABLE_DROPPED -> carriedUnless(policy, Response.HOLD_TABLE, Response.KEEP);
            case TABLE_IDENTITY -> Response.HOLD_TABLE;
        };
    }

    private static Response widened(SchemaPolicy policy, TypeChanges typeChanges) {
        Response held = typeChanges == TypeChanges.WITHOUT_REWRITE ? Response.HOLD_FIRST_MISFIT : Response.HOLD_MISFITS;
        Response refused = policy == SchemaPolicy.VERSION ? Response.VERSION : held;
        Response carried = carriedUnless(policy, Response.HOLD_MISFITS, Response.HOLD_FIRST_MISFIT);
        return carried == Response.CARRY && typeChanges != TypeChanges.ALLOW ? refused : carried;
    }

    private static Response carriedUnless(SchemaPolicy policy, Response quarantined, Response ignored) {
        return switch (policy) {
            case ACCEPT, VERSION -> Response.CARRY;
            case QUARANTINE -> quarantined;
            case BLOCK -> Response.HOLD_TABLE;
            case IGNORE -> ignored;
        };
    }
}
