package dev.schemahold.connectors.mysql.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/**
 * A set of transactions by their GTIDs, in either server's spelling. MySQL lists runs of numbers for each server that
 * began transactions. MariaDB gives only the last number for each domain and server, which stands for all before it.
 */
public final class Gtids {
    private static final Pattern MARIADB_ORIGIN = Pattern.compile("[0-9]+-[0-9]+");

    /** For each origin, the last number of each run by its first. */
    private final Map<String, NavigableMap<Long, Long>> runs = new TreeMap<>();

    private Gtids() {}

    /** Also reads the lists in {@code gtid_owned} and in the first events of a file. */
    public static Gtids parse(String text) {
        Gtids gtids = new Gtids();
        for (String entry : text.replaceAll("[\\s\\[\\]]|#[0-9]+", "").split(",", -1)) {
            String[] parts = entry.split(":", -1);
            if (parts.length == 1 && !entry.isEmpty()) {
                int dash = entry.lastIndexOf('-');
                gtids.add(entry.substring(0, dash), Long.parseLong(entry.substring(dash + 1)));
            }
            String origin = parts[0];
            for (int i = 1; i < parts.length; i++) {
                if (Character.isDigit(parts[i].charAt(0))) {
                    String[] ends = parts[i].split("-", -1);
                    gtids.addRun(origin, Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
                } else {
                    origin = parts[0] + ":" + parts[i];
                }
            }
        }
        return gtids;
    }

    /** One transaction's GTID. An origin is a UUID, a UUID with a colon and a tag, or a domain, a dash and a server id. */
    public static String spell(String origin, long number) {
        return origin + (isMariaDb(origin) ? "-" : ":") + number;
    }

    private static boolean isMariaDb(String origin) {
        return MARIADB_ORIGIN.matcher(origin).matches();
    }

    public void add(String origin, long number) {
        addRun(origin, isMariaDb(origin) ? 0 : number, number);
    }

    private void addRun(String origin, long first, long last) {
        NavigableMap<Long, Long> own = runs.computeIfAbsent(origin, absent -> new TreeMap<>());
        Map.Entry<Long, Long> before = own.floorEntry(first);
        long from = before != null && before.getValue() >= first - 1 ? before.getKey() : first;
        Map<Long, Long> joined = own.subMap(from, true, last + 1, true);
        long to = joined.values().stream().reduce(last, Math::max);
        joined.clear();
        own.put(from, to);
    }

    public boolean containsAll(Gtids other) {
        return other.runs.entrySet().stream()
                .allMatch(origin -> origin.getValue().entrySet().stream().allMatch(run -> {
                    Map.Entry<Long, Long> own = runs.getOrDefault(origin.getKey(), Collections.emptyNavigableMap())
                            .floorEntry(run.getKey());
                    return own != null && own.getValue() >= run.getValue();
                }));
    }

    /**
     * Those that a server must name to prove that it has them all. For MariaDB that is the last of each domain: a replica
     * that was made from a backup does not know the servers that wrote before it.
     */
    public Gtids proof() {
        Map<String, String> latest = new HashMap<>();
        runs.keySet()
                .forEach(origin -> latest.merge(
                        isMariaDb(origin) ? origin.substring(0, origin.indexOf('-')) : origin,
                        origin,
                        BinaryOperator.maxBy(Comparator.comparingLong(this::last))));
        Gtids proof = new Gtids();
        latest.values().forEach(origin -> proof.runs.put(origin, new TreeMap<>(requireNonNull(runs.get(origin)))));
        return proof;
    }

    /** The last of MariaDB's transactions in a domain, if this one directly follows it there. Otherwise empty. */
    public String justBefore(String origin, long number) {
        String domain = origin.substring(0, origin.indexOf('-') + 1);
        return proof().runs.keySet().stream()
                .filter(own -> isMariaDb(own) && own.startsWith(domain) && last(own) == number - 1)
                .map(own -> spell(own, number - 1))
                .findFirst()
                .orElse("");
    }

    private long last(String origin) {
        return requireNonNull(runs.get(origin)).lastEntry().getValue();
    }

    public String text() {
        StringJoiner text = new StringJoiner(",");
        runs.forEach((origin, own) -> text.add(
                isMariaDb(origin)
                        ? spell(origin, last(origin))
                        : own.entrySet().stream()
                                .map(run -> ":" + run.getKey() + "-" + run.getValue())
                                .collect(joining("", origin, ""))));
        return text.toString();
    }
}
