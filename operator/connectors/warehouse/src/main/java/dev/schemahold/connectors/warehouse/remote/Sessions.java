package dev.schemahold.connectors.warehouse.remote;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Keeps sessions between uses. It sends nothing to keep one alive, and never uses one again that has failed. */
final class Sessions implements AutoCloseable {
    private static final long IDLE_NANOS = Duration.ofMinutes(3).toNanos();
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

    private final Supplier<Session> opener;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private boolean closed;

    private record Idle(Session session, long since) {}

    Sessions(Supplier<Session> opener) {
        this.opener = opener;
    }

    Session borrow(Duration lockTimeout, boolean verbose) {
        List<Idle> expired;
        Idle last;
        synchronized (this) {
            if (closed) {
                throw new Failure(
                        Reason.UNREACHABLE, "The connections to the warehouse have been closed", Problem.RETRIED);
            }
            expired = idle.stream()
                    .filter(each -> System.nanoTime() - each.since() > IDLE_NANOS)
                    .toList();
            idle.removeAll(expired);
            last = idle.poll();
        }
        expired.forEach(each -> each.session().close());
        Session session = last == null ? opener.get() : last.session();
        try {
            session.configure(lockTimeout, verbose);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
        return session;
    }

    void giveBack(Session session) {
        synchronized (this) {
            if (!closed) {
                idle.push(new Idle(session, System.nanoTime()));
                return;
            }
        }
        session.close();
    }

    /** Does work that leaves no transaction open. */
    <T> T with(Function<Session, T> work) {
        Session session = borrow(LOCK_TIMEOUT, false);
        T result;
        try {
            result = work.apply(session);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
        giveBack(session);
        return result;
    }

    void use(Consumer<Session> work) {
        with(session -> {
            work.accept(session);
            return true;
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(each -> each.session().close());
        idle.clear();
    }
}
