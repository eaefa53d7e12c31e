package dev.schemahold.engine.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Problem;
import dev.schemahold.core.desired.DesiredTable;
import dev.schemahold.core.plan.SourceChanges;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.engine.catalog.CatalogDiff;
import dev.schemahold.engine.catalog.TableUpdate;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.state.TrackedTable;
import dev.schemahold.engine.table.Table;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes, adjusts and removes a flow's capture of its source's log. */
public final class LogCapture {
    private final StateCache cache;

    private final LogIngest logIngest;
    /** Why the log cannot follow a table. This and the next two go by the tables' ids. */
    private final Map<String, Problem> refused = new HashMap<>();

    /** The check after which the log is known to have nothing more of a table that was withdrawn. */
    private final Map<String, Long> withdrawn = new HashMap<>();

    /** The check after which the log has told a newly followed table's shape. */
    private final Map<String, Long> entered = new HashMap<>();

    private List<String> warnings = List.of();
    private boolean fresh;
    private boolean unlinked;

    public LogCapture(StateCache cache, LogIngest logIngest) {
        this.cache = cache;

        this.logIngest = logIngest;
    }

    /** Why the log cannot follow the table, or null. */
    public @Nullable Problem refusal(Table table) {
        return refused.get(table.id());
    }

    /** What the log warned of at the last check. */
    public List<String> warnings() {
        return warnings;
    }

    /** Whether the source may be read for the table. With a log that takes being followed first, or changes would be missed. */
    public boolean covers(Table table) {
        return !table.source().logged() || (table.linked() && refusal(table) == null);
    }

    /** The check that the table's first read waits for. */
    public long enteredAt(Table table) {
        return entered.getOrDefault(table.id(), 0L);
    }

    public boolean isWithdrawing() {
        return !withdrawn.isEmpty();
    }

    private boolean hasLeftLog(Table table) {
        Long check = withdrawn.get(table.id());
        return check != null && cache.checks().answered(check);
    }

    /**
     * Whether a table may be taken up. A log that has not been read to its end may still have rows from an earlier
     * time when the table was followed, in shapes older than the catalog's.
     */
    private boolean mayLink() {
        return fresh || logIngest.caughtUpOnce();
    }

    /** Whether a check now would follow another table or let go of one. */
    public boolean outOfStep() {
        return cache.capture().position() != null
                && cache.tables().stream()
                        .anyMatch(table -> table.linked()
                                ? hasLeftLog(table)
                                : table.followable() && refusal(table) == null && mayLink());
    }

    /** Whether a table was let go of since this was last asked, so that the catalog must now say what became of it. */
    public boolean takeUnlinked() {
        boolean was = unlinked;
        unlinked = false;
        return was;
    }

    public void arrange(CatalogDiff diff) {
        Source source = cache.term().source();
        if (source == null) {
            return;
        }
        FlowSettings settings = cache.term().settings();
        if (!settings.source().followsLog()) {
            drop(source);
            return;
        }
        if (cache.capture().name() == null) {
            cache.write(List.of(), cache.capture().named(CaptureNames.fresh(settings)));
        }
        ChangeLog log = source.log(requireNonNull(cache.capture().name()));
        if (cache.capture().position() == null) {
            logIngest.close();
            cache.write(List.of(), cache.capture().at(SourceFailure.guard(log::create)));
            fresh = true;
        }
        requireDelivered(log);
        follow(log, diff);
        warnings = SourceFailure.guard(log::warnings);
    }

    private void requireDelivered(ChangeLog log) {
        Set<String> histories = cache.tables().stream()
                .filter(Table::linked)
                .map(table -> table.state().snapshot().sourceHistory())
                .filter(Objects::nonNull)
                .collect(toSet());
        SourceFailure.guard(() -> {
            log.requireDelivered(requireNonNull(cache.capture().position()), histories);
            return histories;
        });
    }

    private void drop(Source source) {
        String name = cache.capture().name();
        if (name != null) {
            logIngest.close();
            cache.write(List.of(), cache.capture().at(null));
            SourceFailure.guard(() -> {
                source.log(name).drop();
                return name;
            });
            cache.write(List.of(), cache.capture().named(null));
        }
    }

    private void follow(ChangeLog log, CatalogDiff diff) {
        Stream.of(refused, withdrawn, entered)
                .forEach(byTable -> byTable.keySet().removeIf(id -> !cache.has(id)));
        Map<String, ChangeLog.Followed> wanted = new LinkedHashMap<>();
        for (Table table : cache.tables()) {
            SourceTable now = diff.current(table.tracked());
            if (now != null && table.followable() && (table.linked() || mayLink())) {
                wanted.put(
                        table.id(),
                        new ChangeLog.Followed(
                                now,
                                DesiredTable.keyOf(
                                        now, table.tracked().nameHistory(), requireNonNull(table.stream()))));
            }
        }
        ChangeLog.Following following = SourceFailure.guard(() -> log.follow(List.copyOf(wanted.values())));
        List<TableUpdate> updates = new ArrayList<>();
        for (Table table : cache.tables()) {
            TrackedTable tracked = table.tracked();
            boolean asked = wanted.containsKey(table.id());
            refused.compute(
                    table.id(),
                    (id, earlier) ->
                            asked ? following.refused().get(tracked.shape().id()) : null);
            if (asked && refusal(table) == null) {
                withdrawn.remove(table.id());
                if (!table.linked()
                        || following.added().contains(tracked.shape().id())) {
                    entered.put(table.id(), cache.checks().asked() + 1);
                    SourceTable entering = SourceFailure.guard(() -> log.entering(tracked.shape()));
                    updates.add(new TableUpdate(
                            tracked.withShape(entering, requireNonNull(table.stream()))
                                    .linked(TrackedTable.Link.LOG),
                            tracked.link() == TrackedTable.Link.NEW ? null : SourceChanges.GAP));
                }
            } else if (!table.linked()) {
                withdrawn.remove(table.id());
            } else if (table.stall() != null || hasLeftLog(table)) {
                withdrawn.remove(table.id());
                unlinked = true;
                updates.add(new TableUpdate(tracked.unlinked(), null));
            } else {
                // What the log has of it until now is still delivered.
                withdrawn.putIfAbsent(table.id(), cache.checks().asked() + 1);
            }
        }
        if (!updates.isEmpty()) {
            logIngest.close();
            cache.write(updates, cache.capture());
        }
    }
}
