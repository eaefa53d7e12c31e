package dev.schemahold.connectors.warehouse.remote;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words a warehouse's errors. An answer may quote a row, so it is passed on only where it is known not to. */
public final class Refusals {
    /** For an error that the connector does not know. */
    public static final Diagnosis UNKNOWN = new Diagnosis(
            Reason.STATEMENT_FAILED,
            false,
            "Look for the error in the warehouse's query history, as its text may quote a row and is not shown here. schemahold check tests the Connection");

    /** For a statement that it did not understand, or that names what is not there. */
    public static final Diagnosis INVALID = new Diagnosis(
            Reason.STATEMENT_FAILED,
            true,
            "Check the types and defaults that the Pipeline gives, and then run schemahold check");

    /** For a warehouse that cannot be reached, or is busy. */
    public static final Diagnosis UNREACHABLE = new Diagnosis(
            Reason.UNREACHABLE,
            true,
            "It will be tried again. If it lasts, check the URL, the network and the service's status");

    /** For a right that the user lacks. */
    public static final Diagnosis DENIED = new Diagnosis(
            Reason.PERMISSION_DENIED,
            true,
            "Give the Connection's user the grants that the manual's page for this warehouse lists");

    /** For a transaction that lost to another. */
    public static final Diagnosis CONFLICT = new Diagnosis(
            Reason.LOCK_TIMEOUT,
            true,
            "It will be tried again. If it lasts, end the other transaction that is using the table");

    private static final Pattern DDL = Pattern.compile("(BEGIN; )?(ALTER|CREATE|COMMENT|DROP|RENAME|EXEC|IF) ");
    private static final Pattern SIGNATURE = Pattern.compile("(?i)\\b(sig|signature|token)=[^&'\\s]+");
    private static final int LONGEST = 2000;

    private final String product;
    private final List<String> secrets;

    /**
     * What an error means.
     *
     * @param quotable whether its text has no value of a row
     */
    public record Diagnosis(Reason reason, boolean quotable, String advice) {}

    public Refusals(String product, Endpoint endpoint, @Nullable String password) {
        this.product = product;
        ObjectStore.AccessKey key =
                endpoint.objectStore() == null ? null : endpoint.objectStore().accessKey();
        secrets = Stream.of(
                        password,
                        endpoint.key(),
                        key == null ? null : key.id(),
                        key == null ? null : key.secret(),
                        key == null ? null : key.sessionToken())
                .filter(secret -> secret != null && !secret.isEmpty())
                .map(Objects::requireNonNull)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** It has no cause, as a driver's own exception may hold anything. */
    public Failure of(
            Diagnosis diagnosis, String code, @Nullable String answer, @Nullable String sql, boolean verbose) {
        String said = (verbose || diagnosis.quotable()) && answer != null
                ? ": " + shown(answer).replaceFirst("\\.$", "")
                : "";
        String statement = sql != null
                        && (verbose
                                || (!diagnosis.reason().isOutage()
                                        && DDL.matcher(sql).lookingAt()))
                ? ". The statement was: " + shown(sql)
                : "";
        return new Failure(
                diagnosis.reason(),
                "A request to " + product + " failed with the error " + code + said + statement,
                verbose && diagnosis.equals(UNKNOWN) ? "Please report it" : diagnosis.advice());
    }

    private String shown(String text) {
        String clean = text;
        for (String secret : secrets) {
            // Taken out of other words too, a short one could be read from the gaps.
            clean = clean.replaceAll("(?<![A-Za-z0-9])" + Pattern.quote(secret) + "(?![A-Za-z0-9])", "...");
        }
        clean = SIGNATURE
                .matcher(clean)
                .replaceAll("$1=...")
                .replaceAll("\\s+", " ")
                .strip();
        return clean.length() > LONGEST ? clean.substring(0, LONGEST) + "..." : clean;
    }
}
