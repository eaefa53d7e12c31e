package dev.schemahold.engine.flow;

/** Numbers a tenure's schema checks. A check is answered once the log has been delivered up to where it began. */
final class Checks {
    private long asked;
    private long answered;
    private boolean wanted = true;
    private boolean urgent = true;

    /** Asks for a check that nobody need wait for. */
    void want() {
        wanted = true;
    }

    /** Asks for a check without which the flow has not caught up, and gives its number. */
    long need() {
        wanted = true;
        urgent = true;
        return asked + 1;
    }

    boolean wanted() {
        return wanted;
    }

    boolean urgent() {
        return urgent;
    }

    /** Notes that a check has read the catalog, and gives its number. */
    long made() {
        wanted = false;
        urgent = false;
        return ++asked;
    }

    /** Notes that a check has found nothing that the log must be asked about. It takes no number. */
    void pass() {
        wanted = false;
    }

    long asked() {
        return asked;
    }

    void answer(long token) {
        answered = Math.max(answered, token);
    }

    boolean answered(long token) {
        return answered >= token;
    }
}
