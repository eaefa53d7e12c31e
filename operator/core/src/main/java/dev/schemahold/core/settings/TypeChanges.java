package dev.schemahold.core.settings;

/** Whether an existing destination column may be altered without a person. */
public enum TypeChanges {
    REFUSE,
    /** Only by an exact widening for which the destination writes no row again. */
    WITHOUT_REWRITE,
    ALLOW;

    /** What this comes to for one widening. It stays {@link #WITHOUT_REWRITE} only for one that it does not allow. */
    public TypeChanges forWidening(boolean rewrites) {
        return this == WITHOUT_REWRITE && !rewrites ? ALLOW : this;
    }
}
