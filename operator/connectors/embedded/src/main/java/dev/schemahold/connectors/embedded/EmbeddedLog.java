package dev.schemahold.connectors.embedded;

import dev.schemahold.connectors.jdbcsource.JdbcSource;
import dev.schemahold.connectors.jdbcsource.session.Session;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.spi.source.LogReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One flow's place in a log that the server keeps for as long as its own settings say. Nothing at the server belongs to the flow. */
public class EmbeddedLog<P> implements ChangeLog {
    private final VendorLog<P> vendor;
    private final JdbcSource source;

    /** By table id, the columns by which the flow last said that it finds rows. */
    private final Map<String, List<Integer>> keys = new ConcurrentHashMap<>();

    public EmbeddedLog(VendorLog<P> vendor, JdbcSource source) {
        this.vendor = vendor;
        this.source = source;
    }

    @Override
    public String create() {
        List<Problem> problems = source.describe().logProblems();
        if (!problems.isEmpty()) {
            throw new Failure(Problem.together(problems));
        }
        try (Session session = source.sessions().pooled()) {
            return vendor.form().write(vendor.start(session));
        }
    }

    @Override
    public Following follow(List<Followed> tables) {
        tables.forEach(followed -> keys.put(followed.table().id(), followed.key()));
        return new Following(Set.of(), refusals(tables));
    }

    @Override
    public Map<String, Problem> refusals(List<Followed> tables) {
        Map<String, Problem> refused = new HashMap<>();
        if (tables.isEmpty()) {
            return refused;
        }
        Map<TableName, Problem> unprepared;
        try (Session session = source.sessions().pooled()) {
            unprepared = vendor.refusals(
                    session, tables.stream().map(Followed::table).toList());
        }
        for (Followed followed : tables) {
            unfindable(followed)
                    .or(() ->
                            Optional.ofNullable(unprepared.get(followed.table().name())))
                    .ifPresent(why -> refused.put(followed.table().id(), why));
        }
        return refused;
    }

    private Optional<Problem> unfindable(Followed followed) {
        SourceTable table = followed.table();
        if (followed.key().isEmpty() && !vendor.placesSnapshotsExactly()) {
            return Optional.of(new Problem(
                    Reason.TABLE_NOT_PREPARED,
                    "it has no key, and this log cannot tell which of its rows a load has seen already",
                    "Give it a primary key, name the stream's key, or use mode full"));
        }
        return RowMapping.uncarried(vendor, table)
                .filter(column -> column.logged() || followed.key().contains(column.id()))
                .findFirst()
                .map(column -> new Problem(
                        Reason.TABLE_NOT_PREPARED,
                        "the log does not give the exact values of " + column.name() + ", which is "
                                + (vendor.carries(column.type())
                                        ? "generated"
                                        : column.type().toString())
                                + ". They can be read from the table only by a key that the log does give",
                        "Give the table a key of other columns, or use mode full"));
    }

    @Override
    public SourceTable entering(SourceTable table) {
        try (Session session = source.sessions().pooled()) {
            return TableNote.entering(vendor, session, table.name()).in(table);
        }
    }

    @Override
    public LogReader read(String position, List<SourceTable> shapes) {
        return new EmbeddedReader<>(
                vendor,
                source,
                vendor.form().read(position),
                shapes.stream()
                        .map(shape -> new FollowedTable(vendor, shape, () -> keys.get(shape.id())))
                        .toList());
    }

    @Override
    public void requireResumable(String position, List<SourceTable> shapes) {
        if (shapes.isEmpty()) {
            return;
        }
        Map<TableName, String> entries = new HashMap<>();
        shapes.forEach(shape -> entries.put(shape.name(), TableNote.of(shape).entry()));
        try (Session session = source.sessions().pooled()) {
            vendor.requireLog(session, vendor.form().read(position), entries);
        }
    }

    @Override
    public List<SourceTable> foresee(String position, List<SourceTable> shapes) {
        Map<String, Listed> listed = Listed.of(vendor, source, shapes);
        return shapes.stream()
                .flatMap(shape -> Stream.ofNullable(listed.get(shape.id())))
                .filter(now -> !now.isRemade())
                .map(Listed::shape)
                .toList();
    }

    @Override
    public Predicate<String> visibleIn(String position) {
        return vendor.visibleIn(position);
    }

    @Override
    public Retention retention() {
        return new Retention(0, 0, true);
    }

    @Override
    public void drop() {
        keys.clear();
    }
}
