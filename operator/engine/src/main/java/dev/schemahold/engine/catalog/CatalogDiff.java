package dev.schemahold.engine.catalog;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.plan.AcceptedSchema;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.SourceSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.ExcludedTable;
import dev.schemahold.engine.state.StoredFlow;
import dev.schemahold.engine.state.TableState;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.spi.source.Source;
import dev.schemahold.spi.source.Unlogged;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a catalog with the tables that a flow knows. Pure, apart from the ids that it gives to new tables. */
public final class CatalogDiff {
    /** Each commit stores the excluded tables, and a pattern can leave out thousands. */
    private static final int MOST_EXCLUDED_BY_PATTERN = 200;

    private final SourceSettings settings;
    private final Capture capture;
    private final Catalog catalog;
    private final BiFunction<SourceTable, SourceTable, Unlogged> compare;
    private final Map<String, SourceTable> byId = new HashMap<>();
    private final Map<TableName, SourceTable> byName = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final List<TableUpdate> updates = new ArrayList<>();
    private final List<StreamSettings> unmatched;
    private final List<ExcludedTable> excluded;

    /** A table that the log describes takes its shapes from there, unless the capture has no position. */
    public CatalogDiff(
            SourceSettings settings,
            Capture capture,
            List<StoredFlow.Table> stored,
            Catalog catalog,
            BiFunction<SourceTable, SourceTable, Unlogged> compare) {
        List<TrackedTable> known =
                stored.stream().map(StoredFlow.Table::tracked).toList();
        this.settings = settings;
        this.capture = capture;
        this.catalog = catalog;
        this.compare = compare;
        for (SourceTable table : catalog.tables()) {
            byId.put(table.id(), table);
            byName.put(table.name(), table);
        }
        excluded = findExcluded();
        known.forEach(tracked -> Optional.ofNullable(find(tracked)).ifPresent(table -> taken.add(table.id())));
        stored.forEach(table -> updates.add(follow(table.tracked(), table.state())));
        for (SourceTable table : catalog.tables()) {
            settings.streamFor(table.name())
                    .map(stream -> stream.of(table))
                    .filter(stream -> !taken.contains(table.id()))
                    .ifPresent(stream -> {
                        boolean later = stream.name().exact() == null
                                && capture.patterns().contains(stream.name().toString());
                        TrackedTable tracked = TrackedTable.of(table, stream, later);
                        TrackedTable found = Stream.concat(capture.excluded().stream(), excluded.stream())
                                .filter(other -> later && mayBe(other, table))
                                .findFirst()
                                .map(other -> tracked.resembling(other.name(), stream))
                                .orElse(tracked);
                        updates.add(new TableUpdate(unlinked(found, stream), null));
                    });
        }
        HiddenColumns hidden = new HiddenColumns(settings, catalog, compare);
        for (int i = 0; i < updates.size(); i++) {
            TrackedTable now = updates.get(i).tracked();
            hidden.add(
                    i < known.size() ? known.get(i) : null,
                    now,
                    catalog.renamed().contains(now.shape().id()) ? now.shape() : current(now));
        }
        updates.replaceAll(hidden::withSuspects);
        updates.replaceAll(this::withDerived);
        if (!catalog.views().isEmpty()) {
            suspectViews(known);
        }
        for (int i = 0; i < known.size(); i++) {
            updates.set(i, updates.get(i).rereadingUnhidden(known.get(i)));
        }
        unmatched = findUnmatched();
    }

    /** One for each table that was known, in that order, and then one for each new one. */
    public List<TableUpdate> updates() {
        return updates;
    }

    /** For {@link Capture#excluded}. One that is named stays when it is gone, as it may come back under another name. */
    public List<ExcludedTable> excluded() {
        return excluded;
    }

    private List<ExcludedTable> findExcluded() {
        Stream<ExcludedTable> matched = catalog.tables().stream()
                .filter(table -> isExcluded(table.name()) && !isNamed(table.name()))
                .limit(MOST_EXCLUDED_BY_PATTERN)
                .map(ExcludedTable::of);
        Stream<ExcludedTable> named = settings.excludeStreams().stream()
                .flatMap(pattern -> Stream.ofNullable(pattern.exact()))
                .filter(this::isExcluded)
                .flatMap(name -> Optional.ofNullable(byName.get(name))
                        .map(ExcludedTable::of)
                        .or(() -> capture.excluded().stream()
                                .filter(was -> was.name().equals(name))
                                .findFirst())
                        .stream());
        return Stream.concat(named, matched).toList();
    }

    /** A pattern often leaves out the twins of tables that are wanted, so only one that has lost its name counts. A log alone does not show that. */
    private boolean mayBe(ExcludedTable other, SourceTable table) {
        SourceTable namesake = byName.get(other.name());
        return isExcluded(other.name())
                && other.mayBe(table)
                && (isNamed(other.name())
                        || settings.hasOnlyLog()
                        || namesake == null
                        || !namesake.id().equals(other.id()));
    }

    private boolean isNamed(TableName name) {
        return settings.excludeStreams().contains(TablePattern.of(name));
    }

    private boolean isExcluded(TableName name) {
        return settings.excludeStreams().stream().anyMatch(pattern -> pattern.matches(name))
                && settings.streamFor(name).isEmpty();
    }

    /** The table as the catalog has it, if it does. */
    public @Nullable SourceTable current(TrackedTable tracked) {
        return tracked.gone() || tracked.detached()
                ? null
                : byId.get(tracked.shape().id());
    }

    public boolean isView(SourceTable table) {
        return catalog.views().containsKey(table.id());
    }

    private @Nullable SourceTable find(TrackedTable tracked) {
        return capture.moved() && !tracked.gone() && !tracked.detached()
                ? byName.get(tracked.shape().name())
                : current(tracked);
    }

    private TableUpdate withDerived(TableUpdate update) {
        TrackedTable tracked = update.tracked();
        SourceTable table = current(tracked);
        List<Source.Derivation> derivations =
                table == null ? null : catalog.derivations().get(table.id());
        if (table == null || derivations == null) {
            return update;
        }
        return withSuspects(update, tracked.deriving(table, derivations, streamOf(tracked)));
    }

    private void suspectViews(List<TrackedTable> known) {
        ViewSuspects suspects = new ViewSuspects(settings, catalog);
        updates.forEach(update -> Optional.ofNullable(current(update.tracked()))
                .ifPresent(table -> suspects.add(update.tracked(), table)));
        for (int i = 0; i < updates.size(); i++) {
            TrackedTable now = updates.get(i).tracked();
            if (isView(now.shape())) {
                SourceTable before = (i < known.size() ? known.get(i) : now).shape();
                boolean redefined = !before.id().equals(now.shape().id())
                        || !compare.apply(before, now.shape()).columns().isEmpty();
                updates.set(i, withSuspects(updates.get(i), suspects.withSuspects(now, redefined)));
            }
        }
    }

    private static TableUpdate withSuspects(TableUpdate update, TrackedTable now) {
        return update.sourceChanges() == null
                ? TableUpdate.of(update.tracked(), now, SourceChanges.NONE)
                : new TableUpdate(now, update.sourceChanges());
    }

    private TableUpdate follow(TrackedTable tracked, TableState state) {
        SourceTable found = find(tracked);
        Optional<StreamSettings> now = found == null ? Optional.empty() : settings.streamFor(found.name());
        StreamSettings stream = (found == null
                        ? Optional.<StreamSettings>empty()
                        : tracked.streamAs(found.name(), settings))
                .or(() -> tracked.streamIn(settings))
                .orElse(null);
        SourceChanges moved = capture.moved() ? SourceChanges.MOVED : SourceChanges.NONE;
        if (stream == null) {
            return TableUpdate.of(tracked, tracked.unlinked().withPresence(tracked.gone(), true), moved);
        }
        // Another table under the stream's name takes over from one that no stream would take any more.
        SourceTable successor =
                now.isEmpty() && settings.streamFor(tracked.stream()).isPresent() ? byName.get(tracked.stream()) : null;
        if (successor != null && !taken.add(successor.id())) {
            successor = null;
        }
        boolean logged = tracked.link() == TrackedTable.Link.LOG
                && capture.position() != null
                && stream.source().logged();
        if (logged
                && (successor == null || successor.name().equals(tracked.shape().name()))) {
            TrackedTable pinned = found == null ? tracked : tracked.withShape(found, stream);
            return TableUpdate.of(tracked, pinned.withShape(tracked.shape(), stream), SourceChanges.NONE);
        }
        TrackedTable base = unlinked(tracked, stream).doubting(Set.of());
        if (successor != null) {
            StreamSettings own =
                    settings.streamFor(successor.name()).orElseThrow().of(successor);
            boolean same = successor.id().equals(tracked.shape().id()) && !capture.moved();
            return new TableUpdate(
                    withShape(base.withPresence(false, false), successor, own),
                    (same ? sourceChanges(tracked, successor, own) : moved).then(SourceChanges.GAP));
        }
        if (found != null) {
            return TableUpdate.of(
                    tracked,
                    withShape(base, found, stream),
                    capture.moved() ? moved : sourceChanges(tracked, found, stream));
        }
        // One whose stream is back without it is taken up again, as a dropped table, if it has holds to decide.
        if (tracked.detached()
                ? state.holds().stream().noneMatch(hold -> hold.state().isOpen())
                : tracked.gone() && !capture.moved()) {
            return TableUpdate.of(tracked, base, moved);
        }
        return new TableUpdate(base.withPresence(true, false), moved.then(SourceChanges.GONE));
    }

    private TrackedTable withShape(TrackedTable tracked, SourceTable table, StreamSettings stream) {
        return capture.moved() ? tracked.withShapeOnNewServer(table, stream) : tracked.withShape(table, stream);
    }

    private static TrackedTable unlinked(TrackedTable tracked, StreamSettings stream) {
        return stream.source().logged() ? tracked.unlinked() : tracked.linked(TrackedTable.Link.CATALOG);
    }

    /** With no log, a new column is always read: a migration that fills it seldom moves the cursor. */
    private SourceChanges sourceChanges(TrackedTable tracked, SourceTable now, StreamSettings stream) {
        if (!stream.source().sendsRows()) {
            return SourceChanges.NONE;
        }
        Unlogged unlogged = compare.apply(tracked.shape(), now);
        Set<Integer> rewritten = new TreeSet<>(unlogged.columns());
        rewritten.addAll(tracked.doubtful());
        return new SourceChanges(
                rewritten, Set.of(), unlogged.parts(), SourceChanges.Removal.NONE, false, false, false);
    }

    /**
     * Why tables must stand still, by the engine's id. It takes their accepted schemas by the same. */
    public Map<String, Problem> stalls(Map<String, AcceptedSchema> acceptedSchemas) {
        List<TrackedTable> tables = updates.stream()
                .map(TableUpdate::tracked)
                .filter(tracked -> !tracked.detached())
                .toList();
        Map<String, Problem> stalls = new HashMap<>(UnknownNames.stalls(settings, tables, acceptedSchemas));
        for (TrackedTable tracked : tables) {
            Optional.ofNullable(catalog.problems().get(tracked.stream()))
                    .ifPresent(problem -> stalls.put(tracked.id(), problem));
        }
        return stalls;
    }

    /** The streams that take no table, apart from those whose tables may yet be pushed in. */
    public List<StreamSettings> unmatched() {
        return unmatched;
    }

    private List<StreamSettings> findUnmatched() {
        Set<TablePattern> matched = updates.stream()
                .map(TableUpdate::tracked)
                .filter(tracked -> !tracked.detached())
                .map(tracked -> streamOf(tracked).name())
                .collect(toSet());
        return settings.streams().stream()
                .filter(stream ->
                        !matched.contains(stream.name()) && !stream.source().pushed())
                .toList();
    }

    /** What is to be said of the streams with a pattern: that one takes nothing, or cannot use a table that it matches. */
    public List<String> patternWarnings() {
        Set<TablePattern> named =
                settings.streams().stream().map(StreamSettings::name).collect(toSet());
        return Stream.concat(
                        unmatched.stream()
                                .filter(stream -> stream.name().exact() == null)
                                .map(
                                        stream -> stream.name()
                                                + " matches no table yet, so nothing is replicated for it. If it should, check the pattern and the user's privileges"),
                        catalog.problems().entrySet().stream()
                                .filter(problem -> !named.contains(TablePattern.of(problem.getKey())))
                                .map(problem -> problem.getKey() + " is left out: "
                                        + problem.getValue()
                                                .risking("None of its rows is replicated meanwhile")
                                                .message())
                                .sorted())
                .toList();
    }

    /** Why a stream with an exact name takes no table. */
    public Problem missing(TableName name) {
        return catalog.problems()
                .getOrDefault(
                        name,
                        new Problem(
                                Reason.TABLE_MISSING,
                                "the source has no such table",
                                "Create it, or correct the stream's name, which is case-sensitive"));
    }

    private StreamSettings streamOf(TrackedTable tracked) {
        return tracked.streamIn(settings).orElseThrow();
    }
}
