package dev.schemahold.core.plan;

/** Who has, in the destination, the name that a renamed table is to get. */
public enum NameUse {
    FREE,
    /** Another table of the flow, which the source has renamed too. */
    LEAVING,
    TAKEN
}
