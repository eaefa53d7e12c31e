package dev.schemahold.engine.catalog;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.desired.Declared;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.HiddenNames;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.spi.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables that a flow's streams could take, from its source or as they are declared.
 *
 * @param problems why a name has no shape; a declared table keeps the one that it had
 * @param byName the ids of the tables whose columns are known only by their names, so that a rename may have gone unseen
 * @param partitioned the ids of the tables that others can be attached to; none where no stream hides a column
 * @param derivations by table id; none where no stream hides a column
 * @param views by table id
 * @param renamed the ids of the tables whose renames the log has yet to deliver
 */
public record Catalog(
        List<SourceTable> tables,
        Map<TableName, Problem> problems,
        Set<String> byName,
        Set<String> partitioned,
        Map<String, List<Source.Derivation>> derivations,
        Map<String, Source.View> views,
        Set<String> renamed) {
    private static final int MOST_TABLES = 20_000;

    public Catalog(List<SourceTable> tables, Map<TableName, Problem> problems) {
        this(tables, problems, Set.of(), Set.of(), Map.of(), Map.of(), Set.of());
    }

    /** The same, where the log has said what became of these tables' columns. */
    public Catalog explained(Set<String> ids) {
        return new Catalog(
                tables,
                problems,
                byName.stream().filter(id -> !ids.contains(id)).collect(toSet()),
                partitioned,
                derivations,
                views,
                renamed);
    }

    /** The same, without the tables that only seem to be new: they are these known ones, under names that the log has yet to give them. */
    Catalog awaiting(Set<String> ids, Predicate<SourceTable> seemsNew) {
        return new Catalog(
                tables.stream().filter(seemsNew.negate()).toList(),
                problems,
                byName,
                partitioned,
                derivations,
                views,
                ids);
    }

    public Catalog {
        if (tables.size() > MOST_TABLES) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "the streams match " + tables.size() + " tables, and a Pipeline takes at most " + MOST_TABLES,
                    "Share them among several Pipelines, with narrower patterns");
        }
    }

    /**
     * Reads it.
     *
     * @param own the flow's own tables, when they are in the source's database; no pattern takes them
     */
    public static Catalog read(
            Source source, SourceSettings settings, Capture capture, List<TrackedTable> known, Set<TableName> own) {
        Catalog catalog = readOnce(source, settings, capture, known, own);
        return catalog.hasLostDerived(source) ? readOnce(source, settings, capture, known, own) : catalog;
    }

    /** A column that went between two queries counts as computed from every other, and would stay a suspect in a table that is made again. */
    private boolean hasLostDerived(Source source) {
        if (derivations.isEmpty()) {
            return false;
        }
        List<SourceTable> now = source.catalog(List.of(), derivations.keySet());
        return tables.stream()
                .filter(table -> derivations.containsKey(table.id()))
                .anyMatch(table ->
                        now.stream().noneMatch(other -> other.id().equals(table.id()) && other.sameShape(table)));
    }

    private static Catalog readOnce(
            Source source, SourceSettings settings, Capture capture, List<TrackedTable> known, Set<TableName> own) {
        List<TablePattern> patterns = new ArrayList<>(
                settings.streams().stream().map(StreamSettings::name).toList());
        Set<String> ids = new HashSet<>();
        for (TrackedTable tracked : known) {
            if (capture.moved()) {
                patterns.add(TablePattern.of(tracked.shape().name()));
            } else if (capture.server() != null && !tracked.gone() && !tracked.detached()) {
                ids.add(tracked.shape().id());
            }
        }
        Map<Boolean, List<SourceTable>> byGone = known.stream()
                .collect(Collectors.partitioningBy(
                        TrackedTable::gone, Collectors.mapping(TrackedTable::shape, Collectors.toList())));
        Source.Known earlier = capture.moved()
                ? Source.Known.NOTHING
                : new Source.Known(byGone.getOrDefault(false, List.of()), byGone.getOrDefault(true, List.of()));
        Set<TablePattern> named = new HashSet<>(patterns);
        List<SourceTable> found = source.catalog(patterns, ids, earlier);
        Map<String, Source.View> views = source.views(found);
        List<SourceTable> refused = found.stream()
                .filter(table -> views.containsKey(table.id()) && !takesView(settings, table))
                .toList();
        List<SourceTable> tables = found.stream()
                .filter(table -> !refused.contains(table))
                .filter(table -> !own.contains(table.name())
                        || ids.contains(table.id())
                        || named.contains(TablePattern.of(table.name())))
                .toList();
        boolean hides = settings.streams().stream()
                .anyMatch(stream -> !HiddenNames.withIncluded(stream).isEmpty());
        return new Catalog(
                tables,
                nonTables(source, settings, tables, refused, known),
                idsOf(tables, table -> source.knowsColumnsByName()),
                idsOf(tables, table -> hides && source.isPartitioned(table)),
                hides ? source.derivations(tables) : Map.of(),
                views,
                Set.of());
    }

    /** Only a stream that names a view takes it, and only to poll it. */
    private static boolean takesView(SourceSettings settings, SourceTable view) {
        return settings.streamFor(view.name())
                .filter(stream -> stream.name().exact() != null
                        && stream.of(view).source().poll() != Capabilities.Poll.NOTHING)
                .isPresent();
    }

    private static Set<String> idsOf(List<SourceTable> tables, Predicate<SourceTable> which) {
        return tables.stream().filter(which).map(SourceTable::id).collect(toSet());
    }

    /** The streams that name something which they cannot take. One that has had a table is held for the loss of that. */
    private static Map<TableName, Problem> nonTables(
            Source source,
            SourceSettings settings,
            List<SourceTable> tables,
            List<SourceTable> views,
            List<TrackedTable> known) {
        Set<TableName> missing = settings.streams().stream()
                .flatMap(stream -> Stream.ofNullable(stream.name().exact()))
                .collect(toCollection(HashSet::new));
        tables.forEach(table -> missing.remove(table.name()));
        Set<String> viewIds = idsOf(views, view -> true);
        known.stream()
                .filter(tracked ->
                        !tracked.detached() && !viewIds.contains(tracked.shape().id()))
                .forEach(tracked -> missing.remove(tracked.stream()));
        Map<TableName, Problem> problems = new HashMap<>(source.unusable(
                settings.streams().stream().map(StreamSettings::name).toList()));
        problems.keySet().removeIf(name -> settings.streamFor(name).isEmpty());
        Set<TableName> pollable = views.stream().map(SourceTable::name).collect(toSet());
        if (!missing.isEmpty()) {
            source.nonTables(missing)
                    .forEach((name, kind) -> problems.put(
                            name,
                            new Problem(
                                    Reason.INVALID_STREAM,
                                    "it is " + kind + ", and only tables can be streams"
                                            + (pollable.contains(name)
                                                    ? " in this mode, as no log has a view's changes"
                                                    : ", or views in PostgreSQL and MySQL"),
                                    pollable.contains(name)
                                            ? "Give the stream the mode full or incremental"
                                            : "Name the tables that have its data, or remove the stream")));
        }
        return problems;
    }

    /** Where there is no source to ask. Tables that are pushed in are as they were last described. */
    public static Catalog declared(SourceSettings settings, List<TrackedTable> known, Dialect dialect) {
        if (settings.pushed()) {
            return new Catalog(
                    known.stream()
                            .map(TrackedTable::shape)
                            .filter(shape -> shape.name().schema().isEmpty())
                            .toList(),
                    Map.of());
        }
        Map<String, SourceTable> before = new HashMap<>();
        known.forEach(tracked -> before.put(tracked.shape().id(), tracked.shape()));
        List<SourceTable> tables = new ArrayList<>();
        Map<TableName, Problem> problems = new HashMap<>();
        for (StreamSettings stream : settings.streams()) {
            SourceTable was = before.get(stream.name().toString());
            try {
                tables.add(Declared.shape(stream, was, dialect));
            } catch (Failure failure) {
                Optional.ofNullable(stream.name().exact()).ifPresent(name -> problems.put(name, failure.problem()));
                Optional.ofNullable(was).ifPresent(tables::add);
            }
        }
        return new Catalog(tables, problems);
    }
}
