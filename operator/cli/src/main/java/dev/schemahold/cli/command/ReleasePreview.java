package dev.schemahold.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.hold.HoldChange;
import dev.schemahold.api.hold.HoldSpec;
import dev.schemahold.api.hold.HoldStatus;
import dev.schemahold.api.hold.Release;
import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.ReleaseEntry;
import dev.schemahold.cli.text.PlannedRelease;
import dev.schemahold.cli.workspace.FlowTarget;
import dev.schemahold.controller.view.GitReleases;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Refusal;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.report.PlanReport;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a sync would do about the holds of one flow's plan, given {@code spec.releases} and the requests that wait. */
final class ReleasePreview {
    private final FlowTarget target;
    private final boolean offline;
    private final Instant now;

    /** The open holds that the plan has not come to. */
    private final Map<String, SchemaHold> unplanned = new LinkedHashMap<>();

    private final List<PlannedRelease> releases = new ArrayList<>();
    private final Set<ReleaseEntry> matched = new HashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<String> unseen = new ArrayList<>();

    private ReleasePreview(FlowTarget target, PlanReport plan, List<SchemaHold> known, boolean offline, Instant now) {
        this.target = target;
        this.offline = offline;
        this.now = now;
        known.stream()
                .filter(hold -> target.owns(hold) && hold.getStatus().open())
                .forEach(hold -> unplanned.put(hold.getMetadata().getName(), hold));
        plan.pipelineHolds().forEach(hold -> judge(null, hold));
        for (PlanReport.TablePlan table : plan.tables()) {
            int before = releases.size();
            table.holds().forEach(hold -> judge(table.stream(), hold));
            long running = releases.subList(before, releases.size()).stream()
                    .filter(release -> !release.sql().isEmpty())
                    .count();
            if (running > 1) {
                warnings.add(
                        table.stream()
                                + " has several releases, and each is shown as if it ran alone. They may share statements, and one whose SQL has changed by its turn is refused. Check the result after the sync");
            }
        }
    }

    /** Takes the holds as the destinations record them. */
    static ReleasePreview live(FlowTarget target, PlanReport plan, List<SchemaHold> known, Instant now) {
        var preview = new ReleasePreview(target, plan, known, false, now);
        preview.unplanned.values().forEach(preview::leftOut);
        return preview;
    }

    /** With no database, the open holds are not known, and so neither is the SQL that the entries since the baseline run for them. */
    static ReleasePreview offline(FlowTarget target, PlanReport plan, List<ReleaseEntry> baseline, Instant now) {
        var preview = new ReleasePreview(target, plan, List.of(), true, now);
        target.pipeline().getSpec().releases().stream()
                .filter(entry -> !baseline.contains(entry))
                .forEach(preview::added);
        return preview;
    }

    List<PlannedRelease> releases() {
        return releases;
    }

    /** The entries that are about a hold of the plan. */
    Set<ReleaseEntry> matched() {
        return matched;
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** A warning for each release that may run, though the plan has none of its SQL. */
    List<String> unseen() {
        return unseen;
    }

    private void judge(@Nullable String stream, PlanReport.PlannedHold planned) {
        SchemaHold stored = planned.name() == null ? null : unplanned.remove(planned.name());
        HoldStatus status = stored == null ? HoldStatus.NONE : stored.getStatus();
        List<Request> asked = requests(object(stream, planned), status, planned.options());
        if (asked.isEmpty()) {
            return;
        }
        List<Request> waiting = waiting(asked, status);
        if (waiting.isEmpty()) {
            warnings.add("the release of " + planned.name()
                    + " was refused, and a sync does not send the same request again. "
                    + requireNonNullElse(status.outcome(), "Read the reason in schemahold history"));
            return;
        }
        Request request = waiting.get(0);
        String refusal = Refusal.objection(requireNonNullElse(planned.name(), "NAME"), planned.options(), waiting);
        Optional<Option> option = option(planned.options(), request.action()).filter(offered -> refusal == null);
        releases.add(new PlannedRelease(
                planned,
                stream,
                planned.name(),
                request.route(),
                request.action(),
                option.map(Option::sql).orElse(List.of()),
                option.map(Option::hazards).orElse(List.of()),
                refusal));
        String subject = requireNonNullElse(stream, target.pipelineName());
        if (refusal == null && request.action() == Action.RESTORE) {
            warnings.add(
                    subject
                            + ": restore is refused unless the destination has been repaired, which this plan does not check. Repair it before the sync");
        } else if (refusal == null
                && request.action() != Action.DISCARD
                && (planned.scope() == Scope.TABLE || planned.scope() == Scope.PIPELINE)) {
            warnings.add(
                    subject
                            + ": what waits behind its hold is planned only after the release. So a sync may run more statements and open more holds than this plan shows");
        }
    }

    /** A request from an entry approves the SQL that the hold shows at that moment. */
    private List<Request> requests(SchemaHold hold, HoldStatus status, List<Option> options) {
        Map<String, Release> byRoute = new LinkedHashMap<>();
        if (status.state() == HoldState.PENDING && status.request() != null && status.route() != null) {
            byRoute.put(status.route(), status.request());
        }
        for (ReleaseEntry entry : GitReleases.entries(target.pipeline(), hold)) {
            matched.add(entry);
            if (!now.isBefore(entry.expiry())) {
                warnings.add(UnmatchedReleases.expired(entry));
            } else if (offline && entry.plan() != null) {
                warnings.add("the release " + entry.name() + " is refused unless the hold's plan is " + entry.plan()
                        + ", which a plan with no database cannot check");
                byRoute.put(entry.route(), new Release(entry.action(), null, null, null, null));
            } else {
                byRoute.put(entry.route(), entry.release());
            }
        }
        List<Request> requests = new ArrayList<>();
        byRoute.forEach((route, release) -> requests.add(release.toRequest(
                route, option(options, release.action()).map(Option::sql).orElse(List.of()), false)));
        return requests;
    }

    private static List<Request> waiting(List<Request> asked, HoldStatus status) {
        return asked.stream()
                .filter(request -> !status.answered().contains(request.fingerprint()))
                .toList();
    }

    private static Optional<Option> option(List<Option> options, Action action) {
        return options.stream().filter(option -> option.action() == action).findFirst();
    }

    /** One that has yet to open has no name, so that only a {@code match} can select it. */
    private SchemaHold object(@Nullable String stream, PlanReport.PlannedHold planned) {
        var hold = new SchemaHold();
        hold.setMetadata(new ObjectMetaBuilder()
                .withName(requireNonNullElse(planned.name(), ""))
                .build());
        hold.setSpec(new HoldSpec(
                target.pipelineName(),
                target.destination().name(),
                stream,
                planned.scope(),
                planned.changes().stream().map(HoldChange::of).toList(),
                null));
        return hold;
    }

    private void leftOut(SchemaHold hold) {
        String name = hold.getMetadata().getName();
        if (hold.getStatus().state() != HoldState.RELEASING) {
            waiting(requests(hold, hold.getStatus(), List.of()), hold.getStatus()).stream()
                    .limit(1)
                    .forEach(request -> unseen.add(Request.asker(request.route()) + " requests "
                            + request.action().label() + " on " + name
                            + ", which this plan leaves out: that hold is about to end or be replaced, or its table is held, stalled, suspended or removed. If the request runs, so does its SQL. Read that with schemahold holds "
                            + name));
        }
    }

    private void added(ReleaseEntry entry) {
        ReleaseEntry.Match match = entry.match();
        String requests =
                "the release " + entry.name() + " requests " + entry.action().label() + " on ";
        if (!now.isBefore(entry.expiry())) {
            warnings.add(UnmatchedReleases.expired(entry));
        } else if (match == null) {
            unseen.add(
                    requests + entry.hold()
                            + ". The SQL of that action will run, and this plan does not count it. Read it with schemahold holds before you merge");
        } else if (matched.contains(entry)) {
            warnings.add(requests + "any other hold that it matches too, until " + entry.expires()
                    + ". This plan cannot see the holds that are open already. Check that the match is narrow enough");
        } else if (match.destination() == null
                || match.destination().equals(target.destination().name())) {
            unseen.add(
                    requests + "each hold that it matches, until " + entry.expires()
                            + ". There may be no such hold yet, and the entry approves whatever SQL one shows. Check that the match is narrow enough, and see the open holds with schemahold holds");
        }
    }
}
