package dev.schemahold.controller.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.api.hold.HoldStatus;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.controller.view.FlowView;
import dev.schemahold.controller.view.GitReleases;
import dev.schemahold.controller.view.HoldRequests;
import dev.schemahold.controller.view.HoldView;
import dev.schemahold.controller.watch.Statuses;
import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.Request;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.HoldReport;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pass over a Pipeline's SchemaHolds: their requests go to the flows, and the flows' reports go to them. */
final class HoldObjects {
    private static final Logger LOG = LoggerFactory.getLogger(HoldObjects.class);

    private final KubernetesClient client;
    private final Pipeline pipeline;
    private final boolean byChecked;
    private final Instant now;
    private final Map<String, SchemaHold> cached = new TreeMap<>();
    private final Predicate<String> isLivePipeline;
    private final Set<String> unrecorded = new HashSet<>();

    /** The holds are those of the Pipeline's namespace, and the predicate takes a uid. */
    HoldObjects(
            KubernetesClient client,
            Pipeline pipeline,
            Stream<SchemaHold> holds,
            Predicate<String> isLivePipeline,
            boolean byChecked,
            Instant now) {
        this.byChecked = byChecked;
        this.client = client;
        this.pipeline = pipeline;
        this.isLivePipeline = isLivePipeline;
        this.now = now;
        holds.forEach(hold -> cached.put(hold.getMetadata().getName(), hold));
    }

    /**
     * Comes before {@link #publish}, so that a request approves the SQL that its author saw and no newer.
     *
     * @return false while more requests may be on their way
     */
    boolean submit(Map<String, Flow> flows, Gathering gathering) {
        Map<String, List<Request>> all = new TreeMap<>();
        flows.keySet().forEach(destination -> all.putAll(requests(destination)));
        if (!gathering.isQuiet(all, now)
                && flows.keySet().stream().anyMatch(destination -> mayGrow(destination, all.keySet()))) {
            unrecorded.addAll(all.keySet());
            return false;
        }
        flows.forEach((destination, flow) -> {
            Map<String, List<Request>> requests = requests(destination);
            if (!requests.isEmpty() && !record(flow, requests)) {
                unrecorded.addAll(requests.keySet());
            }
        });
        return true;
    }

    /** Whether a table has a hold that was asked about and an open one that was not. */
    private boolean mayGrow(String destination, Set<String> asked) {
        Map<Boolean, Set<Optional<String>>> streams = owned(destination).stream()
                .filter(hold ->
                        hold.getStatus().state() != null && hold.getStatus().open())
                .collect(Collectors.partitioningBy(
                        hold -> asked.contains(hold.getMetadata().getName()),
                        Collectors.mapping(hold -> Optional.ofNullable(hold.getSpec().stream()), Collectors.toSet())));
        return !Collections.disjoint(streams.getOrDefault(true, Set.of()), streams.getOrDefault(false, Set.of()));
    }

    private Map<String, List<Request>> requests(String destination) {
        Map<String, List<Request>> byHold = new TreeMap<>();
        for (SchemaHold hold : owned(destination)) {
            if (hold.getStatus().state() != null && hold.getStatus().open()) {
                List<Request> requests =
                        new ArrayList<>(HoldRequests.on(hold, byChecked).requests());
                requests.addAll(GitReleases.requests(pipeline, hold, now));
                if (!requests.isEmpty()) {
                    byHold.put(hold.getMetadata().getName(), requests);
                }
            }
        }
        return byHold;
    }

    private static boolean record(Flow flow, Map<String, List<Request>> requests) {
        if (!flow.report().known()) {
            return false;
        }
        try {
            flow.submit(requests);
            return true;
        } catch (Failure e) {
            LOG.warn("The requests on {} are not recorded yet: {}", requests.keySet(), e.getMessage());
            return false;
        }
    }

    /** Whether a request has yet to reach its destination. */
    boolean hasUnrecorded() {
        return !unrecorded.isEmpty();
    }

    /** Makes the objects show the reports, and gives the Pipeline's holds as they now are. */
    List<SchemaHold> publish(List<FlowView> flows) {
        List<SchemaHold> shown = new ArrayList<>();
        for (FlowView flow : flows) {
            if (flow.report().known()) {
                flow.report()
                        .holds()
                        .forEach(report -> show(flow.destination(), report).ifPresent(shown::add));
            } else {
                shown.addAll(owned(flow.destination()));
            }
        }
        Set<String> names =
                shown.stream().map(hold -> hold.getMetadata().getName()).collect(toSet());
        cached.values().stream()
                .filter(hold -> hold.hasOwnerReferenceFor(pipeline)
                        && !names.contains(hold.getMetadata().getName()))
                .forEach(hold -> client.resource(hold).delete());
        return shown;
    }

    private Optional<SchemaHold> show(String destination, HoldReport report) {
        SchemaHold hold = cached.get(report.name());
        if (hold != null && !hold.hasOwnerReferenceFor(pipeline)) {
            if (hold.getMetadata().getOwnerReferences().stream()
                    .map(OwnerReference::getUid)
                    .anyMatch(isLivePipeline)) {
                // The name is taken, but the hold must still count in this Pipeline's status.
                SchemaHold unpublished = HoldView.object(pipeline, destination, report);
                unpublished.setStatus(status(unpublished, report));
                return Optional.of(unpublished);
            }
            client.resource(hold).delete();
            hold = null;
        }
        if (hold == null) {
            return report.state().isOpen()
                    ? Optional.of(update(create(destination, report), report))
                    : Optional.empty();
        }
        return Optional.of(unrecorded.contains(report.name()) && report.state().isOpen() ? hold : update(hold, report));
    }

    private SchemaHold create(String destination, HoldReport report) {
        SchemaHold hold = HoldView.object(pipeline, destination, report);
        hold.addOwnerReference(pipeline).setController(true);
        return client.resource(hold).create();
    }

    /** An open hold's status is written against the version whose requests were read, so it goes first. */
    private SchemaHold update(SchemaHold hold, HoldReport report) {
        if (report.state().isOpen()) {
            return label(Statuses.write(client, hold, status(hold, report)), report);
        }
        SchemaHold labelled = label(hold, report);
        return Statuses.write(client, labelled, status(labelled, report));
    }

    private HoldStatus status(SchemaHold hold, HoldReport report) {
        return HoldView.status(hold, report, action -> HoldView.kubectl(hold, report, action, byChecked), now);
    }

    private SchemaHold label(SchemaHold hold, HoldReport report) {
        Map<String, String> labels = HoldView.labels(pipeline, report);
        if (hold.getMetadata().getLabels().entrySet().containsAll(labels.entrySet())) {
            return hold;
        }
        String patch = client.getKubernetesSerialization().asJson(Map.of("metadata", Map.of("labels", labels)));
        return client.resource(hold).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
    }

    private List<SchemaHold> owned(String destination) {
        return cached.values().stream()
                .filter(hold -> hold.hasOwnerReferenceFor(pipeline)
                        && hold.getSpec().destination().equals(destination))
                .toList();
    }
}
