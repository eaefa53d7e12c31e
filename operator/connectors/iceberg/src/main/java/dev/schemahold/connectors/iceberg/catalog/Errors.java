package dev.schemahold.connectors.iceberg.catalog;

import static dev.schemahold.connectors.jdbc.DatabaseUrl.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Explains what the library, a catalog or a store throws. What is not known to be free of row values is not passed on. */
public final class Errors {

    private static final Set<String> BAD_KEYS = Set.of(
            "InvalidAccessKeyId",
            "SignatureDoesNotMatch",
            "ExpiredToken",
            "InvalidToken",
            "UnrecognizedClientException",
            "InvalidSignatureException");

    private final CatalogUrl url;

    public Errors(CatalogUrl url) {
        this.url = url;
    }

    /** Does some work of the library's, which looks for classes through the thread. */
    public <T> T guard(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader program = thread.getContextClassLoader();
        thread.setContextClassLoader(Errors.class.getClassLoader());
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw translate(e);
        } finally {
            thread.setContextClassLoader(program);
        }
    }

    public void run(Runnable work) {
        guard(() -> {
            work.run();
            return true;
        });
    }

    private RuntimeException translate(RuntimeException thrown) {
        List<Throwable> causes = Stream.<Throwable>iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .toList();
        return Stream.<Function<Throwable, @Nullable Failure>>of(
                        cause -> cause instanceof Failure failure ? failure : null,
                        this::ofService,
                        cause -> ofCatalog(cause, causes),
                        Errors::ofFiles)
                .flatMap(explain -> causes.stream().map(explain))
                .filter(Objects::nonNull)
                .<RuntimeException>map(failure -> failure)
                .findFirst()
                .orElse(thrown);
    }

    private @Nullable Failure ofService(Throwable e) {
        if (e instanceof SQLException sql) {
            String state = String.valueOf(sql.getSQLState());
            String said = String.valueOf(sql.getMessage())
                    .lines()
                    .findFirst()
                    .orElse("")
                    .replaceFirst("\\.$", "");
            if (state.startsWith("28") || state.equals("08004")) {
                return new Failure(
                        Reason.AUTHENTICATION_FAILED, "Cannot sign in to " + url, "Check the user and the password");
            }
            if (state.equals("42501") || said.contains("READONLY")) {
                return new Failure(
                        Reason.PERMISSION_DENIED,
                        url + " refused: " + said,
                        "Let this user create and write the tables iceberg_tables and iceberg_namespace_properties");
            }
            return state.equals("3D000") || said.contains("NOTADB")
                    ? invalid("Cannot open " + url + ": " + said, "Check the URL")
                    : new Failure(
                            Reason.UNREACHABLE,
                            "Cannot use " + url + ": " + said,
                            "It will be tried again. If this lasts, check the catalog's database");
        }
        if (e instanceof AwsServiceException aws) {
            return ofAws(aws);
        }
        return e instanceof SdkClientException
                ? new Failure(
                        Reason.UNREACHABLE,
                        "Cannot reach the warehouse's storage or Glue: " + e.getMessage(),
                        "Check the endpoint, the network and the credentials")
                : null;
    }

    private static @Nullable Failure ofAws(AwsServiceException e) {
        String code = e.awsErrorDetails() == null
                ? ""
                : requireNonNullElse(e.awsErrorDetails().errorCode(), "");
        String who = (e.awsErrorDetails() == null
                        ? "The storage"
                        : e.awsErrorDetails().serviceName()) + " answered " + (e.statusCode() + " " + code).strip();
        if (BAD_KEYS.contains(code)) {
            return new Failure(Reason.AUTHENTICATION_FAILED, who, "Check the Connection's access key");
        }
        if (e.statusCode() == 403 || code.startsWith("AccessDenied")) {
            return new Failure(
                    Reason.PERMISSION_DENIED,
                    who,
                    "Check the access key, and let it read, write, list and delete in the warehouse");
        }
        if (code.equals("NoSuchBucket") || e.statusCode() == 301 || code.equals("AuthorizationHeaderMalformed")) {
            return invalid(who, "Create the warehouse's bucket, or correct its name or region");
        }
        if (e.statusCode() == 404
                || Set.of("ConcurrentModificationException", "AlreadyExistsException", "EntityNotFoundException")
                        .contains(code)) {
            return null;
        }
        return new Failure(
                e.statusCode() >= 500 || e.isThrottlingException() ? Reason.UNREACHABLE : Reason.STATEMENT_FAILED,
                who,
                "It will be tried again. If this lasts, check that service's status");
    }

    private @Nullable Failure ofCatalog(Throwable e, List<Throwable> causes) {
        if (e instanceof CommitFailedException
                || e instanceof AlreadyExistsException
                || e instanceof NoSuchTableException) {
            return new Failure(Reason.DESTINATION_CHANGED, "Someone else changed the table meanwhile", Problem.RETRIED);
        }
        if (e instanceof NotAuthorizedException
                || String.valueOf(e.getMessage()).matches("(?s)Malformed request: (invalid|unauthorized)_.*")) {
            return new Failure(
                    Reason.AUTHENTICATION_FAILED,
                    "Cannot sign in to " + url,
                    "Check the token, or the client's id, secret and scope");
        }
        if (e instanceof ForbiddenException) {
            return new Failure(
                    Reason.PERMISSION_DENIED,
                    url + " refused: " + e.getMessage(),
                    "Let this client create namespaces, and create, write, rename and drop tables");
        }
        Throwable root = causes.get(causes.size() - 1);
        if (e instanceof CommitStateUnknownException
                || e instanceof ServiceFailureException
                || e instanceof ServiceUnavailableException
                || (e instanceof RESTException && e.getCause() instanceof IOException)) {
            return new Failure(
                    Reason.UNREACHABLE,
                    "No answer came from " + url + ": " + brief(root),
                    "It will be tried again. If this lasts, check the catalog's server and the network");
        }
        if (e instanceof RESTException
                || e instanceof BadRequestException
                || e instanceof NoSuchWarehouseException
                || e instanceof UnprocessableEntityException) {
            return new Failure(
                    Reason.STATEMENT_FAILED, url + " refused: " + brief(e), "Check the URL and the warehouse");
        }
        if (root instanceof AccessDeniedException
                || String.valueOf(root.getMessage()).matches(".*(Permission denied|Read-only file system).*")) {
            return new Failure(
                    Reason.PERMISSION_DENIED,
                    "Cannot use " + brief(root),
                    "Let this user write the warehouse and the temporary directory");
        }
        return null;
    }

    private static @Nullable Failure ofFiles(Throwable e) {
        // Storage throws it for any metadata that it cannot read, with the real reason as its cause.
        Throwable cause = e.getCause();
        boolean wraps = cause instanceof NotFoundException
                || cause instanceof UncheckedIOException
                || (cause instanceof IOException && !(cause instanceof FileNotFoundException));
        if (e instanceof NotFoundException && !wraps) {
            return new Failure(new Problem(
                            Reason.STATEMENT_FAILED,
                            "A file of the table is missing: " + brief(e),
                            "Put it back, or drop the table and release its hold with resync")
                    .risking("Readers may fail or miss rows"));
        }
        return e instanceof IOException
                ? new Failure(
                        Reason.UNREACHABLE,
                        "Cannot read or write a file: " + brief(e),
                        "Check that the warehouse and the temporary directory work and have room")
                : null;
    }

    private static String brief(Throwable e) {
        return requireNonNullElse(e.getMessage(), e.getClass().getSimpleName())
                .replaceAll("\\s+", " ")
                .replaceFirst("^(.{300}).+", "$1...");
    }
}
