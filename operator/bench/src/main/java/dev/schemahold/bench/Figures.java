package dev.schemahold.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the runs have measured. */
final class Figures {
    private final Map<Figure, List<Double>> samples = new LinkedHashMap<>();
    private final Map<String, String> peers = new HashMap<>();

    private record Figure(String name, String unit) {}

    void note(String name, double value, String unit) {
        System.err.printf(Locale.ROOT, "  %s: %.2f %s%n", name, value, unit);
        samples.computeIfAbsent(new Figure(name, unit), absent -> new ArrayList<>())
                .add(value);
    }

    /** Notes a time, whose speed is to be given as a multiple of its peer's, if that is measured too. */
    void time(String name, double seconds, String peer) {
        note(name, seconds, "s");
        peers.put(name, peer);
    }

    /** The least value that this share of the values do not exceed. */
    static double percentile(List<Double> values, double share) {
        return values.stream().sorted().toList().get((int) Math.ceil(share * values.size()) - 1);
    }

    String table() {
        StringBuilder table =
                new StringBuilder("\n| Figure | Median | Least to most | Speed beside its peer |\n|---|---|---|---|\n");
        samples.forEach((figure, values) -> {
            double median = percentile(values, 0.5);
            String peer = peers.get(figure.name());
            List<Double> beside = peer == null ? null : samples.get(new Figure(peer, figure.unit()));
            table.append(String.format(
                    Locale.ROOT,
                    "| %s | %.2f %s | %.2f to %.2f | %s |%n",
                    figure.name(),
                    median,
                    figure.unit(),
                    Collections.min(values),
                    Collections.max(values),
                    beside == null
                            ? ""
                            : String.format(Locale.ROOT, "%.2f of %s", percentile(beside, 0.5) / median, peer)));
        });
        return table.toString();
    }
}
