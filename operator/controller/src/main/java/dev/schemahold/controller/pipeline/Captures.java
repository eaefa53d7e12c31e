package dev.schemahold.controller.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.pipeline.ConnectionRef;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineSpec;
import dev.schemahold.api.pipeline.PipelineStatus.CaptureStatus;
import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.controller.view.FlowView;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Message;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.engine.Engine;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps track of a Pipeline's replication slots, and removes those that it no longer needs, for a bounded time. */
final class Captures {
    private static final String RETAINS_LOG = "It retains the source's log, which may fill its disk";

    private final Engine engine;
    private final Events events;
    private final Clock clock;
    private final Duration patience;

    Captures(Engine engine, Events events, Clock clock, Duration patience) {
        this.engine = engine;
        this.events = events;
        this.clock = clock;
        this.patience = patience;
    }

    /**
     * Gives what the status must still list.
     *
     * @param namesakes the other Pipelines with its id
     */
    List<CaptureStatus> settle(
            Pipeline pipeline, Run run, Credentials credentials, List<FlowView> flows, List<Pipeline> namesakes) {
        List<CaptureStatus> kept = new ArrayList<>();
        for (CaptureStatus capture : known(pipeline, run, credentials)) {
            Optional<FlowView> flow = flows.stream()
                    .filter(view -> view.destination().equals(capture.destination()))
                    .findFirst();
            if (flow.isPresent()
                    && (!flow.get().report().settled()
                            || capture.name().equals(flow.get().report().capture()))) {
                kept.add(unusedSince(capture, null));
                if (capture.unusedSince() == null) {
                    Optional.ofNullable(run.flows().get(capture.destination()))
                            .ifPresent(running -> running.assumeCapture(capture.name()));
                }
                continue;
            }
            String since = requireNonNullElse(
                    capture.unusedSince(),
                    requireNonNullElse(
                            pipeline.getMetadata().getDeletionTimestamp(), Conditions.time(clock.instant())));
            if (remove(
                    pipeline,
                    capture,
                    Instant.parse(since),
                    () -> endpoint(capture.connection(), run, credentials),
                    namesakes)) {
                run.forgetCapture(capture.destination());
            } else {
                kept.add(unusedSince(capture, since));
            }
        }
        return kept;
    }

    private List<CaptureStatus> known(Pipeline pipeline, Run run, Credentials credentials) {
        Map<String, CaptureStatus> byName = new TreeMap<>();
        pipeline.getStatus().captures().forEach(capture -> byName.put(capture.name(), capture));
        ConnectionRef source = pipeline.getSpec().source().connectionRef();
        if (source == null) {
            return List.copyOf(byName.values());
        }
        Endpoint endpoint;
        try {
            endpoint = endpoint(source.name(), run, credentials);
        } catch (Unresolved e) {
            return List.copyOf(byName.values());
        }
        run.captures().forEach((destination, name) -> {
            CaptureStatus old = byName.get(name);
            if (old != null && !run.flows().containsKey(destination)) {
                return;
            }
            if (old != null && !old.connection().equals(source.name())) {
                // It may be the same database under another name, where the slot is still in use.
                events.tell(
                        pipeline,
                        name + source.name(),
                        true,
                        "SourceChanged",
                        told(
                                "The source is now Connection " + source.name(),
                                "If " + old.connection()
                                        + " is another database, its replication slot retains its log, which may fill its disk",
                                "In that case, run there: " + sql(old)));
            }
            if (Engine.dropCaptureSql(endpoint.type(), name).isEmpty()) {
                // This kind of source keeps nothing for its readers.
                byName.remove(name);
                return;
            }
            byName.put(
                    name,
                    new CaptureStatus(
                            name, destination, source.name(), endpoint.type(), old == null ? null : old.unusedSince()));
        });
        return List.copyOf(byName.values());
    }

    /** Whether there is nothing more to do about it. */
    private boolean remove(
            Pipeline pipeline,
            CaptureStatus capture,
            Instant since,
            Supplier<Endpoint> source,
            List<Pipeline> namesakes) {
        Optional<Pipeline> heir = namesakes.stream()
                .filter(other -> inherits(other, pipeline, capture))
                .findFirst();
        if (heir.isPresent()) {
            events.tell(
                    pipeline,
                    capture.name(),
                    false,
                    "CaptureHandedOver",
                    "The replication slot " + capture.name() + " stays for Pipeline "
                            + heir.get().getMetadata().getName() + ", which has the same id");
            return true;
        }
        if (pipeline.getSpec().deletionPolicy() == PipelineSpec.DeletionPolicy.RETAIN) {
            events.tell(
                    pipeline,
                    capture.name(),
                    true,
                    "CaptureRetained",
                    told(
                            "The replication slot " + capture.name()
                                    + " was left at the source, as deletionPolicy asks",
                            RETAINS_LOG,
                            "To remove it, run there: " + sql(capture)));
            return true;
        }
        try {
            engine.dropCapture(source.get(), capture.name());
            events.tell(
                    pipeline,
                    capture.name(),
                    false,
                    "CaptureDropped",
                    "Removed " + capture.name() + " from the source");
            return true;
        } catch (Failure | Unresolved e) {
            boolean givingUp = !clock.instant().isBefore(since.plus(patience));
            Message cause = e instanceof Failure failure ? failure.problem().text() : ((Unresolved) e).text();
            String message = givingUp
                    ? told(
                            "The replication slot " + capture.name() + " is left behind at the source: "
                                    + cause.happened(),
                            RETAINS_LOG,
                            "Run there: " + sql(capture))
                    : told(
                            "Cannot remove the replication slot " + capture.name() + " yet, and will try until "
                                    + Conditions.time(since.plus(patience)) + ": " + cause.happened(),
                            RETAINS_LOG,
                            cause.next());
            events.tell(pipeline, capture.name(), true, givingUp ? "CaptureLeftBehind" : "CleanupWaiting", message);
            return givingUp;
        }
    }

    /** A Pipeline that was renamed lives on as one with the same id, source and destination. */
    private static boolean inherits(Pipeline other, Pipeline pipeline, CaptureStatus capture) {
        return !other.isMarkedForDeletion()
                && other.getMetadata()
                        .getNamespace()
                        .equals(pipeline.getMetadata().getNamespace())
                && new ConnectionRef(capture.connection())
                        .equals(other.getSpec().source().connectionRef())
                && other.getSpec().destinations().stream()
                        .anyMatch(destination -> destination.name().equals(capture.destination()))
                && other.getStatus().captures().stream()
                        .allMatch(own -> !own.destination().equals(capture.destination())
                                || own.name().equals(capture.name()));
    }

    private static Endpoint endpoint(String connection, Run run, Credentials credentials) {
        try {
            Endpoint endpoint = credentials.endpoint(connection);
            run.remember(connection, endpoint);
            return endpoint;
        } catch (Unresolved e) {
            return run.remembered(connection).orElseThrow(() -> e);
        }
    }

    private static String told(String happened, String risk, String next) {
        return new Message(happened, risk, next).toString();
    }

    private static String sql(CaptureStatus capture) {
        return String.join("; ", Engine.dropCaptureSql(capture.type(), capture.name())) + ";";
    }

    private static CaptureStatus unusedSince(CaptureStatus capture, @Nullable String since) {
        return new CaptureStatus(capture.name(), capture.destination(), capture.connection(), capture.type(), since);
    }
}
