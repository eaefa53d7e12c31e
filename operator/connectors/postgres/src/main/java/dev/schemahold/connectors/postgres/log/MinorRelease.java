package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.util.Map;

/** A server's version, and the faults that its logical decoding is known to have. */
record MinorRelease(int major, int minor) {
    /** The releases that began to pass each change of the catalog on to the transactions that are being decoded. */
    private static final Map<Integer, Integer> SHARES_INVALIDATIONS = Map.of(14, 18, 15, 13, 16, 9, 17, 5);

    static MinorRelease of(Session session) {
        return new MinorRelease(session.majorVersion(), session.minorVersion());
    }

    /** Whether a transaction that writes a table both before and after it is published cannot hide the table's later changes. */
    boolean publishesBesideWriters() {
        return minor >= SHARES_INVALIDATIONS.getOrDefault(major, 0);
    }

    /** The first of those releases passed the same changes on again and again, until the server could allocate no more. */
    Failure explain(Failure failure) {
        return minor == SHARES_INVALIDATIONS.getOrDefault(major, -1) && Errors.is(failure, "XX000", "53200")
                ? new Failure(
                        Reason.SERVER_NOT_PREPARED,
                        "PostgreSQL " + major + "." + minor
                                + " failed while decoding its log. That release can run out of memory there when the catalog changes beside open transactions",
                        "Upgrade it to " + major + "." + (minor + 1) + " or later",
                        failure.getCause())
                : failure;
    }
}
