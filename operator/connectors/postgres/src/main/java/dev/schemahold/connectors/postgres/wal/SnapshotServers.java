package dev.schemahold.connectors.postgres.wal;

import dev.schemahold.connectors.postgres.session.Hosts;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the server for each snapshot. A standby is read only once it has all that the primary had, so it is as good as the primary. */
public final class SnapshotServers {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotServers.class);
    private static final Duration PREFERRED_PATIENCE = Duration.ofSeconds(2);

    /** An idle primary may take 15 seconds to flush the end of its log. */
    private static final Duration REQUIRED_PATIENCE = Duration.ofSeconds(30);

    /** How long a standby that is only preferred is left alone, once it was not there in time. */
    private static final Duration PASSED_OVER = Duration.ofSeconds(30);

    private final Hosts hosts;
    private volatile long preferredFrom = System.nanoTime();

    public SnapshotServers(Hosts hosts) {
        this.hosts = hosts;
    }

    /** A session in which to take a snapshot. */
    public final class Choice {
        private final Session session;

        /** What a standby was seen to have; null for the main server. */
        private final @Nullable WalPoint reached;

        private Choice(Session session, @Nullable WalPoint reached) {
            this.session = session;
            this.reached = reached;
        }

        public Session session() {
            return session;
        }

        /**
         * Notes how far the snapshot that was just taken can see. The result makes a table's source history from its earlier one, and first
         * waits until a failover would keep what was seen.
         */
        public UnaryOperator<String> history() {
            Optional<WalPoint> seen = reached == null
                    ? WalPoint.decodableEnd(session)
                    : Optional.of(new WalPoint(reached.timeline(), Standby.received(session)));
            return earlier -> {
                WalPoint point = seen.orElseThrow(() -> new Failure(Standby.NO_PRIMARY));
                if (reached == null) {
                    SynchronizedStandbys.await(session, point);
                } else {
                    try (Session primary = hosts.main().session()) {
                        SynchronizedStandbys.await(primary, point);
                    }
                }
                return point.after(earlier);
            };
        }
    }

    /** Gives this session on the main server, or closes it and gives another. */
    public Choice choose(Session main) {
        boolean wanted = switch (hosts.standbyUse()) {
            case NONE -> false;
            case PREFERRED -> System.nanoTime() - preferredFrom >= 0;
            case REQUIRED -> true;
        };
        try {
            Optional<Choice> standby = wanted ? WalPoint.end(main).map(this::standbyAt) : Optional.empty();
            standby.ifPresent(chosen -> main.close());
            return standby.orElseGet(() -> new Choice(main, null));
        } catch (Failure e) {
            if (hosts.standbyUse() == Hosts.StandbyUse.REQUIRED) {
                throw e;
            }
            LOG.info("Reading from the primary for now: {}", e.getMessage());
            preferredFrom = System.nanoTime() + PASSED_OVER.toNanos();
            return new Choice(main, null);
        }
    }

    private Choice standbyAt(WalPoint end) {
        Session standby = hosts.standby().session();
        try {
            if (Standby.reaches(
                    standby,
                    end,
                    hosts.standbyUse() == Hosts.StandbyUse.REQUIRED ? REQUIRED_PATIENCE : PREFERRED_PATIENCE)) {
                return new Choice(standby, end);
            }
            throw new Failure(
                    Reason.LOCK_TIMEOUT,
                    "The standby has not caught up with the primary",
                    "It will be tried again. To read the primary meanwhile, set target_session_attrs=prefer-standby");
        } catch (RuntimeException e) {
            // It may have been promoted, and the next connection may find another.
            standby.spoil();
            standby.close();
            throw e;
        }
    }
}
