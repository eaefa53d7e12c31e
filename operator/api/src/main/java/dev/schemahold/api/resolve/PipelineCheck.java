package dev.schemahold.api.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.schemahold.api.Typos;
import dev.schemahold.api.Violation;
import dev.schemahold.api.pipeline.ColumnSpec;
import dev.schemahold.api.pipeline.DestinationSpec;
import dev.schemahold.api.pipeline.PipelineSpec;
import dev.schemahold.api.pipeline.ReleaseEntry;
import dev.schemahold.api.pipeline.SourceSpec;
import dev.schemahold.api.pipeline.StreamSpec;
import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.Partition;
import dev.schemahold.core.schema.TablePattern;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.core.settings.NameTemplate;
import dev.schemahold.core.settings.Where;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The contradictions that admission cannot see, or cannot afford to look for. Files and the operator both check them. */
public final class PipelineCheck {
    private final PipelineSpec spec;
    private final List<Violation> violations = new ArrayList<>();

    private PipelineCheck(PipelineSpec spec) {
        this.spec = spec;
    }

    public static List<Violation> check(PipelineSpec spec) {
        var check = new PipelineCheck(spec);
        SourceSpec source = spec.source();
        check.zone("spec.source.timeZone", source.timeZone());
        check.zone(
                "spec.schemaCheck.timeZone",
                spec.schemaCheck() == null ? null : spec.schemaCheck().timeZone());
        if (spec.verify() != null) {
            check.zone("spec.verify.timeZone", spec.verify().timeZone());
            if (source.connectionRef() == null) {
                check.refuse("spec.verify", "compares rows with a source database, and there is none; remove it");
            }
        }
        if (source.trustEndOfInput() != null && !source.mode().capabilities().pushed()) {
            check.refuse("spec.source.trustEndOfInput", "is for mode singer; remove it");
        }
        for (int i = 0; i < spec.destinations().size(); i++) {
            check.template(
                    "spec.destinations[" + i + "].tableTemplate",
                    spec.destinations().get(i).tableTemplate());
            if (!spec.destinations().get(i).carry().isEmpty() && source.connectionRef() == null) {
                check.refuse(
                        "spec.destinations[" + i + "].carry",
                        "copies objects from a source database, and there is none; remove it, and declare them on the streams");
            }
            if (spec.destinations().get(i).commitInterval() != null && !check.spoolsChanges()) {
                check.refuse(
                        "spec.destinations[" + i + "].commitInterval",
                        "is for streams in mode cdc or singer, and there is none; remove it, and set source.interval for polls");
            }
        }
        for (int i = 0; i < source.excludeStreams().size(); i++) {
            check.pattern(
                    "spec.source.excludeStreams[" + i + "]",
                    source.excludeStreams().get(i));
        }
        for (int i = 0; i < source.streams().size(); i++) {
            check.stream("spec.source.streams[" + i + "]", source.streams().get(i));
        }
        new ObjectCheck(source, check::refuse).source();
        for (int i = 0; i < spec.releases().size(); i++) {
            check.release("spec.releases[" + i + "]", spec.releases().get(i));
        }
        check.violations.addAll(DeclaredTypesCheck.check(source));
        return check.violations;
    }

    /** The first violation that stops the whole Pipeline. One in a single stream or release lets the rest run. */
    public static Optional<Violation> blocker(PipelineSpec spec) {
        return check(spec).stream().filter(violation -> !isConfined(violation)).findFirst();
    }

    static boolean isConfined(Violation violation) {
        return violation.field().matches("spec\\.(releases.*|verify.*|source\\.streams\\[\\d+]\\.(?!name$).*)");
    }

    static boolean refuses(PipelineSpec spec, StreamSpec stream) {
        var check = new PipelineCheck(spec);
        check.stream("", stream);
        return !check.violations.isEmpty();
    }

    private boolean spoolsChanges() {
        return spec.source().streams().stream()
                .map(stream -> requireNonNullElse(stream.mode(), spec.source().mode()))
                .anyMatch(mode -> mode == Mode.CDC || mode == Mode.SINGER);
    }

    private void release(String path, ReleaseEntry entry) {
        if (entry.expiry().equals(Instant.MIN)) {
            refuse(path + ".expires", entry.expires() + " is not a time; check its month, day and hour");
        }
        if (entry.match() != null) {
            pattern(path + ".match.stream", entry.match().stream());
            if (entry.match().destination() != null) {
                destination(path + ".match.destination", entry.match().destination());
            }
        }
    }

    private void destination(String path, String name) {
        List<String> known =
                spec.destinations().stream().map(DestinationSpec::name).toList();
        if (!known.contains(name)) {
            refuse(path, name + " is not a destination of this Pipeline; " + Typos.advice(name, known));
        }
    }

    private void zone(String path, @Nullable String zone) {
        if (zone != null && !ZoneId.getAvailableZoneIds().contains(zone)) {
            String advice = Typos.nearest(zone, new TreeSet<>(ZoneId.getAvailableZoneIds()))
                    .map(name -> "did you mean " + name + "?")
                    .orElse("use a name such as Europe/Paris or UTC");
            refuse(path, zone + " is not a time zone; " + advice);
        }
    }

    private @Nullable TablePattern pattern(String path, String text) {
        try {
            return spec.source().pattern(text);
        } catch (Failure e) {
            refuse(path, e.problem().brief());
            return null;
        }
    }

    private void template(String path, @Nullable String text) {
        try {
            Optional.ofNullable(text).ifPresent(NameTemplate::parse);
        } catch (Failure e) {
            refuse(path, e.problem().brief());
        }
    }

    private void stream(String path, StreamSpec stream) {
        TablePattern name = pattern(path + ".name", stream.name());
        boolean many = name != null && name.exact() == null;
        if (many && declares()) {
            refuse(path + ".name", "a declared table needs an exact name, not a pattern");
        }
        String oneTable =
                "a pattern's tables cannot share one name; list the table as a stream of its own, or use tableTemplate";
        if (many && stream.table() != null) {
            refuse(path + ".table", oneTable);
        } else if (stream.table() != null && stream.tableTemplate() != null) {
            refuse(path + ".tableTemplate", "would do nothing beside table; remove one of them");
        }
        template(path + ".tableTemplate", stream.tableTemplate());
        for (int i = 0; i < stream.destinations().size(); i++) {
            StreamSpec.ForDestination entry = stream.destinations().get(i);
            destination(path + ".destinations[" + i + "].name", entry.name());
            if (many && entry.table() != null) {
                refuse(path + ".destinations[" + i + "].table", oneTable);
            }
            partitions(path + ".destinations[" + i + "].partitionBy", entry.partitionBy(), stream);
        }
        partitions(path + ".partitionBy", stream.partitionBy(), stream);
        if (stream.fullWithoutKey() != null
                && requireNonNullElse(stream.mode(), spec.source().mode()) != Mode.CDC) {
            refuse(path + ".fullWithoutKey", "is for mode cdc; remove it");
        }
        where(path + ".where", stream);
        key(path, stream);
        columns(path, stream);
        groups(path, stream);
        new ObjectCheck(spec.source(), this::refuse).stream(path, stream, many);
    }

    private void where(String path, StreamSpec stream) {
        if (stream.where() == null) {
            return;
        }
        if (!requireNonNullElse(stream.mode(), spec.source().mode())
                .capabilities()
                .rereadable()) {
            refuse(
                    path,
                    "is for the modes cdc, incremental and full, in which a row that enters it can be read; remove it");
        }
        for (String column : new Where(stream.where()).columns()) {
            if (leavesOut(stream, column)
                    || stream.columns().stream().anyMatch(own -> own.name().equals(column) && own.mask() != null)) {
                refuse(
                        path,
                        column
                                + " is left out or masked, and the rows that pass would give its values away; deliver it as it is, or filter by another column");
            }
        }
    }

    private void partitions(String path, @Nullable List<String> entries, StreamSpec stream) {
        Set<Partition> seen = new HashSet<>();
        for (int i = 0; entries != null && i < entries.size(); i++) {
            String at = path + "[" + i + "]";
            String text = entries.get(i);
            if (i + 1 < entries.size()
                    && text.matches("[^)]*\\([^)]*")
                    && entries.get(i + 1).matches("[^(]*\\)")) {
                refuse(
                        at,
                        "YAML has split this entry at its comma; put it in quotes: \"" + text + ", "
                                + entries.get(i + 1) + "\"");
                continue;
            }
            try {
                Partition partition = Partition.parse(text);
                if (!seen.add(partition)) {
                    refuse(at, partition + " is listed twice; remove one");
                } else if (leavesOut(stream, partition.column()) && !text.matches("[^(]*\\)")) {
                    refuse(at, partition.column() + " is left out; deliver it, or partition by another column");
                }
            } catch (Failure e) {
                refuse(at, e.problem().brief());
            }
        }
    }

    private boolean declares() {
        return spec.source().connectionRef() == null
                && !spec.source().mode().capabilities().pushed();
    }

    private void key(String path, StreamSpec stream) {
        List<String> declared = stream.columns().stream().map(ColumnSpec::name).toList();
        for (int i = 0; i < stream.key().size(); i++) {
            String column = stream.key().get(i);
            if (leavesOut(stream, column)) {
                refuse(path + ".key[" + i + "]", column + " is left out, but rows are found by it; deliver it");
            } else if (declares() && !declared.contains(column)) {
                refuse(
                        path + ".key[" + i + "]",
                        column + " is not among the declared columns; " + Typos.advice(column, declared));
            }
        }
    }

    private void columns(String path, StreamSpec stream) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < stream.columns().size(); i++) {
            ColumnSpec column = stream.columns().get(i);
            String at = path + ".columns[" + i + "]";
            if (leavesOut(stream, column.name())) {
                refuse(
                        at + ".name",
                        column.name() + " is left out, so these settings would do nothing; deliver it or remove them");
            }
            String name = requireNonNullElse(column.as(), column.name());
            if (!names.add(name)) {
                refuse(
                        at + (column.as() == null ? ".name" : ".as"),
                        "two columns would be called " + name + "; rename one");
            }
            if (Boolean.TRUE.equals(column.nullable()) && stream.key().contains(column.name())) {
                refuse(at + ".nullable", "a key column cannot be nullable; remove nullable");
            }
            if (column.name().equals(column.previousName())) {
                refuse(at + ".previousName", "is the column's present name; give the name that it had before");
            }
        }
    }

    private void groups(String path, StreamSpec stream) {
        Set<String> grouped = new HashSet<>();
        for (int i = 0; i < stream.groups().size(); i++) {
            for (String column : stream.groups().get(i)) {
                if (!grouped.add(column)) {
                    refuse(path + ".groups[" + i + "]", column + " is listed twice; a column belongs to one group");
                } else if (leavesOut(stream, column)) {
                    refuse(path + ".groups[" + i + "]", column + " is left out; deliver it or take it from the group");
                }
            }
        }
    }

    private static boolean leavesOut(StreamSpec stream, String column) {
        return stream.excludeColumns().contains(column)
                || (!stream.includeColumns().isEmpty()
                        && !stream.includeColumns().contains(column));
    }

    private void refuse(String path, String message) {
        violations.add(new Violation(path, message));
    }
}
