package dev.schemahold.connectors.jdbcsource.session;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.jdbc.Advice;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a driver's exceptions into failures. The exception is never a cause, and none of the server's words are kept. */
final class Errors {
    private static final int MOST_CAUSES = 16;

    private Errors() {}

    /** Takes the statement that grants what was being attempted, if that is known. */
    static Failure translate(SQLException error, Server server, @Nullable String grant) {
        Diagnosis own =
                isUntrusted(error) ? Diagnosis.untrusted("its certificate is not trusted") : server.diagnose(error);
        Diagnosis found = own == null ? general(error) : own;
        String code = error.getErrorCode() > 0
                ? " (error " + error.getErrorCode() + ")"
                : error.getSQLState() == null ? "" : " (SQLSTATE " + error.getSQLState() + ")";
        String lead = switch (found.reason()) {
            case UNREACHABLE -> "Cannot reach ";
            case INVALID_CONNECTION, AUTHENTICATION_FAILED -> "Cannot connect to ";
            default -> "Cannot read from ";
        };
        String remedy = grant != null && found.equals(Diagnosis.DENIED) ? "Run: " + grant : found.remedy();
        return new Failure(found.reason(), lead + server.name() + ": " + found.cause() + code, remedy);
    }

    private static Diagnosis general(SQLException error) {
        String state = requireNonNullElse(error.getSQLState(), "");
        if (causes(error).anyMatch(UnknownHostException.class::isInstance)) {
            return Diagnosis.unreachable("the host name is not known");
        }
        if (state.startsWith("08") || causes(error).anyMatch(IOException.class::isInstance)) {
            return Diagnosis.unreachable("the connection could not be made, or was lost");
        }
        if (state.startsWith("28")) {
            return Diagnosis.LOGIN;
        }
        return state.startsWith("22")
                ? Diagnosis.BAD_VALUE
                : new Diagnosis(Reason.STATEMENT_FAILED, "it refused a statement", Advice.UNKNOWN);
    }

    private static boolean isUntrusted(SQLException error) {
        return causes(error).anyMatch(CertificateException.class::isInstance);
    }

    private static Stream<Throwable> causes(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES);
    }
}
