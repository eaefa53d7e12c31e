package dev.schemahold.core.desired;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DeclaredTypes;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.Values;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a column's {@code type}: one that the Pipeline declares, a built-in one, or one that the destination has installed. */
public final class DeclaredType {
    private static final Pattern NAMED = Pattern.compile(
            "(?<name>(?:\"[^\"]*\"|[^\"\\s()\\[\\]*;])++) *(?<modifier>\\([\\w, ]+\\))? *(?<array>(?:\\[])*+)");

    private final DeclaredTypes declared;
    private final Dialect dialect;
    private final String schema;
    private final boolean getsRows;
    private final Set<String> reading = new HashSet<>();

    /** Takes the schema of the types whose names have none. */
    public DeclaredType(StreamSettings stream, Dialect dialect, String schema) {
        declared = stream.types();
        getsRows = stream.source().sendsRows();
        this.dialect = dialect;
        this.schema = schema;
    }

    /** All that the Pipeline declares, where the destination has users' types, in the given schema or for null in their own. */
    public List<DataType> all(@Nullable String into) {
        if (!dialect.hasUserTypes(dialect.map(DataType.of(new Values.Bool())).dialect())) {
            return List.of();
        }
        return Stream.concat(
                        declared.enums().stream().map(DeclaredTypes.Enumeration::name),
                        declared.domains().stream().map(DeclaredTypes.Domain::name))
                .flatMap(name -> DeclaredTypes.name(name).stream())
                .map(name -> TypeLocation.inSchema(dialect.declared(requireNonNull(find(name))), into))
                .toList();
    }

    /** A {@link Failure} for what is no type. */
    public DataType read(String text) {
        Matcher parts = NAMED.matcher(text.strip());
        TableName name =
                parts.matches() ? DeclaredTypes.name(parts.group("name")).orElse(null) : null;
        if (name == null) {
            return builtIn(text);
        }
        String modifier = requireNonNullElse(parts.group("modifier"), "");
        UserType type = modifier.isEmpty() ? find(name) : null;
        if (type == null) {
            if (name.schema().isEmpty() || name.schema().equalsIgnoreCase("pg_catalog")) {
                return builtIn(text);
            }
            type = new UserType(name, "", new UserType.Installed("", modifier), "");
        }
        DataType scalar = dialect.declared(type);
        if (parts.group("array").isEmpty()) {
            return scalar;
        }
        if (!dialect.hasUserTypes(scalar.dialect())) {
            throw new Failure(
                    Reason.INVALID_STREAM,
                    "this destination has no arrays, so no column can be " + text,
                    "Leave out the [], or use json or text");
        }
        return scalar.array();
    }

    private DataType builtIn(String text) {
        return getsRows ? dialect.parse(text) : dialect.parseForSchemaOnly(text);
    }

    private @Nullable UserType find(TableName name) {
        TableName place = name.schema().isEmpty() ? new TableName(schema, name.name()) : name;
        for (DeclaredTypes.Enumeration type : declared.enums()) {
            if (DeclaredTypes.name(type.name()).equals(Optional.of(name))) {
                return new UserType(place, "", UserType.Labels.of(type.values()), "");
            }
        }
        for (DeclaredTypes.Domain type : declared.domains()) {
            if (DeclaredTypes.name(type.name()).equals(Optional.of(name))) {
                return new UserType(place, "", domain(type), "");
            }
        }
        return null;
    }

    private UserType.Domain domain(DeclaredTypes.Domain type) {
        if (!reading.add(type.name())) {
            throw new Failure(
                    Reason.INVALID_STREAM, "the domain " + type.name() + " is based on itself", "Give it another type");
        }
        DataType base = read(type.type());
        reading.remove(type.name());
        return new UserType.Domain(
                base,
                "",
                type.nullable(),
                type.defaultSql() == null
                        ? null
                        : new UserType.Rule("", dialect.objects().expression(type.defaultSql()), true, ""),
                type.checks().stream()
                        .sorted(Comparator.comparing(DeclaredTypes.Check::name))
                        .map(check -> new UserType.Rule(
                                check.name(), dialect.objects().expression(check.sql()), true, ""))
                        .toList());
    }
}
