package dev.schemahold.connectors.jdbcsource.dialect;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.ServerReport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Gathers what a server lacks for mode cdc. */
public final class Preflight {
    private final List<Problem> problems = new ArrayList<>();

    /** Notes the problem unless the check holds. A check that the user may not make is a problem of its own. */
    public Preflight require(BooleanSupplier check, Reason reason, String happened, String next) {
        try {
            if (!check.getAsBoolean()) {
                problems.add(new Problem(reason, happened, next));
            }
        } catch (Failure failure) {
            if (failure.reason() != Reason.PERMISSION_DENIED) {
                throw failure;
            }
            problems.add(failure.problem());
        }
        return this;
    }

    public ServerReport report(String version) {
        return new ServerReport(version, problems.stream().distinct().toList());
    }
}
