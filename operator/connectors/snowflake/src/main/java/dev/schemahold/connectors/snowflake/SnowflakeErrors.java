package dev.schemahold.connectors.snowflake;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.core.Reason;
import java.sql.SQLException;

/** What Snowflake's error codes mean. The driver itself retries HTTP 429 and 5xx, and renews a session's token. */
final class SnowflakeErrors {
    private static final Refusals.Diagnosis SIGN_IN = new Refusals.Diagnosis(
            Reason.AUTHENTICATION_FAILED, true, "Check the URL's user and account, and the key or token in the Secret");

    private SnowflakeErrors() {}

    static Refusals.Diagnosis diagnose(SQLException e) {
        String state = requireNonNullElse(e.getSQLState(), "");
        return switch (e.getErrorCode()) {
            // The session has expired or was ended, and the next try signs in again.
            case 390111, 390112, 390113, 390114, 390115 -> Refusals.UNREACHABLE;
            case 625 -> Refusals.CONFLICT;
            case 606 ->
                new Refusals.Diagnosis(
                        Reason.UNREACHABLE,
                        true,
                        "Name a warehouse in the URL, grant USAGE on it, and resume it or set its AUTO_RESUME");
            case 90073, 90082 ->
                new Refusals.Diagnosis(
                        Reason.QUOTA_EXCEEDED,
                        true,
                        "Raise the resource monitor's quota or fix the account's billing, and delivery goes on");
            case 90105, 390201 ->
                new Refusals.Diagnosis(
                        Reason.INVALID_CONNECTION, true, "Check the URL's database, and grant USAGE on it");
            case 3001 -> Refusals.DENIED;
            // Snowflake does not tell what is missing from what may not be seen.
            case 2003, 2043 ->
                new Refusals.Diagnosis(
                        Reason.PERMISSION_DENIED,
                        true,
                        "If it exists, give the Connection's role the grants that the manual lists");
            case 200045 ->
                new Refusals.Diagnosis(
                        Reason.AUTHENTICATION_FAILED,
                        false,
                        "The private key cannot be read. Give a PKCS #8 key in PEM form in keyFrom, and any passphrase in passwordFrom");
            default -> {
                if (e.getErrorCode() / 10_000 == 39 || state.startsWith("28")) {
                    yield SIGN_IN;
                } else if (state.equals("42501")) {
                    yield Refusals.DENIED;
                } else if (state.startsWith("08") || state.startsWith("58") || state.equals("57014")) {
                    yield Refusals.UNREACHABLE;
                }
                yield state.startsWith("42") || state.startsWith("0A") ? Refusals.INVALID : Refusals.UNKNOWN;
            }
        };
    }
}
