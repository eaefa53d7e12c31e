package dev.schemahold.controller;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.api.Condition;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineStatus;
import dev.schemahold.controller.pipeline.NamedFlow;
import dev.schemahold.controller.pipeline.PipelineReconciler;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.report.Progress;
import dev.schemahold.engine.report.StreamReport;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures for Prometheus. Labels name a Pipeline and a destination, for one figure a stream, and never a hold or a value. */
final class Metrics implements AutoCloseable {
    private static final Duration MAX_AGE = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** Of each destination, so that thousands of tables do not make as many series. */
    private static final int MOST_STREAMS = 100;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<String, MultiGauge> gauges = new HashMap<>();
    private final Map<Flow, Sample> samples = new HashMap<>();
    private final ExecutorService samplers = Executors.newFixedThreadPool(4);
    private final PipelineReconciler pipelines;
    private final Clock clock;
    private final List<String> labels;
    private Map<ResourceID, Pipeline> known = Map.of();
    private volatile boolean leading;

    /** A flow's figures. They come from its databases, and a scrape must not wait for one that is down. */
    private final class Sample {
        private final AtomicLong rows = new AtomicLong();
        private final Meter counter;
        private volatile @Nullable Progress progress;
        private CompletableFuture<Void> asking = CompletableFuture.completedFuture(null);
        private Instant asked = Instant.MIN;

        Sample(NamedFlow flow) {
            counter = FunctionCounter.builder("schemahold.rows", rows, AtomicLong::get)
                    .description("Rows read from the source")
                    .tags(names(flow))
                    .register(registry);
        }

        CompletableFuture<Void> refresh(Flow flow) {
            if (asking.isDone() && asked.plus(MAX_AGE).isBefore(clock.instant())) {
                asked = clock.instant();
                asking = CompletableFuture.supplyAsync(flow::progress, samplers).handle((figures, failure) -> {
                    progress = figures;
                    if (figures != null) {
                        rows.set(figures.rows());
                    }
                    return null;
                });
            }
            return asking;
        }
    }

    /** Takes the keys of those labels of a Pipeline that its figures are to have. */
    Metrics(PipelineReconciler pipelines, List<String> labels, Clock clock) {
        this.labels = labels;
        this.pipelines = pipelines;
        this.clock = clock;
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
        Gauge.builder("schemahold.leader", () -> leading ? 1 : 0)
                .description("1 in the replica that does the work")
                .register(registry);
    }

    void lead() {
        leading = true;
    }

    synchronized String scrape() {
        List<NamedFlow> flows = pipelines.flows();
        sample(flows);
        List<Pipeline> all = pipelines.pipelines();
        known = all.stream().collect(toMap(ResourceID::fromResource, pipeline -> pipeline));
        lag(all, flows);
        gauge(
                "pipeline.verified",
                "1 when the last scheduled verification found no difference, and 0 when it found one",
                all,
                this::tags,
                pipeline -> Condition.find(pipeline.getStatus().conditions(), Condition.VERIFIED)
                        .filter(condition -> !condition.status().equals("Unknown"))
                        .map(condition -> condition.holds() ? 1 : 0)
                        .orElse(null));
        gauge(
                "pipeline.ready",
                "1 when the Pipeline is Ready",
                all,
                this::tags,
                pipeline -> condition(pipeline, Condition.READY));
        gauge(
                "pipeline.stalled",
                "1 when the Pipeline needs a person",
                all,
                this::tags,
                pipeline -> condition(pipeline, Condition.STALLED));
        gauge(
                "failures",
                "Problems that now stop the flow or one of its streams",
                flows,
                this::tags,
                flow -> flow.flow().report().allProblems().size());
        List<NamedFlow> read =
                flows.stream().filter(flow -> flow.flow().report().known()).toList();
        gauge(
                "open.holds",
                "Holds that are open",
                read,
                this::tags,
                flow -> open(flow).count());
        gauge(
                "held.values",
                "Values and changes under open holds",
                read,
                this::tags,
                flow -> open(flow).mapToLong(HoldReport::heldValues).sum());
        gauge(
                "oldest.hold.age.seconds",
                "The age of the oldest open hold, or 0",
                read,
                this::tags,
                flow -> open(flow)
                        .mapToLong(hold -> Duration.between(hold.openedAt(), clock.instant())
                                .toSeconds())
                        .max()
                        .orElse(0));
        progress("held.bytes", "The size of held values and queued changes", read, Progress::heldBytes);
        progress("lag.bytes", "Log that is yet to be delivered", flows, Progress::lagBytes);
        progress("retained.log.bytes", "Log that the slot retains at the source", flows, Progress::retainedLogBytes);
        return registry.scrape();
    }

    /** A destination's lag comes from the status, which has it even when there is no flow. */
    private void lag(List<Pipeline> all, List<NamedFlow> flows) {
        Instant now = clock.instant();
        List<Lag> destinations = all.stream()
                .filter(pipeline -> !pipeline.getSpec().suspended())
                .flatMap(pipeline -> pipeline.getStatus().destinations().stream()
                        .map(each -> new Lag(
                                tags(pipeline).and("destination", each.name()),
                                StreamReport.secondsSince(
                                        each.behindSince() == null ? null : Instant.parse(each.behindSince()), now))))
                .toList();
        gauge(
                "lag.seconds",
                "The age of the oldest change that may be missing from the destination, or 0",
                destinations,
                Lag::tags,
                Lag::seconds);

        List<Lag> streams = flows.stream()
                .flatMap(flow -> flow.flow().report().behindFrom(stoppedSince(flow)).streams().stream()
                        .filter(StreamReport::takesRows)
                        .map(stream -> new Lag(
                                tags(flow).and("stream", stream.name()),
                                StreamReport.secondsSince(stream.behindSince(), now)))
                        .sorted(Comparator.comparing(Lag::seconds).reversed())
                        .limit(MOST_STREAMS))
                .toList();
        gauge("stream.lag.seconds", "The same for each stream", streams, Lag::tags, Lag::seconds);
    }

    private record Lag(Tags tags, long seconds) {}

    /** While a flow cannot run, all its streams fall behind with it. */
    private @Nullable Instant stoppedSince(NamedFlow flow) {
        return pipeline(flow)
                .filter(pipeline -> !flow.flow().report().problems().isEmpty()
                        || flow.flow().report().lagging().isEmpty())
                .flatMap(pipeline -> pipeline.getStatus().destination(flow.destination()))
                .map(PipelineStatus.DestinationStatus::behindSince)
                .map(Instant::parse)
                .orElse(null);
    }

    private Optional<Pipeline> pipeline(NamedFlow flow) {
        return Optional.ofNullable(known.get(new ResourceID(flow.pipeline(), flow.namespace())));
    }

    private void sample(List<NamedFlow> flows) {
        Set<Flow> running = flows.stream().map(NamedFlow::flow).collect(toSet());
        Map.copyOf(samples).forEach((flow, sample) -> {
            if (!running.contains(flow)) {
                samples.remove(flow);
                registry.remove(sample.counter);
            }
        });
        CompletableFuture<?>[] answers = flows.stream()
                .map(flow -> samples.computeIfAbsent(flow.flow(), key -> new Sample(flow))
                        .refresh(flow.flow()))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(answers)
                .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private void progress(
            String name, String description, List<NamedFlow> flows, Function<Progress, @Nullable Long> figure) {
        gauge(
                name,
                description,
                flows,
                this::tags,
                flow -> Optional.ofNullable(samples.get(flow.flow()))
                        .map(sample -> sample.progress)
                        .map(figure)
                        .orElse(null));
    }

    private <T> void gauge(
            String name,
            String description,
            List<T> subjects,
            Function<T, Tags> tags,
            Function<T, @Nullable Number> figure) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        for (T subject : subjects) {
            Number value = figure.apply(subject);
            if (value != null) {
                rows.add(MultiGauge.Row.of(tags.apply(subject), value));
            }
        }
        gauges.computeIfAbsent(
                        name,
                        key -> MultiGauge.builder("schemahold." + name)
                                .description(description)
                                .register(registry))
                .register(rows, true);
    }

    private static Stream<HoldReport> open(NamedFlow flow) {
        return flow.flow().report().openHolds().stream();
    }

    private static int condition(Pipeline pipeline, String type) {
        return Condition.find(pipeline.getStatus().conditions(), type)
                        .filter(Condition::holds)
                        .isPresent()
                ? 1
                : 0;
    }

    /** Prometheus gives the label {@code namespace} to the operator's own pod. */
    private Tags tags(Pipeline pipeline) {
        return Tags.of(
                        "pipeline_namespace",
                        pipeline.getMetadata().getNamespace(),
                        "pipeline",
                        pipeline.getMetadata().getName())
                .and(chosen(pipeline.getMetadata().getLabels()));
    }

    private Tags tags(NamedFlow flow) {
        return names(flow)
                .and(chosen(pipeline(flow)
                        .map(pipeline -> pipeline.getMetadata().getLabels())
                        .orElse(Map.of())));
    }

    /** They are spelled as kube-state-metrics spells them. */
    private List<Tag> chosen(Map<String, String> own) {
        return labels.stream()
                .map(key -> Tag.of("label_" + key.replaceAll("\\W", "_"), own.getOrDefault(key, "")))
                .toList();
    }

    private static Tags names(NamedFlow flow) {
        return Tags.of(
                "pipeline_namespace", flow.namespace(), "pipeline", flow.pipeline(), "destination", flow.destination());
    }

    @Override
    public void close() {
        samplers.shutdownNow();
        registry.close();
    }
}
