package dev.schemahold.connectors.kafka.cluster;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Says what an error of Kafka's clients means, and what to do about it. */
final class Errors {
    private Errors() {}

    static Failure of(Throwable thrown, KafkaAddress address) {
        for (Throwable e = thrown; e != null; e = e.getCause()) {
            if (e instanceof SslAuthenticationException) {
                return new Failure(
                        Reason.INVALID_CONNECTION,
                        "no TLS connection could be made to " + address,
                        "Give the authority of the brokers' certificates in tls.caFrom, and use the host names that they have");
            } else if (e instanceof AuthenticationException) {
                return new Failure(
                        Reason.AUTHENTICATION_FAILED,
                        address + " refused to sign the user in: " + e.getMessage(),
                        "Check the user, the password and the URL's sasl");
            } else if (e instanceof AuthorizationException) {
                String topics = e instanceof TopicAuthorizationException denied
                                && !denied.unauthorizedTopics().isEmpty()
                        ? " to " + String.join(", ", new TreeSet<>(denied.unauthorizedTopics()))
                        : "";
                return new Failure(
                        Reason.PERMISSION_DENIED,
                        address + " denied access" + topics,
                        "Grant the user Read on the topics with the prefix " + address.prefix()
                                + (address.signalTopic() == null ? "" : ", and Write on " + address.signalTopic()));
            } else if (e instanceof OffsetOutOfRangeException range) {
                return Cluster.lost("the offset is out of range in " + range.partitions());
            } else if (e instanceof RetriableException
                    || e instanceof InterruptException
                    || e instanceof ConfigException) {
                return new Failure(
                        Reason.UNREACHABLE,
                        "no answer came from " + address,
                        "Check the address, and that the URL's user and sslmode are what the listener takes: TLS is on unless sslmode=disable");
            }
        }
        return new Failure(
                Reason.STATEMENT_FAILED,
                address + " failed with " + thrown.getClass().getSimpleName() + ": " + thrown.getMessage(),
                "It will be tried again. If this lasts, look in the brokers' logs");
    }
}
