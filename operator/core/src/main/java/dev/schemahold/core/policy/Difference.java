package dev.schemahold.core.policy;

/** The kinds of change at a source that a policy tells apart. */
public enum Difference {
    LATER_TABLE,
    COLUMN_ADDED,
    COLUMN_RENAMED,
    COLUMN_DROPPED,
    TYPE_WIDENED,
    TYPE_NARROWED,
    TYPE_CHANGED,
    /** An enum, a domain or a composite is still the column's type, and has another definition. */
    TYPE_REDEFINED,
    TABLE_RENAMED,
    TABLE_DROPPED,
    /** The key changed, or the table was replaced. */
    TABLE_IDENTITY
}
