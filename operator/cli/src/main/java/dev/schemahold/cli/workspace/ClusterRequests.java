package dev.schemahold.cli.workspace;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import dev.schemahold.api.Names;
import dev.schemahold.api.request.PipelineQuery;
import dev.schemahold.api.request.PipelineResync;
import dev.schemahold.api.request.PipelineValueQuery;
import dev.schemahold.api.request.QuerySpec;
import dev.schemahold.api.request.RequestStatus;
import dev.schemahold.api.request.ResyncSpec;
import dev.schemahold.api.request.ValueQuerySpec;
import dev.schemahold.cli.text.Stop;
import dev.schemahold.cli.text.Terminal;
import dev.schemahold.controller.request.FlowReading;
import dev.schemahold.controller.request.Queries;
import dev.schemahold.controller.request.Results;
import dev.schemahold.controller.watch.Statuses;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Message;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.HeldPage;
import dev.schemahold.engine.report.PlanReport;
import dev.schemahold.engine.report.Verification;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the operator about one flow, through a resource that it answers. It needs no credentials and no way to the databases. */
final class ClusterRequests implements Queries {
    private static final Duration UNSEEN = Duration.ofSeconds(30);
    /** The operator removes a request that a command has left behind. */
    private static final int TTL_SECONDS = 600;

    private final KubernetesClient client;
    private final FlowTarget target;
    private final Terminal terminal;

    ClusterRequests(KubernetesClient client, FlowTarget target, Terminal terminal) {
        this.client = client;
        this.target = target;
        this.terminal = terminal;
    }

    @Override
    public PlanReport plan() {
        return Results.read(ask(query(QuerySpec.Type.PLAN, List.of(), null), UNSEEN), PlanReport.class);
    }

    @Override
    public List<HistoryEntry> history(int limit, List<TablePattern> streams) {
        return List.of(Results.read(ask(query(QuerySpec.Type.HISTORY, streams, limit), UNSEEN), HistoryEntry[].class));
    }

    /** The Pipeline's own status says much, so this waits less, and does not fail for want of a right. */
    @Override
    public FlowReading status() {
        try {
            return Results.read(
                    ask(query(QuerySpec.Type.STATUS, List.of(), null), Duration.ofSeconds(6)), FlowReading.class);
        } catch (KubernetesClientException e) {
            return FlowReading.unread(ClusterOptions.explain(e));
        }
    }

    /** Someone who may see no values gets the counts alone. */
    @Override
    public List<Verification> verify(List<TablePattern> streams) {
        try {
            return List.of(askForValues(ValueQuerySpec.Type.VERIFY, streams, null, "", Verification[].class));
        } catch (KubernetesClientException e) {
            if (e.getCode() != HTTP_FORBIDDEN) {
                throw e;
            }
        }
        List<Verification> tables =
                List.of(Results.read(ask(query(QuerySpec.Type.VERIFY, streams, null), UNSEEN), Verification[].class));
        if (tables.stream().anyMatch(table -> table.unexplained() > 0)) {
            terminal.note(target + ": the keys are left out. To see them, ask for the role schemahold-value-reader");
        }
        return tables;
    }

    @Override
    public HeldPage heldValues(String hold, String after) {
        try {
            return askForValues(ValueQuerySpec.Type.HELD, List.of(), hold, after, HeldPage.class);
        } catch (KubernetesClientException e) {
            throw e.getCode() == HTTP_FORBIDDEN
                    ? Stop.failure(
                            "You may not see held values here",
                            Stop.UNCHANGED,
                            "Ask for the role schemahold-value-reader")
                    : e;
        }
    }

    /** Makes the request, and gives what waits for its end. */
    Supplier<FlowReport> resync(Resync resync, Patience patience) {
        Resync.Range range = resync.range();
        var request = new PipelineResync();
        request.setSpec(new ResyncSpec(
                target.pipelineName(),
                target.destination().name(),
                TablePattern.of(resync.stream()).quoted(),
                resync.columns().stream().distinct().toList(),
                range == null ? null : new ResyncSpec.Range(range.column(), range.from(), range.to()),
                TTL_SECONDS));
        PipelineResync made = create(request);
        return () -> Results.read(await(made, UNSEEN, patience), FlowReport.class);
    }

    private PipelineQuery query(QuerySpec.Type type, List<TablePattern> streams, @Nullable Integer limit) {
        var query = new PipelineQuery();
        query.setSpec(new QuerySpec(
                target.pipelineName(), target.destination().name(), type, spelled(streams), limit, TTL_SECONDS));
        return query;
    }

    private <T> T askForValues(
            ValueQuerySpec.Type type,
            List<TablePattern> streams,
            @Nullable String hold,
            String after,
            Class<T> answer) {
        var key = new Results.Key();
        var query = new PipelineValueQuery();
        query.setSpec(new ValueQuerySpec(
                target.pipelineName(),
                target.destination().name(),
                type,
                spelled(streams),
                hold,
                after.isEmpty() ? null : after,
                key.publicKey(),
                TTL_SECONDS));
        return key.read(ask(query, UNSEEN), answer);
    }

    private static List<String> spelled(List<TablePattern> streams) {
        return streams.stream().map(TablePattern::quoted).distinct().toList();
    }

    private <R extends CustomResource<?, RequestStatus>> String ask(R request, Duration unseen) {
        return await(create(request), unseen, new Patience(null));
    }

    private <R extends HasMetadata> R create(R request) {
        request.setMetadata(new ObjectMetaBuilder()
                .withGenerateName(target.pipelineName() + "-")
                .withNamespace(target.pipeline().getMetadata().getNamespace())
                .addToLabels(Names.PIPELINE_LABEL, target.pipelineName())
                .build());
        return client.resource(request).create();
    }

    /** A request that no operator has seen is withdrawn, so that it does not run when nobody expects it. */
    private <R extends CustomResource<?, RequestStatus>> String await(R made, Duration unseen, Patience patience) {
        String name = made.getKind() + " " + made.getMetadata().getName();
        Instant giveUp = Instant.now().plus(unseen);
        RequestStatus status = made.getStatus();
        while (status.finishedAt() == null
                && (status.state() != null || Instant.now().isBefore(giveUp))) {
            patience.pause("the operator to answer " + name);
            status = Statuses.fresh(client, made)
                    .orElseThrow(() -> Stop.failure(
                            name + " was deleted before it was answered",
                            "Its work may be unfinished",
                            "Run the command again"))
                    .getStatus();
        }
        client.resource(made).delete();
        String result = status.result();
        if (result == null) {
            throw status.state() == null
                    ? new Failure(
                            Reason.UNREACHABLE,
                            "no operator has answered",
                            "Check that one runs and watches this namespace, or use -f")
                    : new Failure(new Problem(Reason.STATEMENT_FAILED, Message.read(String.valueOf(status.message()))));
        }
        return result;
    }
}
