package dev.schemahold.connectors.bigquery;

import com.google.api.client.googleapis.json.GoogleJsonError;
import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.FileContent;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.BigqueryRequest;
import com.google.api.services.bigquery.model.ErrorProto;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobReference;
import com.google.auth.Retryable;
import dev.schemahold.connectors.warehouse.remote.Refusals;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls BigQuery for one session. It tries again where Google says that may help, and never so that a job could run twice. */
final class Api {
    static final Pattern SESSION_GONE =
            Pattern.compile("(?s)Session .* (has expired|is terminated|has been terminated)");

    private static final int TRIES = 6;
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_POLL_MILLIS = 2000;
    private static final Set<String> PASSING = Set.of(
            "backendError",
            "internalError",
            "rateLimitExceeded",
            "jobBackendError",
            "jobInternalError",
            "jobRateLimitExceeded");
    private static final Pattern CONFLICT =
            Pattern.compile("(?i)concurrent update|could not serialize|transaction is aborted|too many DML statements");
    private static final Pattern INVALID = Pattern.compile(
            "(Syntax error|Unrecognized name|Not found|Already Exists|Function not found|No matching signature|Invalid field name|ALTER TABLE|Column ).*",
            Pattern.DOTALL);

    private final Bigquery client;
    private final String project;
    private final Refusals refusals;
    private boolean verbose;

    /** One request. */
    @FunctionalInterface
    interface Call<T> {
        BigqueryRequest<T> on(Bigquery client) throws IOException;
    }

    Api(Bigquery client, String project, Refusals refusals) {
        this.client = client;
        this.project = project;
        this.refusals = refusals;
    }

    String project() {
        return project;
    }

    void verbose(boolean showsAll) {
        verbose = showsAll;
    }

    /** Empty where the answer has this HTTP status. */
    <T> Optional<T> unless(int status, Call<T> call) {
        for (int attempt = 1; ; attempt++) {
            Failure failure;
            try {
                return Optional.ofNullable(call.on(client).execute());
            } catch (GoogleJsonResponseException e) {
                if (e.getStatusCode() == status) {
                    return Optional.empty();
                }
                Optional<GoogleJsonError> details = Optional.ofNullable(e.getDetails());
                String reason = details.map(GoogleJsonError::getErrors)
                        .flatMap(errors -> errors.stream().findFirst())
                        .map(GoogleJsonError.ErrorInfo::getReason)
                        .orElse("HTTP " + e.getStatusCode());
                boolean passing = PASSING.contains(reason)
                        || e.getStatusCode() >= 500
                        || (e.getStatusCode() == 429 && !reason.equals("quotaExceeded"));
                String message = details.map(GoogleJsonError::getMessage).orElse("");
                failure = refusals.of(
                        passing
                                ? Refusals.UNREACHABLE
                                : e.getStatusCode() == 401 ? Project.SIGN_IN : diagnose(reason, message),
                        reason,
                        message,
                        null,
                        verbose);
                if (!passing) {
                    throw failure;
                }
            } catch (IOException e) {
                if (e instanceof Retryable answer && !answer.isRetryable()) {
                    throw refusals.of(Project.SIGN_IN, "from its token service", e.getMessage(), null, false);
                }
                failure = refusals.of(Refusals.UNREACHABLE, e.getClass().getSimpleName(), e.getMessage(), null, false);
            }
            if (attempt == TRIES) {
                throw failure;
            }
            pause(FIRST_PAUSE_MILLIS << (attempt - 1));
        }
    }

    <T> T call(Call<T> call) {
        return unless(0, call).orElseThrow();
    }

    /**
     * Runs a job to its end. A request that is sent again has the same id, which BigQuery refuses if it has the job already.
     *
     * @param repeatable whether a job that failed for a passing reason, and so did nothing, may be followed by another
     */
    Job run(JobConfiguration configuration, String location, @Nullable Path upload, boolean repeatable) {
        for (int attempt = 1; ; attempt++) {
            String id = "schemahold_" + UUID.randomUUID();
            Job job = new Job()
                    .setConfiguration(configuration)
                    .setJobReference(new JobReference()
                            .setProjectId(project)
                            .setLocation(location)
                            .setJobId(id));
            Call<Job> poll = open -> open.jobs().get(project, id).setLocation(location);
            Job state = unless(
                            409,
                            open -> upload == null
                                    ? open.jobs().insert(project, job)
                                    : open.jobs()
                                            .insert(
                                                    project,
                                                    job,
                                                    new FileContent("application/octet-stream", upload.toFile())))
                    .orElseGet(() -> call(poll));
            for (long wait = 100;
                    !"DONE".equals(state.getStatus().getState());
                    wait = Math.min(LONGEST_POLL_MILLIS, wait * 3 / 2)) {
                pause(wait);
                state = call(poll);
            }
            ErrorProto error = state.getStatus().getErrorResult();
            if (error == null) {
                return state;
            }
            boolean passing = PASSING.contains(error.getReason());
            if (!passing || !repeatable || attempt == TRIES) {
                throw refusals.of(
                        passing ? Refusals.UNREACHABLE : diagnose(error.getReason(), error.getMessage()),
                        error.getReason() + " in the job " + id,
                        error.getMessage(),
                        configuration.getQuery() == null
                                ? null
                                : configuration.getQuery().getQuery(),
                        verbose);
            }
            pause(FIRST_PAUSE_MILLIS << (attempt + 1));
        }
    }

    private static Refusals.Diagnosis diagnose(String reason, String message) {
        if (CONFLICT.matcher(message).find()) {
            return Refusals.CONFLICT;
        }
        return switch (reason) {
            case "accessDenied", "forbidden" -> Refusals.DENIED;
            case "quotaExceeded", "billingTierLimitExceeded" ->
                new Refusals.Diagnosis(
                        Reason.QUOTA_EXCEEDED,
                        true,
                        "Wait, as delivery goes on when the quota is replenished. To stay within it, raise commitInterval");
            case "billingNotEnabled", "accessNotConfigured" ->
                new Refusals.Diagnosis(
                        Reason.INVALID_CONNECTION, true, "Enable billing and the BigQuery API for the project");
            case "notFound" ->
                new Refusals.Diagnosis(
                        Reason.STATEMENT_FAILED,
                        true,
                        "Check the URL's project, and that all the datasets are in one location");
            case "duplicate" -> Refusals.INVALID;
            case "stopped", "timeout" -> Refusals.UNREACHABLE;
            default ->
                SESSION_GONE.matcher(message).lookingAt()
                        ? Refusals.UNREACHABLE
                        : INVALID.matcher(message).matches() ? Refusals.INVALID : Refusals.UNKNOWN;
        };
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(Reason.UNREACHABLE, "Stopped while waiting for BigQuery", Problem.RETRIED);
        }
    }
}
