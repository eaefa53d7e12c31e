package dev.schemahold.controller;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.api.Condition;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.controller.pipeline.NamedFlow;
import dev.schemahold.controller.pipeline.PipelineReconciler;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.HoldReport;
import dev.schemahold.engine.report.Progress;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MultiGauge;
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

/** The figures for Prometheus. Labels name a Pipeline and a destination, and never a table, a hold or a value. */
final class Metrics implements AutoCloseable {
    private static final Duration MAX_AGE = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<String, MultiGauge> gauges = new HashMap<>();
    private final Map<Flow, Sample> samples = new HashMap<>();
    private final ExecutorService samplers = Executors.newFixedThreadPool(4);
    private final PipelineReconciler pipelines;
    private final Clock clock;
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
                    .tags(tags(flow))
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

    Metrics(PipelineReconciler pipelines, Clock clock) {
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
        gauge(
                "pipeline.ready",
                "1 when the Pipeline is Ready",
                all,
                Metrics::tags,
                pipeline -> condition(pipeline, Condition.READY));
        gauge(
                "pipeline.stalled",
                "1 when the Pipeline needs a person",
                all,
                Metrics::tags,
                pipeline -> condition(pipeline, Condition.STALLED));
        gauge(
                "failures",
                "Problems that now stop the flow or one of its streams",
                flows,
                Metrics::tags,
                flow -> flow.flow().report().allProblems().size());
        List<NamedFlow> known =
                flows.stream().filter(flow -> flow.flow().report().known()).toList();
        gauge(
                "open.holds",
                "Holds that are open",
                known,
                Metrics::tags,
                flow -> open(flow).count());
        gauge(
                "held.values",
                "Values and changes under open holds",
                known,
                Metrics::tags,
                flow -> open(flow).mapToLong(HoldReport::heldValues).sum());
        gauge(
                "oldest.hold.age.seconds",
                "The age of the oldest open hold, or 0",
                known,
                Metrics::tags,
                flow -> open(flow)
                        .mapToLong(hold -> Duration.between(hold.openedAt(), clock.instant())
                                .toSeconds())
                        .max()
                        .orElse(0));
        progress("held.bytes", "The size of parked values and queued changes", flows, Progress::heldBytes);
        progress("lag.bytes", "Log that is yet to be delivered", flows, Progress::lagBytes);
        progress("retained.log.bytes", "Log that the slot pins at the source", flows, Progress::retainedLogBytes);
        return registry.scrape();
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
                Metrics::tags,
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
    private static Tags tags(Pipeline pipeline) {
        return Tags.of(
                "pipeline_namespace",
                pipeline.getMetadata().getNamespace(),
                "pipeline",
                pipeline.getMetadata().getName());
    }

    private static Tags tags(NamedFlow flow) {
        return Tags.of(
                "pipeline_namespace", flow.namespace(), "pipeline", flow.pipeline(), "destination", flow.destination());
    }

    @Override
    public void close() {
        samplers.shutdownNow();
        registry.close();
    }
}
