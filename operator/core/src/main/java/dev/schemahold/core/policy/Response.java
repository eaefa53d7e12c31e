package dev.schemahold.core.policy;

/** What is done about a {@link Difference}. */
public enum Response {
    /** Make the same change in the destination. For a drop, or a table's rename, the destination's settings say what that is. */
    CARRY,
    /** Send the column's values to a new column. */
    VERSION,
    /** Leave the destination as it is. */
    KEEP,
    /** Leave the destination as it is and ask a person. Every value keeps flowing. */
    HOLD_CHANGE,
    /** Ask a person now, and park the values that do not fit. */
    HOLD_MISFITS,
    /** Park the values that do not fit, and ask a person when there is one. */
    HOLD_FIRST_MISFIT,
    /** Ask a person, and park every value of the column. */
    HOLD_COLUMN,
    /** Ask a person, and keep back everything that happens to the table. */
    HOLD_TABLE
}
