package dev.schemahold.connectors.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.schemahold.connectors.kafka.cluster.Cluster;
import dev.schemahold.connectors.kafka.cluster.KafkaAddress;
import dev.schemahold.connectors.kafka.cluster.Topic;
import dev.schemahold.connectors.kafka.format.SchemaRegistry;
import dev.schemahold.connectors.kafka.log.KafkaLog;
import dev.schemahold.connectors.kafka.message.Message;
import dev.schemahold.connectors.kafka.table.Samples;
import dev.schemahold.connectors.kafka.table.Shapes;
import dev.schemahold.connectors.kafka.table.TableNotes;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceColumn;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.type.Widening;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.Snapshot;
import dev.schemahold.spi.source.Source;
import dev.schemahold.spi.source.Unlogged;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The tables that a connector's topics carry. A table is as its oldest message has it, and the log tells each change after that. */
final class KafkaSource implements Source {
    private final Cluster cluster;
    private final KafkaAddress address;
    private final SchemaRegistry registry;
    private final Samples samples;
    private final Map<TableName, Problem> unusable = new ConcurrentHashMap<>();

    KafkaSource(Cluster cluster, SchemaRegistry registry) {
        this.cluster = cluster;
        this.registry = registry;
        address = cluster.address();
        samples = new Samples(cluster, registry);
    }

    @Override
    public List<SourceTable> catalog(List<TablePattern> patterns, Set<String> ids) {
        return catalog(patterns, ids, Known.NOTHING);
    }

    @Override
    public List<SourceTable> catalog(List<TablePattern> patterns, Set<String> ids, Known known) {
        Map<String, SourceTable> living = new HashMap<>();
        known.living().stream()
                .filter(table -> TableNotes.in(table).isPresent())
                .forEach(table -> living.put(table.id(), table));
        Set<String> named = ids.stream().map(id -> id.replaceFirst("/.*", "")).collect(toSet());
        List<String> names = cluster.topicNames().stream()
                .filter(topic -> address.table(topic)
                        .filter(name -> named.contains(topic) || matches(patterns, name))
                        .isPresent())
                .toList();
        List<SourceTable> tables = new ArrayList<>();
        List<Topic> unknown = new ArrayList<>();
        for (Topic topic : cluster.topics(names).values()) {
            Optional.ofNullable(living.get(topic.id())).ifPresentOrElse(tables::add, () -> unknown.add(topic));
        }
        unusable.keySet().removeIf(name -> !names.contains(address.topic(name)) && matches(patterns, name));
        Iterator<Samples.Sample> found = samples.of(unknown).iterator();
        for (Topic topic : unknown) {
            Samples.Sample sample = found.next();
            TableName name = address.table(topic.name()).orElseThrow();
            unusable.compute(name, (same, earlier) -> sample.shape() == null ? sample.problem() : null);
            Optional.ofNullable(sample.shape()).ifPresent(tables::add);
        }
        return tables;
    }

    private static boolean matches(List<TablePattern> patterns, TableName name) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(name));
    }

    @Override
    public Map<TableName, Problem> unusable(List<TablePattern> patterns) {
        Map<TableName, Problem> problems = new HashMap<>(unusable);
        problems.keySet().removeIf(name -> !matches(patterns, name));
        return problems;
    }

    @Override
    public List<String> warnings(SourceTable table) {
        return TableNotes.in(table).map(notes -> notes.warnings(resends(table))).orElse(List.of());
    }

    /** Debezium takes an incremental snapshot only of a table with a key. */
    private boolean resends(SourceTable table) {
        return address.signalTopic() != null && !table.key().isEmpty();
    }

    @Override
    public void resend(SourceTable table) {
        if (!resends(table)) {
            return;
        }
        String topic = requireNonNull(address.signalTopic());
        if (cluster.topics(List.of(topic)).isEmpty()) {
            throw new Failure(noSignalTopic());
        }
        Message.Origin origin = TableNotes.of(table).origin();
        ObjectNode signal = JsonNodeFactory.instance
                .objectNode()
                .put("id", "schemahold-" + UUID.randomUUID())
                .put("type", "execute-snapshot");
        // The connector takes each name as a regular expression.
        signal.putObject("data")
                .put("type", "incremental")
                .putArray("data-collections")
                .add(origin.collection().replaceAll("[\\\\^$|?*+()\\[\\]{}]", "\\\\$0"));
        cluster.signal(topic, origin.connector(), signal.toString());
    }

    Problem noSignalTopic() {
        return new Problem(
                Reason.SERVER_NOT_PREPARED,
                "the user sees no topic " + address.signalTopic(),
                "Give the connector's signal.kafka.topic as the URL's signalTopic, and grant Write on it");
    }

    @Override
    public boolean knowsColumnsByName() {
        return true;
    }

    @Override
    public Map<TableName, String> nonTables(Collection<TableName> names) {
        return Map.of();
    }

    @Override
    public Map<String, List<Derivation>> derivations(List<SourceTable> tables) {
        return Map.of();
    }

    /** A change of type or of order may have changed the values, which only a snapshot would show. */
    @Override
    public Unlogged compare(SourceTable before, SourceTable after) {
        Set<Integer> retyped = after.columns().stream()
                .filter(column -> before.column(column.id())
                        .filter(was -> !Widening.covers(column.type(), was.type()))
                        .isPresent())
                .map(SourceColumn::id)
                .collect(toCollection(HashSet::new));
        retyped.addAll(Shapes.reordered(before, after));
        return new Unlogged(resends(after) ? retyped : Set.of(), Set.of(), List.of(), false);
    }

    @Override
    public Snapshot snapshot(SourceTable table, boolean settled) {
        throw noTable();
    }

    @Override
    public String bookmark(SourceTable table, int cursor, @Nullable String previous) {
        throw noTable();
    }

    private static Failure noTable() {
        return new Failure(
                Reason.INVALID_STREAM,
                "Kafka has a table's changes, and no table to compare with",
                "Compare the destination with the database that Debezium reads instead");
    }

    @Override
    public ChangeLog log(String name) {
        return new KafkaLog(cluster, registry);
    }
}
