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
    private final Repairs repairs = new Repairs();

    private final VerifiedTable verified;

    Tally(VerifiedTable verified) {
        this.verified = verified;
    }

    /** Says whether it counts as unexplained. */
    boolean add(Verification.Difference found) {
        Verification.Difference difference = verified.excused(found);
        boolean held = difference.hold() != null;
        if (!held) {
            repairs.add(difference);
        }
        if ((held ? ++explained : ++unexplained) <= KEPT) {
            kept.add(difference);
        }
        return !held;
    }

    Verification of(long rows) {
        return new Verification(
                verified.table().tracked().stream().toString(),
                rows,
                unexplained,
                explained,
                kept,
                verified.unread(),
                null,
                unexplained == 0 ? null : repairs.smallest(verified),
                null);
    }
}
