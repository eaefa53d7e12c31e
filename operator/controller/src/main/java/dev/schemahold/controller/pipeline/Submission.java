package dev.schemahold.controller.pipeline;

import dev.schemahold.api.hold.Release;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.controller.view.GitReleases;
import dev.schemahold.controller.view.HoldRequests;
import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.Request;
import dev.schemahold.engine.Flow;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HoldReport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pass that takes the requests on a Pipeline's holds to its flows. */
final class Submission {
    private static final Logger LOG = LoggerFactory.getLogger(Submission.class);

    private final Pipeline pipeline;
    private final HoldObjects objects;
    private final boolean byChecked;
    private final Instant now;
    private final Set<String> unrecorded = new HashSet<>();

    Submission(Pipeline pipeline, HoldObjects objects, boolean byChecked, Instant now) {
        this.pipeline = pipeline;
        this.objects = objects;
        this.byChecked = byChecked;
        this.now = now;
    }

    /**
     * Comes before {@link HoldObjects#publish}, so that a request approves the SQL that its author saw and no newer.
     *
     * @return false while more requests may be on their way
     */
    boolean submit(Map<String, Flow> flows, Gathering gathering) {
        Map<Flow, Map<String, List<Request>>> byFlow = new HashMap<>();
        flows.forEach((destination, flow) -> byFlow.put(flow, requests(destination, flow.report())));
        Map<String, List<Request>> all = new TreeMap<>();
        byFlow.values().forEach(all::putAll);
        if (!gathering.isQuiet(all, now)
                && byFlow.entrySet().stream()
                        .anyMatch(flow ->
                                mayGrow(flow.getKey().report(), flow.getValue().keySet()))) {
            unrecorded.addAll(all.keySet());
            return false;
        }
        byFlow.forEach((flow, requests) -> {
            if (!requests.isEmpty() && !record(flow, requests)) {
                unrecorded.addAll(requests.keySet());
            }
        });
        return true;
    }

    /** Whether a table has a hold that was asked about and an open one that was not, or one of the first has yet to be shown. */
    private boolean mayGrow(FlowReport report, Set<String> asked) {
        Map<Boolean, Set<Optional<String>>> streams = report.openHolds().stream()
                .collect(Collectors.partitioningBy(
                        hold -> asked.contains(hold.name()),
                        Collectors.mapping(hold -> Optional.ofNullable(hold.stream()), Collectors.toSet())));
        return asked.stream().anyMatch(name -> objects.own(name) == null)
                || !Collections.disjoint(streams.getOrDefault(true, Set.of()), streams.getOrDefault(false, Set.of()));
    }

    /** The holds with a request that has yet to reach its destination. */
    Set<String> unrecorded() {
        return unrecorded;
    }

    private Map<String, List<Request>> requests(String destination, FlowReport report) {
        Map<String, HoldReport> reported =
                report.openHolds().stream().collect(Collectors.toMap(HoldReport::name, hold -> hold));
        Map<String, SchemaHold> holds = new TreeMap<>();
        objects.owned(destination).forEach(hold -> holds.put(hold.getMetadata().getName(), hold));
        if (!pipeline.getSpec().releases().isEmpty()) {
            reported.forEach(
                    (name, hold) -> holds.computeIfAbsent(name, absent -> objects.unpublished(destination, hold)));
        }
        Map<String, List<Request>> byHold = new TreeMap<>();
        holds.forEach((name, hold) -> {
            if (hold.getStatus().state() != null && hold.getStatus().open()) {
                Stream.concat(
                                HoldRequests.on(hold, byChecked).requests().stream(),
                                GitReleases.requests(pipeline, hold, now).stream())
                        .map(request -> whole(request, hold, reported.get(name)))
                        .forEach(request -> byHold.computeIfAbsent(name, absent -> new ArrayList<>())
                                .add(request));
            }
        });
        return byHold;
    }

    /** An object may show only the start of the SQL, but its plan names all of it. */
    private static Request whole(Request request, SchemaHold hold, @Nullable HoldReport report) {
        if (report == null || !report.plan().equals(hold.getStatus().plan())) {
            return request;
        }
        return Release.of(request).toRequest(request.route(), report.sql(request.action()), request.byChecked());
    }

    private static boolean record(Flow flow, Map<String, List<Request>> requests) {
        if (!flow.report().known()) {
            return false;
        }
        try {
            flow.submit(requests);
            return true;
        } catch (Failure e) {
            LOG.warn(
                    "The requests on {} holds have not reached the state store yet, so those holds stay open and nothing is lost: {}",
                    requests.size(),
                    e.getMessage());
            return false;
        }
    }
}
