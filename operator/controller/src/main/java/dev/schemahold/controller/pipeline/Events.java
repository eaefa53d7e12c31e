package dev.schemahold.controller.pipeline;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.util.stream.Collectors.joining;

import dev.schemahold.api.Condition;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineStatus;
import dev.schemahold.controller.view.Conditions;
import dev.schemahold.controller.view.FlowView;
import dev.schemahold.controller.watch.Statuses;
import dev.schemahold.core.Digests;
import dev.schemahold.core.hold.HistoryEntry;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Kubernetes Events. Each is named after what it tells, so telling it twice makes no second one. */
final class Events {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);
    private static final int MOST_NEW_TABLES = 5;

    private final KubernetesClient client;
    private final Clock clock;

    Events(KubernetesClient client, Clock clock) {
        this.client = client;
        this.clock = clock;
    }

    /** Tells of the history that is new since the status was written, as far as the allowance goes, and gives its last entry. */
    @Nullable
    String announce(Pipeline pipeline, FlowView flow, List<SchemaHold> holds, Allowance allowance) {
        String told = pipeline.getStatus()
                .destination(flow.destination())
                .map(PipelineStatus.DestinationStatus::lastEvent)
                .orElse(null);
        Instant created = Instant.parse(pipeline.getMetadata().getCreationTimestamp());

        List<HistoryEntry> news = flow.report().history().stream()
                .filter(entry -> told == null || entry.id().compareTo(told) > 0)
                .toList();
        // A Pipeline that is applied again finds the history of the one before.
        List<HistoryEntry> own =
                news.stream().filter(entry -> !entry.at().isBefore(created)).toList();
        for (HistoryEntry entry : summarize(own)) {
            if (!allowance.take(clock.instant())) {
                break;
            }
            String key = flow.destination() + "/" + entry.id();
            boolean warning = entry.kind().isWarning();
            String subject = Stream.of(flow.destination(), entry.stream(), entry.hold())
                    .filter(Objects::nonNull)
                    .collect(joining(", "));
            tell(pipeline, key, warning, entry.kind().label(), subject + ": " + entry.messageAfterStream());
            holds.stream()
                    .filter(hold -> hold.getMetadata().getName().equals(entry.hold())
                            && hold.getMetadata().getUid() != null)
                    .forEach(hold -> create(hold, key, warning, entry.kind().label(), entry.message()));
        }
        return news.isEmpty() ? told : news.get(news.size() - 1).id();
    }

    /** Lets the last of many new tables speak for the others. */
    private static List<HistoryEntry> summarize(List<HistoryEntry> entries) {
        List<HistoryEntry> tables = entries.stream()
                .filter(entry -> entry.kind() == HistoryEntry.Kind.TABLE_CREATED)
                .toList();
        if (tables.size() <= MOST_NEW_TABLES) {
            return entries;
        }
        HistoryEntry last = tables.get(tables.size() - 1);
        return entries.stream()
                .filter(entry -> entry.kind() != HistoryEntry.Kind.TABLE_CREATED || entry.equals(last))
                .map(entry -> entry.equals(last)
                        ? new HistoryEntry(
                                last.id(),
                                last.at(),
                                last.kind(),
                                last.stream(),
                                null,
                                last.message() + ", after " + (tables.size() - 1)
                                        + " or more other tables. schemahold history lists them",
                                List.of(),
                                List.of(),
                                null)
                        : entry)
                .toList();
    }

    /** Tells of a Ready condition whose reason has changed. The steps of an ordinary start are no news. */
    void announce(Pipeline pipeline, PipelineStatus status) {
        String before = Condition.find(pipeline.getStatus().conditions(), Condition.READY)
                .map(Condition::reason)
                .orElse("");
        Condition.find(status.conditions(), Condition.READY)
                .filter(ready -> !ready.reason().equals(before)
                        && !Set.of("Starting", "Loading").contains(ready.reason()))
                .filter(ready -> !(ready.holds()
                        && before.equals("Starting")
                        && pipeline.getStatus().observedGeneration() > 1))
                .ifPresent(ready -> tell(
                        pipeline,
                        pipeline.getMetadata().getResourceVersion(),
                        !ready.holds(),
                        ready.reason(),
                        ready.message()));
    }

    /** Also logs it, as a namespace that is being deleted takes no Events. */
    void tell(HasMetadata about, String key, boolean warning, String reason, String message) {
        if (create(about, key, warning, reason, message)) {
            (warning ? LOG.atWarn() : LOG.atInfo())
                    .log(
                            "{} {}/{}: {}: {}",
                            about.getKind(),
                            about.getMetadata().getNamespace(),
                            about.getMetadata().getName(),
                            reason,
                            message);
        }
    }

    private boolean create(HasMetadata about, String key, boolean warning, String reason, String message) {
        ObjectMeta metadata = about.getMetadata();
        String now = Conditions.time(clock.instant());
        var event = new EventBuilder()
                .withMetadata(new ObjectMetaBuilder()
                        .withName(metadata.getName() + "." + Digests.of(16, List.of(metadata.getUid(), reason, key)))
                        .withNamespace(metadata.getNamespace())
                        .build())
                .withInvolvedObject(new ObjectReferenceBuilder()
                        .withApiVersion(about.getApiVersion())
                        .withKind(about.getKind())
                        .withName(metadata.getName())
                        .withNamespace(metadata.getNamespace())
                        .withUid(metadata.getUid())
                        .build())
                .withType(warning ? "Warning" : "Normal")
                .withReason(reason)
                .withMessage(Conditions.clip(message, 1000))
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withCount(1)
                .withNewSource("schemahold", null)
                .build();
        try {
            client.resource(event).create();
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() != HTTP_FORBIDDEN && !Statuses.isRace(e)) {
                throw e;
            }
            return e.getCode() == HTTP_FORBIDDEN;
        }
    }
}
