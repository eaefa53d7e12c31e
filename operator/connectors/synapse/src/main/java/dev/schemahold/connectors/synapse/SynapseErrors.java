package dev.schemahold.connectors.synapse;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.core.Reason;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;

/** What Synapse's error numbers mean. */
final class SynapseErrors {
    private SynapseErrors() {}

    static Refusals.Diagnosis diagnose(SQLException e) {
        String state = requireNonNullElse(e.getSQLState(), "");
        return switch (e.getErrorCode()) {
            case 18456 ->
                new Refusals.Diagnosis(
                        Reason.AUTHENTICATION_FAILED,
                        true,
                        "Check the URL's user and database, and the password in the Secret or the identity's user in that database");
            case 4060, 40615 ->
                new Refusals.Diagnosis(
                        Reason.INVALID_CONNECTION,
                        true,
                        "Check the URL's database, and the workspace's firewall rules");
            case 40892, 42108, 42109 ->
                new Refusals.Diagnosis(
                        Reason.UNREACHABLE, true, "Resume the pool if it is paused, and delivery goes on");
            case 40197, 40501, 40613, 49918, 49919, 49920, 10928, 10929 -> Refusals.UNREACHABLE;
            case 40544, 40552, 1105 ->
                new Refusals.Diagnosis(
                        Reason.QUOTA_EXCEEDED, true, "Scale the pool up or free some room, and delivery goes on");
            case 1205, 1222 -> Refusals.CONFLICT;
            case 229, 230, 262, 297, 300, 2760, 4834, 6004, 15247 -> Refusals.DENIED;
            case 105215, 105208 ->
                new Refusals.Diagnosis(
                        Reason.PERMISSION_DENIED,
                        false,
                        "Let the pool read the staging container: check the storage account's firewall, and keyFrom or else its hierarchical namespace and the role Storage Blob Data Contributor");
            case 102, 156, 207, 208, 2714, 3701, 3729, 4922, 5074, 103010 -> Refusals.INVALID;
            default ->
                e instanceof SQLTimeoutException || state.equals("HY008")
                        ? Refusals.CONFLICT
                        : state.startsWith("08") || e.getErrorCode() == 0 ? Refusals.UNREACHABLE : Refusals.UNKNOWN;
        };
    }
}
