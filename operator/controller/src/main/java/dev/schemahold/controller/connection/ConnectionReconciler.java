package dev.schemahold.controller.connection;

import dev.schemahold.api.Host;
import dev.schemahold.api.connection.Connection;
import dev.schemahold.api.connection.ConnectionStatus;
import dev.schemahold.api.resolve.NamespaceCredentials;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.controller.view.Trouble;
import dev.schemahold.controller.watch.SecretWatches;
import dev.schemahold.controller.watch.Statuses;
import dev.schemahold.controller.watch.Trigger;
import dev.schemahold.controller.watch.WatchedReferences;
import dev.schemahold.core.Failure;
import dev.schemahold.engine.Engine;
import dev.schemahold.spi.ServerReport;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Tries each Connection, and says what came of it. */
@ControllerConfiguration(name = "connection")
public final class ConnectionReconciler implements Reconciler<Connection> {
    private static final Duration WHILE_READY = Duration.ofMinutes(1);
    /** Signing in may wake a warehouse that charges by the minute. */
    private static final Duration WHILE_BILLED = Duration.ofDays(1);

    private static final Duration WHILE_FAILING = Duration.ofSeconds(10);

    private final Engine engine;
    private final SecretWatches secrets;
    private final Clock clock;
    private final Host host;
    private final Trigger<Connection> trigger;

    public ConnectionReconciler(Engine engine, SecretWatches secrets, Clock clock, Host host) {
        this.host = host;
        this.engine = engine;
        this.secrets = secrets;
        this.clock = clock;
        this.trigger = new Trigger<>(gone -> secrets.forget(gone.getMetadata().getUid()));
    }

    @Override
    public List<EventSource<?, Connection>> prepareEventSources(EventSourceContext<Connection> context) {
        return List.of(trigger);
    }

    @Override
    public UpdateControl<Connection> reconcile(Connection cached, Context<Connection> context) {
        Connection connection = Statuses.fresh(context.getClient(), cached).orElse(null);
        if (connection == null) {
            return UpdateControl.noUpdate();
        }
        ConnectionStatus status = probe(connection);
        try {
            Statuses.write(context.getClient(), connection, status);
        } catch (KubernetesClientException e) {
            if (!Statuses.isRace(e)) {
                throw e;
            }
            return UpdateControl.<Connection>noUpdate().rescheduleAfter(Duration.ofMillis(200));
        }
        return UpdateControl.<Connection>noUpdate()
                .rescheduleAfter(
                        status.server() == null
                                ? WHILE_FAILING
                                : connection.getSpec().type().isWarehouse() ? WHILE_BILLED : WHILE_READY);
    }

    private ConnectionStatus probe(Connection connection) {
        long generation = connection.getMetadata().getGeneration();
        var conditions = new Conditions(connection.getStatus().conditions(), generation, clock.instant());
        ResourceID id = ResourceID.fromResource(connection);
        Trouble trouble;
        try (var reader = secrets.reader(connection.getMetadata().getUid(), () -> trigger.wake(id))) {
            var references = new WatchedReferences(other -> Optional.empty(), reader, host);
            ServerReport server =
                    engine.probe(NamespaceCredentials.of(connection, references).endpoint(connection));
            return new ConnectionStatus(
                    generation,
                    conditions.ready("Connected", "The database answers"),
                    server.version(),
                    server.logProblems().stream()
                            .map(problem ->
                                    problem.risking(ConnectionStatus.NO_CDC).message())
                            .toList());
        } catch (Unresolved e) {
            trouble = Trouble.of(e);
        } catch (Failure e) {
            trouble = Trouble.of(e.problem());
        }
        return new ConnectionStatus(
                generation,
                conditions.notReady(List.of(trouble.risking("Pipelines that use this Connection may fall behind"))),
                null,
                List.of());
    }
}
