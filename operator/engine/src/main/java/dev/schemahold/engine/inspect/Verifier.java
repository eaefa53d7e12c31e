package dev.schemahold.engine.inspect;

import dev.schemahold.core.Failure;
import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.desired.Desired;
import dev.schemahold.core.plan.News;
import dev.schemahold.core.plan.Review;
import dev.schemahold.core.plan.Routes;
import dev.schemahold.core.plan.Rules;
import dev.schemahold.core.plan.Situation;
import dev.schemahold.core.schema.ObservedTable;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.records.Stored;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.report.Verification;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.engine.shared.Problems;
import dev.schemahold.engine.table.PlanInputs;
import dev.schemahold.engine.table.TablePlan;
import dev.schemahold.spi.source.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares a flow's tables with their sources. It changes nothing and needs no lease. */
public final class Verifier {
    private final StateClient client;
    private final Source source;
    private final Instant now;

    public Verifier(StateClient client, Source source, Instant now) {
        this.client = client;
        this.source = source;
        this.now = now;
    }

    /** The tables that match a pattern; with none, all. */
    public List<Verification> run(List<TablePattern> only) {
        DestinationSettings destination = client.settledSettings().destination();
        List<Verification> results = new ArrayList<>();
        Set<TablePattern> unseen = new LinkedHashSet<>(only);
        if (only.isEmpty()) {
            client.settings().source().streams().stream()
                    .map(StreamSettings::name)
                    .filter(name -> name.exact() != null)
                    .forEach(unseen::add);
        }
        for (Stored.Table table : client.load().tables()) {
            TableName name = table.tracked().stream();
            Optional<StreamSettings> stream =
                    table.tracked().streamIn(client.settings().source());
            if (stream.isPresent()
                    && !table.tracked().detached()
                    && (only.isEmpty() || only.stream().anyMatch(pattern -> pattern.matches(name)))) {
                unseen.removeIf(pattern -> pattern.matches(name));
                results.add(verify(table, stream.get(), destination));
            }
        }
        unseen.forEach(
                pattern -> results.add(skipped(pattern.toString(), "the Pipeline has delivered no such stream")));
        return results;
    }

    private Verification verify(Stored.Table table, StreamSettings stream, DestinationSettings destination) {
        String name = table.tracked().stream().toString();
        TableState state = table.state();
        TableName place = state.contract().table();
        if (!stream.source().sendsRows()) {
            return skipped(name, "it is schemaOnly, so its rows travel by other means");
        } else if (state.tableHold().isPresent()) {
            return skipped(
                    name,
                    "the table is held: " + state.tableHold().get().finding().message());
        } else if (table.tracked().gone() || place == null) {
            return skipped(
                    name, place == null ? "it has no table in the destination" : "it no longer exists at the source");
        } else if (state.backfills().all().stream().anyMatch(Backfill::whole)) {
            return skipped(name, "it is still being loaded");
        }
        Rules rules = new Rules(stream, destination, client.dialect());
        SourceTable shape = state.incoming().shape();
        Desired desired = PlanInputs.desired(rules, table.tracked(), shape, false);
        ObservedTable observed = client.sink().inspect(List.of(place)).get(place);
        Set<String> filled = PlanInputs.filled(rules, state.contract(), desired, observed, client::hasValues);
        Review review = Review.preview(
                new Situation(
                        rules,
                        state.contract(),
                        desired,
                        observed,
                        News.NONE,
                        PlanInputs.facts(table.tracked(), state, false, filled),
                        now),
                Map.of());
        Routes routes = review.migrations().isEmpty() ? TablePlan.of(review).routes() : null;
        if (routes == null) {
            return skipped(name, "its table has changes that are still to be made. Run schemahold sync first");
        }
        try {
            Subject subject = new Subject(client, source, table, stream, routes, rules.dialect());
            return routes.keySize() == 0 ? new BagComparison(subject).run() : new KeyedComparison(subject).run();
        } catch (Failure failure) {
            if (Problems.isOutage(failure.problem())) {
                throw failure;
            }
            return skipped(name, failure.problem().message());
        }
    }

    private static Verification skipped(String stream, String why) {
        return new Verification(stream, 0, 0, 0, List.of(), List.of(), why);
    }
}
