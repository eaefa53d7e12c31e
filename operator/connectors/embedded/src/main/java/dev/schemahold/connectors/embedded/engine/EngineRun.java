package dev.schemahold.connectors.embedded.engine;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.connectors.debezium.Placeholder;
import dev.schemahold.connectors.jdbcsource.session.Sessions;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.spi.Threads;
import io.debezium.embedded.Connect;
import io.debezium.embedded.async.ConvertingAsyncEngineBuilderFactory;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.StopEngineException;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Debezium's engine on threads of its own, from one offset until it is closed or fails. It stores nothing. */
public final class EngineRun implements AutoCloseable {
    /** The setting by which the classes that Debezium makes by name find their run. */
    static final String ID = "schemahold.run";

    private static final Map<String, EngineRun> RUNNING = new ConcurrentHashMap<>();
    private static final Duration PAUSE = Duration.ofMillis(20);

    private final String id = "run" + UUID.randomUUID().toString().replace("-", "");

    /** No row has this text by chance. */
    private final Placeholder placeholder = new Placeholder(id);

    private final Map<String, Object> offset;
    private final List<String> history;
    private final Sessions sessions;
    private final EngineErrors errors;
    private final BlockingQueue<List<SourceRecord>> batches = new ArrayBlockingQueue<>(1);
    private final Queue<StoredSchemaHistory.Recorded> recorded = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Failure> ended = new CompletableFuture<>();
    private final CompletableFuture<Failure> refused = new CompletableFuture<>();
    private volatile @Nullable DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;
    private volatile boolean closed;

    /**
     * Starts it.
     *
     * @param history the entries of its schema history at that offset
     * @param diagnosis says what the messages of an error mean, where that is known
     */
    public EngineRun(
            Map<String, String> settings,
            Map<String, Object> offset,
            List<String> history,
            Sessions sessions,
            Function<String, Optional<Failure>> diagnosis) {
        this.offset = offset;
        this.history = history;
        this.sessions = sessions;
        errors = new EngineErrors(sessions, diagnosis);
        RUNNING.put(id, this);
        Properties properties = new Properties();
        properties.putAll(wiring(id));
        properties.putAll(settings);
        onThread(() -> run(properties));
    }

    /** The settings that tie a connector to the run with this id. Each run has a name of its own, as its metrics are registered by that. */
    public static Map<String, String> wiring(String id) {
        return Map.of(
                "name",
                id,
                "topic.prefix",
                id,
                "unavailable.value.placeholder",
                id,
                "offset.storage",
                StoredOffsets.class.getName(),
                ID,
                id,
                "schema.history.internal",
                StoredSchemaHistory.class.getName(),
                "schema.history.internal." + ID,
                id,
                "database.connection.factory.class",
                SourceConnections.class.getName(),
                "database." + ID,
                id);
    }

    /** Debezium looks up classes and services through the context class loader, which its own threads inherit. */
    private static void onThread(Runnable task) {
        Thread thread = Threads.daemons("debezium").newThread(task);
        thread.setContextClassLoader(EngineRun.class.getClassLoader());
        thread.start();
    }

    static EngineRun named(@Nullable Object id) {
        EngineRun run = RUNNING.get(String.valueOf(id));
        if (run == null) {
            throw new IllegalStateException("The run has ended");
        }
        return run;
    }

    private void run(Properties properties) {
        try {
            DebeziumEngine<RecordChangeEvent<SourceRecord>> built = new ConvertingAsyncEngineBuilderFactory()
                    .builder(ChangeEventFormat.of(Connect.class))
                    .using(properties)
                    .using(EngineRun.class.getClassLoader())
                    .using((success, message, error) -> ended.complete(errors.explain(error)))
                    .notifying((events, committer) ->
                            hand(events.stream().map(RecordChangeEvent::record).toList()))
                    .build();
            engine = built;
            built.run();
        } catch (RuntimeException | LinkageError e) {
            ended.complete(errors.explain(e));
        } finally {
            ended.complete(errors.explain(null));
            RUNNING.remove(id);
        }
    }

    private void hand(List<SourceRecord> batch) throws InterruptedException {
        while (!batches.offer(batch, PAUSE.toMillis(), TimeUnit.MILLISECONDS)) {
            if (closed) {
                throw new StopEngineException("The reader has been closed");
            }
        }
    }

    /** The next records, or none if none come in time. Once the engine has ended, it fails with the cause. */
    public List<SourceRecord> poll(Duration wait) {
        try {
            List<SourceRecord> batch = batches.poll(wait.toMillis(), TimeUnit.MILLISECONDS);
            if (batch == null && (refused.isDone() || ended.isDone())) {
                throw (refused.isDone() ? refused : ended).join();
            }
            return requireNonNullElse(batch, List.of());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(Reason.LEASE_LOST, "the flow was interrupted", Problem.RESUMED);
        }
    }

    public Placeholder placeholder() {
        return placeholder;
    }

    /** The entry that the connector added to its history for a statement that has been polled; empty if it added none. */
    public String history(String ddl) {
        if (recorded.stream().noneMatch(entry -> entry.ddl().equals(ddl))) {
            return "";
        }
        StoredSchemaHistory.Recorded entry = recorded.remove();
        while (!entry.ddl().equals(ddl)) {
            entry = recorded.remove();
        }
        return entry.json();
    }

    void record(StoredSchemaHistory.Recorded entry) {
        recorded.add(entry);
    }

    Map<String, Object> offset() {
        return offset;
    }

    List<String> storedHistory() {
        return history;
    }

    /** A refusal ends the run at once, since the engine would keep only its words. */
    Connection connect() throws SQLException {
        try {
            return sessions.connect();
        } catch (SQLException e) {
            refused.complete(sessions.explain(e));
            throw e;
        }
    }

    /** It does not wait. The engine refuses to stop while it starts, so it is asked until it has ended. */
    @Override
    public void close() {
        closed = true;
        onThread(() -> {
            while (!ended.isDone()) {
                try {
                    DebeziumEngine<RecordChangeEvent<SourceRecord>> running = engine;
                    if (running != null) {
                        running.close();
                    }
                } catch (IOException | RuntimeException e) {
                    // It is starting, or is stopping already.
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        });
    }
}
