package dev.schemahold.simulation.memory;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.LogReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The capture of a name. Transactions and snapshots go by the numbers of transactions, and a position in the log is such a number after a prefix. */
public final class MemoryLog implements ChangeLog {
    public static final String POSITION = "position-";

    private final SourceServer server;
    private final String name;

    MemoryLog(SourceServer server, String name) {
        this.server = server;
        this.name = name;
    }

    public static long number(String position) {
        return Long.parseLong(position.substring(POSITION.length()));
    }

    @Override
    public String create() {
        SourceServer.Capture capture = new SourceServer.Capture();
        capture.acknowledged = server.lastPosition();
        server.captures().put(name, capture);
        return POSITION + server.lastPosition();
    }

    @Override
    public Following follow(List<Followed> tables) {
        Map<String, List<Integer>> followed = capture().followed;
        Set<String> before = Set.copyOf(followed.keySet());
        followed.clear();
        tables.forEach(table -> followed.put(table.table().id(), table.key()));
        return new Following(
                followed.keySet().stream().filter(id -> !before.contains(id)).collect(toSet()), Map.of());
    }

    @Override
    public Map<String, Problem> refusals(List<Followed> tables) {
        return Map.of();
    }

    @Override
    public LogReader read(String position, List<SourceTable> shapes) {
        if (number(position) < capture().acknowledged) {
            throw new Failure(
                    Reason.LOG_LOST, "the log before " + POSITION + capture().acknowledged + " is gone", "Resync");
        }
        return new MemoryLogReader(server, this::capture, number(position), shapes);
    }

    @Override
    public Predicate<String> visibleIn(String snapshot) {
        return txId -> Long.parseLong(txId) <= Long.parseLong(snapshot);
    }

    /** Each transaction counts as a byte. */
    @Override
    public Retention retention() {
        SourceServer.Capture capture = server.captures().get(name);
        int kept = capture == null ? 0 : capture.transactions.size();
        return new Retention(kept, kept, true);
    }

    @Override
    public void drop() {
        server.captures().remove(name);
    }

    @Override
    public boolean checksOnlyShapes() {
        return true;
    }

    private SourceServer.Capture capture() {
        SourceServer.Capture capture = server.captures().get(name);
        if (capture == null) {
            throw new Failure(Reason.LOG_LOST, "the capture no longer exists", "Resync");
        }
        return capture;
    }
}
