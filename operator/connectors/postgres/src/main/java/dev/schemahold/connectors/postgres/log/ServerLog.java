package dev.schemahold.connectors.postgres.log;

import dev.schemahold.connectors.jdbc.Losses;
import dev.schemahold.connectors.postgres.session.Session;
import dev.schemahold.connectors.postgres.wal.Timelines;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import org.postgresql.replication.LogSequenceNumber;

/** The log that a session for replication would send: whose it is, and how far it goes. */
record ServerLog(String system, int timeline, LogSequenceNumber end) {
    static ServerLog of(Session replication) {
        return replication.one(
                "IDENTIFY_SYSTEM",
                // A position has the id with a sign, as SQL gives it.
                row -> new ServerLog(
                        Long.toString(Long.parseUnsignedLong(row.getString(1))),
                        row.getInt(2),
                        LogSequenceNumber.valueOf(row.getString(3))));
    }

    static Failure undone() {
        return Losses.log("the server was restored or promoted, and lacks changes that were already delivered");
    }

    void requireSystemOf(Position position) {
        if (!position.system().equals(system)) {
            throw Losses.log("this is another server than the one that was being followed");
        }
    }

    /**
     * Fails unless everything up to the position is part of this log. A standby that has just started may yet get there.
     * What was read from a standby is in that host's past on whichever timeline, and no other host has that slot.
     */
    void requirePast(Position position, Session replication, boolean standby) {
        if (position.timeline() < timeline && !position.orLater()) {
            if (Timelines.fork(replication, timeline, position.timeline()).compareTo(position.place()) < 0) {
                throw undone();
            }
        } else if (position.timeline() > timeline || end.compareTo(position.place()) < 0) {
            throw standby
                    ? new Failure(
                            Reason.UNREACHABLE,
                            "The standby that has the replication slot is behind what was delivered",
                            Problem.RETRIED)
                    : undone();
        }
    }
}
