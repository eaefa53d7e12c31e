package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.session.StoredText;
import dev.schemahold.connectors.postgres.session.WatchedSocket;
import dev.schemahold.connectors.sql.postgres.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One replication connection. Its reports name no flushed position, apart from the moment of a {@link #confirm}. The server
 * takes no such client for a synchronous standby, and at a shutdown waits only until it has received the log.
 */
final class ReplicationStream implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicationStream.class);
    private static final long REPORT_NANOS = Duration.ofSeconds(10).toNanos();

    private final Session session;
    private final WatchedSocket socket;

    private final PGReplicationStream stream;

    private final Lock talking = new ReentrantLock();
    private volatile long reportedAt = System.nanoTime();
    private boolean closed;

    ReplicationStream(Server.Replication connection, String name, String publication, LogSequenceNumber start) {
        session = connection.session();
        socket = connection.socket();

        session.execute("SET wal_sender_timeout = '60s'"
                + (StoredText.mayBeUndecodable(session) ? "; SET client_encoding = 'SQL_ASCII'" : ""));
        session.shortenLongMessages(LongChanges::shorten);
        stream = session.call(driver -> driver.getReplicationAPI()
                .replicationStream()
                .logical()
                .withSlotName(name)
                .withStartPosition(start)
                .withSlotOption("proto_version", 1)
                .withSlotOption("publication_names", Sql.quote(publication))
                .withSlotOption("messages", true)
                // Zero would have it answer every keepalive, and one comes for each commit anywhere on the server.
                .withStatusInterval(1, TimeUnit.DAYS)
                .withAutomaticFlush(false)
                .start());
        socket.pace();
    }

    /** The next message, if one has come. */
    @Nullable
    ByteBuffer poll() {
        return use(stream::readPending).orElse(null);
    }

    /** Returns when the server has sent something, or the time is up. */
    void await(Duration time) {
        if (!socket.await(time)) {
            throw new Failure(Reason.UNREACHABLE, "The connection to the source's log was lost", Problem.RETRIED);
        }
    }

    /** Between transactions, every commit before this place has been received. */
    LogSequenceNumber received() {
        return stream.getLastReceiveLSN();
    }

    /** Lets the slot move on to this place. */
    void confirm(LogSequenceNumber durable) {
        use(() -> {
            stream.setAppliedLSN(durable);
            stream.setFlushedLSN(durable);
            stream.forceUpdateStatus();
            stream.setFlushedLSN(LogSequenceNumber.INVALID_LSN);
            return sendStatus();
        });
    }

    /** Tells the server that we are here, when ten seconds have passed. */
    void report() {
        if (System.nanoTime() - reportedAt >= REPORT_NANOS) {
            use(this::sendStatus);
        }
    }

    /** Ends an {@link #await}, as the server answers each report. A reader that is busy is left alone. */
    void prompt() {
        if (talking.tryLock()) {
            try {
                use(this::sendStatus);
            } catch (Failure e) {
                LOG.debug("Could not prompt the source: {}", e.getMessage());
            } finally {
                talking.unlock();
            }
        }
    }

    private @Nullable ByteBuffer sendStatus() throws SQLException {
        reportedAt = System.nanoTime();

        stream.forceUpdateStatus();
        return null;
    }

    /** The stream is not ended in the protocol's way, which would first read the rest of a transaction into memory. */
    @Override
    public void close() {
        talking.lock();
        try {
            closed = true;
            session.close();
        } finally {
            talking.unlock();
        }
    }

    private Optional<ByteBuffer> use(Use use) {
        talking.lock();
        try {
            if (closed) {
                throw new Failure(
                        Reason.UNREACHABLE, "The reader of the source's log has been closed", Problem.RETRIED);
            }
            return session.call(driver -> Optional.ofNullable(use.run()));
        } catch (Failure e) {
            throw Errors.is(e, Errors.UNDEFINED_OBJECT)
                    ? Losses.log("the publication was dropped")
                    : MinorRelease.of(session).explain(e);
        } finally {
            talking.unlock();
        }
    }

    @FunctionalInterface
    private interface Use {
        @Nullable
        ByteBuffer run() throws SQLException;
    }
}
