package dev.schemahold.engine.inspect;

import dev.schemahold.engine.report.Verification;
import java.util.ArrayList;
import java.util.List;

/** Counts a table's differences, and keeps the first of each kind. */
final class Tally {
    private static final int KEPT = 20;

    private final List<Verification.Difference> kept = new ArrayList<>();
    private long explained;
    private long unexplained;

    void add(Verification.Difference difference) {
        boolean held = difference.hold() != null;
        if ((held ? ++explained : ++unexplained) <= KEPT) {
            kept.add(difference);
        }
    }

    Verification of(VerifiedTable verified, long rows) {
        return new Verification(
                verified.table().tracked().stream().toString(),
                rows,
                unexplained,
                explained,
                kept,
                verified.unread(),
                null);
    }
}
