package dev.schemahold.connectors.redshift;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.core.Reason;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** What Redshift's errors mean. Many of its own have the SQLSTATE XX000, and only their text tells them apart. */
final class RedshiftErrors {
    private static final Pattern CONFLICT =
            Pattern.compile("(?i)\\b1023\\b|\\b1018\\b|serializable isolation violation|concurrent transaction");
    private static final Pattern STORAGE = Pattern.compile(
            "(?i)S3ServiceException|Access ?Denied|not authorized to assume|default IAM role|IAM role|S3.*region");
    private static final Pattern QUOTA = Pattern.compile("(?i)usage limit|quota|disk full");

    private RedshiftErrors() {}

    static Refusals.Diagnosis diagnose(SQLException e) {
        String state = requireNonNullElse(e.getSQLState(), "");
        String text = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        if (state.startsWith("28")) {
            return new Refusals.Diagnosis(
                    Reason.AUTHENTICATION_FAILED, true, "Check the URL's user, and the password in the Secret");
        } else if (state.equals("3D000")) {
            return new Refusals.Diagnosis(Reason.INVALID_CONNECTION, true, "Check the URL's database");
        } else if (state.equals("42501")) {
            return Refusals.DENIED;
        } else if (state.startsWith("40")
                || state.equals("57014")
                || (state.equals("XX000") && CONFLICT.matcher(text).find())) {
            return Refusals.CONFLICT;
        } else if (state.startsWith("08") || state.startsWith("57P") || state.equals("53300")) {
            return new Refusals.Diagnosis(
                    Reason.UNREACHABLE,
                    true,
                    "It will be tried again. If it lasts, check the URL and the security group, and that the cluster is not paused");
        } else if (state.startsWith("53")
                || (state.equals("XX000") && QUOTA.matcher(text).find())) {
            return new Refusals.Diagnosis(
                    Reason.QUOTA_EXCEEDED, true, "Raise that limit or free some room, and delivery goes on");
        } else if (state.equals("XX000") && STORAGE.matcher(text).find()) {
            return new Refusals.Diagnosis(
                    Reason.PERMISSION_DENIED,
                    true,
                    "Let Redshift list and read the staging bucket, in its own region. Name a role that may in the URL's iamRole");
        } else if (state.equals("2BP01")) {
            return new Refusals.Diagnosis(Reason.STATEMENT_FAILED, true, "Drop what depends on the table first");
        }
        return state.startsWith("42") || state.startsWith("0A") || state.equals("3F000")
                ? Refusals.INVALID
                : Refusals.UNKNOWN;
    }
}
