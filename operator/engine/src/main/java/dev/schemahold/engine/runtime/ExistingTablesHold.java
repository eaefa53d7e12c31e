package dev.schemahold.engine.runtime;

import static java.util.stream.Collectors.joining;

import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.engine.catalog.ExistingTables;
import dev.schemahold.engine.job.TableJobs;
import dev.schemahold.engine.lease.FlowStateEdit;
import dev.schemahold.engine.lease.FlowTransaction;
import dev.schemahold.engine.lease.StateCache;
import dev.schemahold.engine.table.Table;
import dev.schemahold.engine.table.TableEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Shows the tables that already have rows as one hold. Each has a hidden hold of its own, to which a request is passed. */
final class ExistingTablesHold {

    private final StateCache cache;
    /** By their tables' ids. */
    private final Map<String, Hold> members = new LinkedHashMap<>();

    private final List<Table> granted = new ArrayList<>();

    ExistingTablesHold(StateCache cache) {
        this.cache = cache;
        cache.tables().stream()
                .filter(table -> !table.state().holds().isEmpty())
                .sorted(Comparator.comparing(table -> table.tracked().stream().toString()))
                .forEach(table -> table.state().holds().stream()
                        .filter(hold -> hold.state().isOpen() && hold.finding().scope() == Scope.PIPELINE)
                        .forEach(hold -> members.put(table.id(), hold)));
    }

    /** Takes the test of whether a table is about to be planned, and may yet join the hold. */
    void step(FlowStateEdit edit, @Nullable Hold hold, Map<String, List<Request>> requests, Predicate<Table> planning) {
        if (hold != null && hold.state() == HoldState.RELEASING) {
            finish(edit, hold);
            return;
        }
        if ((hold == null && members.isEmpty()) || cache.tables().stream().anyMatch(planning)) {
            return;
        }
        members.values().removeIf(member -> !member.undecided());
        List<Change> changes = members.values().stream()
                .flatMap(member -> member.finding().changes().stream())
                .toList();
        if (hold != null && hold.finding().changes().equals(changes)) {
            Hold shown = edit.holds().show(hold, hold.finding(), options());
            edit.holds()
                    .answer(shown, shown.waiting(requests))
                    .ifPresent(request ->
                            members.forEach((table, member) -> grant(edit.tx(), cache.table(table), member, request)));
            return;
        }
        if (hold != null && changes.isEmpty()) {
            edit.holds().finish(hold, "No table waits for a decision any more");
        } else if (hold != null) {
            edit.holds().supersede(hold, "A new hold lists the tables that wait now");
        }
        if (!changes.isEmpty()) {
            edit.open(ExistingTables.finding(changes), options());
        }
    }

    /** The request has been found to approve the SQL of every table, and this one keeps only its own. */
    private void grant(FlowTransaction tx, Table table, Hold member, Request request) {
        List<String> sql = member.option(request.action()).orElseThrow().sql();
        Request own = new Request(
                request.route(),
                request.action(),
                null,
                request.token(),
                request.reason(),
                request.by(),
                sql,
                request.byChecked());
        granted.add(new TableJobs(cache.term(), table).store(tx, new TableEvent.ReleaseGranted(member, own)));
    }

    private List<Option> options() {
        return ExistingTables.options(
                members.values().stream().map(Hold::options).toList());
    }

    private void finish(FlowStateEdit edit, Hold hold) {
        Set<Change> changes = new HashSet<>(hold.finding().changes());
        List<Hold> listed = members.values().stream()
                .filter(member -> changes.containsAll(member.finding().changes()))
                .toList();
        if (listed.stream().anyMatch(member -> member.granted() != null || member.state() == HoldState.RELEASING)) {
            return;
        }
        String refusals = listed.stream()
                .filter(member -> member.state() == HoldState.REFUSED)
                .map(member -> member.finding().changes().get(0).to() + ": " + member.outcome())
                .collect(joining("; "));
        if (refusals.isEmpty()) {
            edit.holds().finish(hold);
        } else {
            edit.holds().refuse(hold, List.of(), refusals);
        }
    }

    void committed() {
        granted.forEach(cache::committed);
    }
}
