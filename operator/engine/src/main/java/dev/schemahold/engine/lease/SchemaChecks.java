package dev.schemahold.engine.lease;

/** Numbers a lease term's schema checks. A check is answered once the log has been delivered up to where it began. */
public final class SchemaChecks {
    private long asked;
    private long answered;
    private boolean wanted = true;
    private boolean urgent = true;

    /** Asks for a check that nobody need wait for. */
    public void want() {
        wanted = true;
    }

    /** Asks for a check without which the flow has not caught up, and gives its number. */
    public long need() {
        wanted = true;
        urgent = true;
        return asked + 1;
    }

    public boolean wanted() {
        return wanted;
    }

    public boolean urgent() {
        return urgent;
    }

    /** Notes that a check has read the catalog, and gives its number. */
    public long made() {
        wanted = false;
        urgent = false;
        return ++asked;
    }

    /** Notes that a check has found nothing that the log must be asked about. It takes no number. */
    public void pass() {
        wanted = false;
    }

    public long asked() {
        return asked;
    }

    public void answer(long token) {
        answered = Math.max(answered, token);
    }

    public boolean answered(long token) {
        return answered >= token;
    }
}
