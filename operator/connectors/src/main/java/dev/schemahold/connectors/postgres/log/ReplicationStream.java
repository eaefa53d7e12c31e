package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.postgres.session.Errors;
import dev.schemahold.connectors.postgres.session.Server;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.session.WatchedSocket;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replication connection. It confirms only what was acknowledged: the driver's own confirming is turned off. */
final class ReplicationStream implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicationStream.class);
    private static final long REPORT_NANOS = Duration.ofSeconds(10).toNanos();

    private final Session session;
    private final WatchedSocket socket;
    private final Position start;
    private final PGReplicationStream stream;
    private final AtomicLong acknowledged = new AtomicLong();
    private final Lock talking = new ReentrantLock();
    private volatile long reportedAt = System.nanoTime();
    private boolean closed;

    ReplicationStream(Server.Replication connection, String name, Position start) {
        session = connection.session();
        socket = connection.socket();
        this.start = start;
        session.execute("SET wal_sender_timeout = '60s'");
        stream = session.call(driver -> driver.getReplicationAPI()
                .replicationStream()
                .logical()
                .withSlotName(name)
                .withStartPosition(start.place())
                .withSlotOption("proto_version", 1)
                .withSlotOption("publication_names", name)
                .withSlotOption("messages", true)
                // Zero would have it answer every keepalive, and one comes for each commit anywhere on the server.
                .withStatusInterval(1, TimeUnit.DAYS)
                .withAutomaticFlush(false)
                .start());
    }

    Position start() {
        return start;
    }

    /** The next message, if one has come. */
    @Nullable
    ByteBuffer poll() {
        report();
        return use(stream::readPending).orElse(null);
    }

    /** Returns when the server has sent something, or the time is up. */
    void await(Duration time) {
        if (!socket.await(time)) {
            throw new Failure(Reason.UNREACHABLE, "The connection to the source's log was lost. It will be made again");
        }
    }

    /** Between transactions, every commit before this place has been received. */
    LogSequenceNumber received() {
        return stream.getLastReceiveLSN();
    }

    void acknowledge(Position position) {
        acknowledged.accumulateAndGet(position.place().asLong(), Math::max);
    }

    /** Tells the server how far we are, when that has changed or ten seconds have passed. */
    void report() {
        if (acknowledged.get() != stream.getLastFlushedLSN().asLong()
                || System.nanoTime() - reportedAt >= REPORT_NANOS) {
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
        LogSequenceNumber durable = LogSequenceNumber.valueOf(acknowledged.get());
        stream.setFlushedLSN(durable);
        stream.setAppliedLSN(durable);
        stream.forceUpdateStatus();
        return null;
    }

    /** The stream is not ended in the protocol's way, which would first read the rest of a transaction into memory. */
    @Override
    public void close() {
        talking.lock();
        try {
            report();
        } catch (Failure e) {
            LOG.debug("Could not confirm the last position: {}", e.getMessage());
        } finally {
            closed = true;
            session.close();
            talking.unlock();
        }
    }

    private Optional<ByteBuffer> use(Use use) {
        talking.lock();
        try {
            if (closed) {
                throw new Failure(Reason.UNREACHABLE, "The reader of the source's log has been closed");
            }
            return session.call(driver -> Optional.ofNullable(use.run()));
        } catch (Failure e) {
            throw Errors.is(e, Errors.UNDEFINED_OBJECT) ? Losses.log("the publication was dropped") : e;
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
