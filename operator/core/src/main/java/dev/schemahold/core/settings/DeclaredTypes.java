package dev.schemahold.core.settings;

import dev.schemahold.core.Failure;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.schema.TablePattern;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The types that a Pipeline declares, for its columns' {@code type} to name.  */
public record DeclaredTypes(List<Enumeration> enums, List<Domain> domains) {
    public static final DeclaredTypes NONE = new DeclaredTypes(List.of(), List.of());

    /** Reads a type's name, whose schema is empty if it has none. Gives nothing for what is no name. */
    public static Optional<TableName> name(String text) {
        try {
            return Optional.ofNullable(TablePattern.parseAny(text).exact());
        } catch (Failure noName) {
            return Optional.empty();
        }
    }

    /** One of a list of labels, which sort in this order. */
    public record Enumeration(String name, List<String> values) {}

    /** Another type, with rules of its own. */
    public record Domain(
            String name,
            String type,
            boolean nullable,
            @Nullable String defaultSql,
            List<Check> checks) {}

    /** An expression on {@code VALUE}. */
    public record Check(String name, String sql) {}
}
