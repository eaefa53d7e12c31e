package dev.schemahold.controller.request;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.Condition;
import dev.schemahold.api.Typos;
import dev.schemahold.api.pipeline.DestinationSpec;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.request.PipelineQuery;
import dev.schemahold.api.request.PipelineResync;
import dev.schemahold.api.request.PipelineValueQuery;
import dev.schemahold.api.request.QuerySpec;
import dev.schemahold.api.request.RequestSpec;
import dev.schemahold.api.request.RequestStatus;
import dev.schemahold.api.request.ValueQuerySpec;
import dev.schemahold.controller.pipeline.NamedFlow;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.controller.watch.Statuses;
import dev.schemahold.controller.watch.Trigger;
import dev.schemahold.engine.Engine;
import dev.schemahold.engine.Flow;
import dev.schemahold.spi.Unexpected;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the requests of one kind, each on a thread of its own. One that a stop cuts short is begun again by the next leader. */
public abstract class RequestReconciler<R extends CustomResource<? extends RequestSpec, RequestStatus>>
        implements Reconciler<R> {
    private static final Duration SOON = Duration.ofMillis(200);
    /** How long a request waits for its Pipeline's flow, which a new leader or a changed spec opens afresh. */
    private static final Duration FLOW_WAIT = Duration.ofSeconds(20);

    /** The same for a Pipeline that is stalled, and so may have none. */
    private static final Duration STALLED_WAIT = Duration.ofSeconds(3);

    private static final int MAX_MESSAGE = 4000;

    private final Services services;
    private final Map<String, Job> jobs = new ConcurrentHashMap<>();
    private final Trigger<R> trigger =
            new Trigger<>(gone -> cancel(gone.getMetadata().getUid()));

    /** What the reconcilers of all kinds share. */
    public record Services(
            KubernetesClient client, Engine engine, Supplier<List<NamedFlow>> flows, Workers workers, Clock clock) {}

    /** The work on one generation of a request. It has no task while it waits for its flow. */
    private record Job(
            long generation, Instant seenAt, @Nullable FutureTask<RequestStatus> task) {}

    RequestReconciler(Services services) {
        this.services = services;
    }

    abstract Answers.Answer answer(R request, DirectQueries queries, Instant now);

    /** Whether it may read whole tables. */
    abstract boolean isLong(R request);

    @Override
    public List<EventSource<?, R>> prepareEventSources(EventSourceContext<R> context) {
        return List.of(trigger);
    }

    @Override
    public UpdateControl<R> reconcile(R cached, Context<R> context) {
        Optional<Duration> next;
        try {
            next = Statuses.fresh(services.client(), cached).flatMap(this::advance);
        } catch (KubernetesClientException e) {
            if (!Statuses.isRace(e)) {
                throw e;
            }
            next = Optional.of(SOON);
        }
        return next.map(UpdateControl.<R>noUpdate()::rescheduleAfter).orElse(UpdateControl.noUpdate());
    }

    /** Says when to look again, unless the end of its task will. */
    private Optional<Duration> advance(R request) {
        String uid = request.getMetadata().getUid();
        long generation = request.getMetadata().getGeneration();
        String finishedAt = request.getStatus().finishedAt();
        if (finishedAt != null && request.getStatus().observedGeneration() == generation) {
            cancel(uid);
            return expire(request, Instant.parse(finishedAt));
        }
        Job job = jobs.get(uid);
        if (job == null || job.generation() != generation) {
            cancel(uid);
            job = new Job(generation, services.clock().instant(), null);
        }
        FutureTask<RequestStatus> task = job.task() == null ? start(request, job.seenAt()) : job.task();
        jobs.put(uid, new Job(generation, job.seenAt(), task));
        boolean ended = task != null && task.isDone();
        Statuses.write(
                services.client(),
                request,
                ended
                        ? Workers.outcome(requireNonNull(task))
                        : new RequestStatus(generation, RequestStatus.State.RUNNING, null, null, null));
        return task == null || ended ? Optional.of(SOON) : Optional.empty();
    }

    private Optional<Duration> expire(R request, Instant finishedAt) {
        Optional<Duration> left = Optional.ofNullable(request.getSpec().ttlSecondsAfterFinished())
                .map(seconds -> Duration.between(services.clock().instant(), finishedAt.plusSeconds(seconds)));
        if (left.filter(Duration::isNegative).isPresent()) {
            services.client().resource(request).delete();
            return Optional.empty();
        }
        return left.map(SOON::plus);
    }

    /** Null while its flow may yet come. */
    private @Nullable FutureTask<RequestStatus> start(R request, Instant seenAt) {
        Supplier<Answers.Answer> work;
        try {
            Flow flow = flow(request, Duration.between(seenAt, services.clock().instant()));
            if (flow == null) {
                return null;
            }
            work = () -> answer(
                    request,
                    new DirectQueries(services.engine(), flow.settings(), () -> flow),
                    services.clock().instant());
        } catch (InvalidRequest e) {
            work = () -> {
                throw e;
            };
        }
        Supplier<Answers.Answer> answer = work;
        return services.workers()
                .start(
                        isLong(request),
                        () -> run(request, answer),
                        () -> trigger.wake(ResourceID.fromResource(request)));
    }

    private RequestStatus run(R request, Supplier<Answers.Answer> work) {
        String message;
        String result = null;
        try {
            Answers.Answer answer = work.get();
            message = answer.message();
            result = answer.result();
        } catch (CancellationException e) {
            throw e;
        } catch (InvalidRequest e) {
            message = String.valueOf(e.getMessage());
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            message = Unexpected.problem(e).message();
        }
        return new RequestStatus(
                request.getMetadata().getGeneration(),
                result == null ? RequestStatus.State.FAILED : RequestStatus.State.SUCCEEDED,
                Conditions.clip(message, MAX_MESSAGE),
                Conditions.time(services.clock().instant()),
                result);
    }

    private @Nullable Flow flow(R request, Duration waited) {
        RequestSpec spec = request.getSpec();
        String namespace = request.getMetadata().getNamespace();
        Pipeline pipeline = services.client()
                .resources(Pipeline.class)
                .inNamespace(namespace)
                .withName(spec.pipeline())
                .get();
        if (pipeline == null) {
            throw new InvalidRequest("spec.pipeline: this namespace has no Pipeline " + spec.pipeline()
                    + "; correct the name or the namespace");
        }
        String destination = destination(spec, pipeline);
        boolean current = pipeline.getStatus().observedGeneration()
                == pipeline.getMetadata().getGeneration();
        Optional<Flow> flow = services.flows().get().stream()
                .filter(named -> current
                        && named.namespace().equals(namespace)
                        && named.pipeline().equals(spec.pipeline())
                        && named.destination().equals(destination))
                .map(NamedFlow::flow)
                .findFirst();
        Optional<String> stall = Condition.find(pipeline.getStatus().conditions(), Condition.STALLED)
                .filter(condition -> current && condition.holds())
                .map(Condition::message);
        if (flow.isEmpty() && waited.compareTo(stall.isPresent() ? STALLED_WAIT : FLOW_WAIT) > 0) {
            throw new InvalidRequest(
                    stall.orElse("the operator has not opened this destination. See the Pipeline's Ready condition"));
        }
        return flow.orElse(null);
    }

    private static String destination(RequestSpec spec, Pipeline pipeline) {
        List<String> known = pipeline.getSpec().destinations().stream()
                .map(DestinationSpec::name)
                .toList();
        String name = spec.destination();
        if (name == null && known.size() > 1) {
            throw new InvalidRequest("spec.destination: is required, as the Pipeline has several; choose among "
                    + String.join(", ", known));
        } else if (name != null && !known.contains(name)) {
            throw new InvalidRequest("spec.destination: " + name + " is not a destination of the Pipeline; "
                    + Typos.advice(name, known));
        }
        return requireNonNullElse(name, known.get(0));
    }

    private void cancel(String uid) {
        Job job = jobs.remove(uid);
        if (job != null && job.task() != null) {
            job.task().cancel(true);
        }
    }

    /** Plans, histories, statuses and verifications. */
    @ControllerConfiguration(name = "query")
    public static final class OfQueries extends RequestReconciler<PipelineQuery> {
        public OfQueries(Services services) {
            super(services);
        }

        @Override
        Answers.Answer answer(PipelineQuery request, DirectQueries queries, Instant now) {
            return Answers.of(request.getSpec(), queries);
        }

        @Override
        boolean isLong(PipelineQuery request) {
            return request.getSpec().type() == QuerySpec.Type.VERIFY;
        }
    }

    /** Held values, and the keys that differ. */
    @ControllerConfiguration(name = "valuequery")
    public static final class OfValueQueries extends RequestReconciler<PipelineValueQuery> {
        public OfValueQueries(Services services) {
            super(services);
        }

        @Override
        Answers.Answer answer(PipelineValueQuery request, DirectQueries queries, Instant now) {
            return Answers.of(request.getSpec(), queries);
        }

        @Override
        boolean isLong(PipelineValueQuery request) {
            return request.getSpec().type() == ValueQuerySpec.Type.VERIFY;
        }
    }

    /** Resyncs. */
    @ControllerConfiguration(name = "resync")
    public static final class OfResyncs extends RequestReconciler<PipelineResync> {
        public OfResyncs(Services services) {
            super(services);
        }

        @Override
        Answers.Answer answer(PipelineResync request, DirectQueries queries, Instant now) {
            return Answers.of(request.getSpec(), queries.flow().get(), now);
        }

        @Override
        boolean isLong(PipelineResync request) {
            return true;
        }
    }
}
