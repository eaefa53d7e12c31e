package dev.schemahold.engine.inspect;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.engine.report.FlowReport;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.engine.report.Verification;
import dev.schemahold.engine.runtime.StateClient;
import dev.schemahold.spi.Checksum;
import dev.schemahold.spi.source.Selection;
import dev.schemahold.spi.source.Source;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Verifies a flow while its source takes writes. A row counts only if it still differs after the flow has caught up, and the source has
 * had the same row all the while.
 */
public final class LiveVerifier {
    /** A row can change and change back between two looks, but hardly so often in a row. */
    private static final int LOOKS = 12;

    /** Each look has a pace of its own, so that waiting for the flow does not count as work. */
    private final Supplier<Verifier> verifier;

    private final Supplier<FlowReport> catchUp;
    private final Map<String, Suspects> suspects = new HashMap<>();
    private final Map<String, Checksum> keyless = new HashMap<>();
    private final Map<String, Verification> first = new HashMap<>();
    private final Map<String, Verification> results = new LinkedHashMap<>();
    /** The tables of which only a part of the differing rows is looked at again. */
    private final Set<String> sampled = new HashSet<>();

    /** {@code catchUp} returns once all that the source had committed before the call has been delivered. */
    public LiveVerifier(StateClient client, Source source, Instant now, Supplier<FlowReport> catchUp) {
        verifier = () -> new Verifier(client, source, now, VerifyMode.scheduled());
        this.catchUp = catchUp;
    }

    public List<Verification> run() {
        verifier.get().run(List.of(), this::compare).forEach(result -> results.put(result.stream(), result));
        first.putAll(results);
        for (int look = 0; look < LOOKS && differing().findAny().isPresent(); look++) {
            for (StreamReport stream : catchUp.get().streams()) {
                Verification result = results.get(stream.name());
                if (result != null && result.unexplained() > 0 && stream.state() != StreamReport.State.FLOWING) {
                    String why = stream.problem() == null
                            ? "its changes are not being delivered"
                            : "it is stalled: " + stream.problem().brief();
                    results.put(stream.name(), Verification.skipped(stream.name(), why));
                }
            }
            List<TablePattern> tables = differing().map(TablePattern::parseAny).toList();
            if (!tables.isEmpty()) {
                verifier.get().run(tables, this::compareAgain).forEach(result -> results.put(result.stream(), result));
            }
        }
        return results.values().stream().map(this::ofAllRows).toList();
    }

    private Stream<String> differing() {
        return results.values().stream()
                .filter(result -> result.unexplained() > 0)
                .map(Verification::stream);
    }

    private Verification compare(VerifiedTable table) {
        if (!table.isKeyed()) {
            Verification result = new KeylessComparison(table).run();
            if (result.unexplained() > 0) {
                keyless.put(result.stream(), checksum(table));
            }
            return result;
        }
        KeyedComparison comparison = new KeyedComparison(table);
        Verification result = comparison.run();
        suspects.put(result.stream(), comparison.suspects());
        if (comparison.suspects().isFull()) {
            sampled.add(result.stream());
        }
        return result;
    }

    private Verification compareAgain(VerifiedTable table) {
        String stream = table.table().tracked().stream().toString();
        Suspects earlier = suspects.get(stream);
        if (earlier != null && table.isKeyed()) {
            KeyedComparison comparison = new KeyedComparison(table);
            Verification result =
                    comparison.again(earlier, requireNonNull(first.get(stream)).rows());
            suspects.put(stream, comparison.suspects());
            return result;
        }
        Checksum before = keyless.get(stream);
        Verification result = compare(table);
        return result.unexplained() == 0 || (before != null && before.equals(keyless.get(stream)))
                ? result
                : Verification.skipped(stream, "it has no key, and changed while it was compared");
    }

    private static Checksum checksum(VerifiedTable table) {
        return table.atSource(
                snapshot -> snapshot.checksum(Selection.of(table.reader().columns(), new Selection.All())));
    }

    /** A sample that differs stands for all that the first look found. One that does not says nothing of the others. */
    private Verification ofAllRows(Verification result) {
        if (!sampled.contains(result.stream()) || result.skipped() != null) {
            return result;
        }
        return result.unexplained() > 0
                ? requireNonNull(first.get(result.stream()))
                : Verification.skipped(result.stream(), "too many of its rows were changing to compare each again");
    }
}
