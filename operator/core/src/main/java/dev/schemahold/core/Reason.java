package dev.schemahold.core;

/** Why something is not working. Each is a condition reason, spelled as {@link #label()} gives it. */
public enum Reason {
    INVALID_CONNECTION(true),
    UNREACHABLE(false),
    AUTHENTICATION_FAILED(true),
    PERMISSION_DENIED(true),
    SERVER_NOT_PREPARED(true),
    TABLE_MISSING(true),
    TABLE_NOT_PREPARED(true),
    TABLE_TAKEN(true),
    INVALID_STREAM(true),
    LOCK_TIMEOUT(false),
    DESTINATION_CHANGED(false),
    STATEMENT_FAILED(true),
    LOG_LOST(true),
    LEASE_LOST(false),
    HELD_SIZE_LIMIT(true),
    NEWER_FORMAT(true),
    SUSPENDED(false),
    INTERNAL_ERROR(true),
    QUOTA_EXCEEDED(true);

    private final boolean needsPerson;

    Reason(boolean needsPerson) {
        this.needsPerson = needsPerson;
    }

    /** Whether trying again cannot help until someone changes something. Both kinds are tried again. */
    public boolean needsPerson() {
        return needsPerson;
    }

    /** Whether it is about a whole database, and not about the table that was being worked on. */
    public boolean isOutage() {
        return this == INVALID_CONNECTION
                || this == UNREACHABLE
                || this == AUTHENTICATION_FAILED
                || this == QUOTA_EXCEEDED
                || this == LEASE_LOST;
    }

    /** What such a problem means for the data, whatever it stops. A step that fails is undone, and nothing is skipped. */
    public String risk() {
        return this == LOG_LOST ? "Changes that the log no longer has cannot be replayed" : "No data is lost";
    }

    public String label() {
        return Spelling.upperCamel(this);
    }
}
