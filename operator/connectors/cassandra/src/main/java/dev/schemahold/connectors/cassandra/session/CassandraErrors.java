package dev.schemahold.connectors.cassandra.session;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.connection.FrameTooLongException;
import com.datastax.oss.driver.api.core.servererrors.OverloadedException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.TableName;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what the driver's errors mean. The server's own words may quote a key, so they are left out. */
record CassandraErrors(CassandraAddress address) {
    Failure explain(Throwable thrown, @Nullable TableName table) {
        List<Throwable> causes = causes(thrown).toList();
        Predicate<Class<?>> has = type -> causes.stream().anyMatch(type::isInstance);
        String subject = table == null ? "the cluster's schema" : table.toString();
        if (has.test(AuthenticationException.class)) {
            return address.user().isEmpty()
                    ? new Failure(
                            Reason.AUTHENTICATION_FAILED,
                            address + " asks for a login",
                            "Put a user in the URL, and its password in passwordFrom")
                    : new Failure(
                            Reason.AUTHENTICATION_FAILED,
                            address + " refused the login of " + address.user(),
                            "Check the user and the password");
        }
        if (has.test(java.security.cert.CertificateException.class)) {
            return new Failure(
                    Reason.INVALID_CONNECTION,
                    "the certificate of " + address + " is not trusted, or is for another name",
                    "Give its authority in tls.caFrom, and use the host that it names or sslmode=verify-ca");
        }
        if (has.test(UnauthorizedException.class)) {
            return new Failure(Reason.PERMISSION_DENIED, address.user() + " may not read " + subject, grant(table));
        }
        if (has.test(UnavailableException.class)) {
            return new Failure(
                    Reason.UNREACHABLE,
                    "too few replicas of " + subject + " are up for a read at " + address.consistency(),
                    "Start the nodes, or name a datacenter that has the keyspace with ?datacenter= in the URL");
        }
        if (has.test(ReadTimeoutException.class) || has.test(OverloadedException.class)) {
            return new Failure(
                    Reason.UNREACHABLE,
                    "the cluster was too busy to read " + subject,
                    "It will be tried again. If this lasts, give the table more read capacity");
        }
        if (has.test(ReadFailureException.class)
                || has.test(ServerError.class)
                || has.test(FrameTooLongException.class)) {
            return new Failure(
                    Reason.STATEMENT_FAILED,
                    "the cluster failed to read " + subject,
                    "Look in Cassandra's log for the cause, which is often more tombstones than tombstone_failure_threshold");
        }
        if (has.test(QueryValidationException.class)) {
            return new Failure(
                    Reason.STATEMENT_FAILED,
                    "the cluster refused a query of " + subject,
                    "It will be tried again. If its schema has not just changed, check the cluster's guardrails");
        }
        String tls = address.sslMode() == CassandraAddress.SslMode.DISABLE
                ? "If it wants TLS, add tls.caFrom or sslmode=verify-full"
                : "It must also offer TLS on that port";
        return new Failure(
                Reason.UNREACHABLE,
                "no node answers at " + address,
                "Check that the cluster is up, and the URL's host and port. " + tls);
    }

    private String grant(@Nullable TableName table) {
        if (address.isKeyspaces()) {
            return "Allow cassandra:Select on it, and on the system keyspaces, in the user's IAM policy";
        }
        return "Run GRANT SELECT ON " + (table == null ? "KEYSPACE system_schema" : "TABLE " + Cql.name(table)) + " TO "
                + Cql.name(address.user());
    }

    private static Stream<Throwable> causes(Throwable thrown) {
        Stream<Throwable> inner = thrown instanceof AllNodesFailedException all
                ? all.getAllErrors().values().stream().flatMap(List::stream)
                : Stream.ofNullable(thrown.getCause());
        return Stream.concat(Stream.of(thrown), inner.flatMap(CassandraErrors::causes));
    }
}
