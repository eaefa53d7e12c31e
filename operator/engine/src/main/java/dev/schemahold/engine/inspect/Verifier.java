package dev.schemahold.engine.inspect;

import static dev.schemahold.engine.report.Verification.skipped;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.plan.PlanRun;
import dev.schemahold.core.plan.PlanSettings;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.catalog.SourceGap;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.engine.report.Verification;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.engine.state.SchemaEvent;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.TablePlan;
import dev.schemahold.spi.source.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a flow's tables with their sources. It changes nothing and needs no lease. */
public final class Verifier {
    private final StateClient client;
    private final Source source;
    private final Instant now;
    private final VerifyMode mode;

    public Verifier(StateClient client, Source source, Instant now) {
        this(client, source, now, VerifyMode.BY_HAND);
    }

    Verifier(StateClient client, Source source, Instant now, VerifyMode mode) {
        this.mode = mode;
        this.client = client;
        this.source = source;
        this.now = now;
    }

    /** The tables that match a pattern; with none, all. */
    public List<Verification> run(List<TablePattern> only) {
        return run(
                only,
                verified -> verified.isKeyed()
                        ? new KeyedComparison(verified).run()
                        : new KeylessComparison(verified).run());
    }

    /** Has each of those tables that can be compared now compared by the function. */
    List<Verification> run(List<TablePattern> only, Function<VerifiedTable, Verification> comparison) {
        FlowSettings settings = client.resolvedSettings();
        List<Verification> results = new ArrayList<>();
        Set<TablePattern> unseen = new LinkedHashSet<>(only);
        if (only.isEmpty()) {
            client.settings().source().streams().stream()
                    .map(StreamSettings::name)
                    .filter(name -> name.exact() != null)
                    .forEach(unseen::add);
        }
        // A look at what differed may name thousands of tables.
        Set<TablePattern> named = Set.copyOf(only);
        List<TablePattern> patterns =
                only.stream().filter(pattern -> pattern.exact() == null).toList();
        StoredFlow stored = client.load();
        for (StoredFlow.Table table : stored.tables()) {
            TableName name = table.tracked().stream();
            Optional<StreamSettings> stream = table.tracked().streamIn(settings.source());
            if (stream.isPresent()
                    && !table.tracked().detached()
                    && (only.isEmpty()
                            || named.contains(TablePattern.of(name))
                            || patterns.stream().anyMatch(pattern -> pattern.matches(name)))) {
                unseen.remove(TablePattern.of(name));
                patterns.stream().filter(pattern -> pattern.matches(name)).forEach(unseen::remove);
                results.add(verify(table, stream.get(), settings.destination(), comparison));
            }
        }
        unseen.forEach(
                pattern -> results.add(skipped(pattern.toString(), "the Pipeline has delivered no such stream")));
        Map<String, String> stalls = stalls(stored);
        String ofFlow = stopOfFlow(stored);
        return results.stream()
                .map(result -> result.stoppedBy(stalls.getOrDefault(result.stream(), ofFlow)))
                .toList();
    }

    /** Why each stream that is stalled or suspended is so, by its name. */
    private static Map<String, String> stalls(StoredFlow stored) {
        Map<String, String> stalls = new HashMap<>();
        for (StreamReport stream : stored.status().streams()) {
            if (stream.problem() != null) {
                stalls.put(stream.name(), "it is stalled: " + stream.problem().message());
            } else if (stream.state() == StreamReport.State.SUSPENDED) {
                stalls.put(stream.name(), "its stream is suspended. Remove suspend to resume");
            }
        }
        return stalls;
    }

    private @Nullable String stopOfFlow(StoredFlow stored) {
        if (client.settings().suspend()) {
            return "the Pipeline is suspended. Remove suspend to resume";
        }
        return Stream.concat(
                        stored.flow().holds().stream()
                                .filter(hold -> hold.undecided()
                                        && hold.finding().subject().equals(SourceGap.SUBJECT))
                                .map(hold -> "it is held by " + hold.name() + ": "
                                        + hold.finding().message()),
                        stored.status().problems().stream().map(Problem::message))
                .findFirst()
                .orElse(null);
    }

    private Verification verify(
            StoredFlow.Table table,
            StreamSettings stream,
            DestinationSettings destination,
            Function<VerifiedTable, Verification> comparison) {
        String name = table.tracked().stream().toString();
        TableState state = table.state();
        TableName place = state.accepted().table();
        if (!stream.source().sendsRows()) {
            return skipped(name, "it is in mode schemaOnly, so Schemahold does not deliver its rows");
        } else if (state.tableHold().isPresent()) {
            return skipped(
                    name,
                    "the table is held: "
                            + state.tableHold().get().finding().message().happened());
        } else if (table.tracked().gone() || place == null) {
            return skipped(
                    name, place == null ? "it has no table in the destination" : "it no longer exists at the source");
        } else if (state.backfills().all().stream().anyMatch(Backfill::whole)) {
            return skipped(name, "it is still being loaded");
        }
        PlanSettings settings = new PlanSettings(stream, destination, client.dialect());
        try {
            SchemaEvent event = state.incoming().with(SourceChanges.NONE);
            PlanRun run = PlanRun.preview(PlanInputs.of(settings, table, event, client.sinkView(false), now), Map.of());
            RowLayout layout = run.migrations().isEmpty()
                            && Objects.equals(
                                    run.after().accepted().filter(),
                                    state.accepted().filter())
                    ? TablePlan.of(run).layout()
                    : null;
            if (layout == null) {
                return skipped(name, "its table has changes that are still to be made. Run schemahold sync first");
            }
            return comparison.apply(new VerifiedTable(client, source, table, stream, layout, settings.dialect(), mode));
        } catch (Failure failure) {
            if (failure.reason().isOutage()) {
                throw failure;
            }
            return skipped(name, failure.problem().brief());
        }
    }
}
