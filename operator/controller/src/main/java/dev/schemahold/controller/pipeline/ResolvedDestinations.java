package dev.schemahold.controller.pipeline;

import dev.schemahold.api.Violation;
import dev.schemahold.api.pipeline.DestinationSpec;
import dev.schemahold.api.pipeline.Pipeline;
import dev.schemahold.api.pipeline.PipelineStatus;
import dev.schemahold.api.resolve.Addresses;
import dev.schemahold.api.resolve.Credentials;
import dev.schemahold.api.resolve.PipelineCheck;
import dev.schemahold.api.resolve.Resolver;
import dev.schemahold.api.resolve.Unresolved;
import dev.schemahold.controller.view.Trouble;
import dev.schemahold.core.settings.FlowSettings;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What a Pipeline's destinations resolve to. Each has settings or a trouble, so one that is broken stalls no other.
 *
 * @param databases the digests of the state stores that the Pipeline has claimed
 */
record ResolvedDestinations(
        Map<String, FlowSettings> settings, Map<String, Trouble> troubles, Map<String, String> databases) {
    static ResolvedDestinations of(
            Pipeline pipeline, Credentials credentials, Function<String, Optional<Trouble>> claim) {
        var result = new ResolvedDestinations(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        Optional<Violation> invalid = PipelineCheck.blocker(pipeline.getSpec());
        for (DestinationSpec destination : pipeline.getSpec().destinations()) {
            String name = destination.name();
            pipeline.getStatus()
                    .destination(name)
                    .map(PipelineStatus.DestinationStatus::database)
                    .ifPresent(database -> result.databases.put(name, database));
            if (invalid.isPresent()) {
                result.troubles.put(name, Trouble.of(invalid.get()));
                continue;
            }
            try {
                result.add(Resolver.resolve(pipeline, destination, credentials), claim);
            } catch (Unresolved e) {
                result.troubles.put(name, Trouble.of(e));
            }
        }
        return result;
    }

    private void add(FlowSettings flow, Function<String, Optional<Trouble>> claim) {
        String name = flow.destination().name();
        String database = Addresses.digest(flow.destination().stateEndpoint());
        Optional<Trouble> taken = claim.apply(database);
        if (taken.isPresent()) {
            databases.remove(name);
            troubles.put(name, taken.get().about(name));
        } else {
            databases.put(name, database);
            settings.put(name, flow);
        }
    }
}
