package dev.schemahold.core.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The types that a Pipeline declares, for its columns' {@code type} to name. A name is {@code schema.name}. */
public record DeclaredTypes(List<Enumeration> enums, List<Domain> domains) {
    public static final DeclaredTypes NONE = new DeclaredTypes(List.of(), List.of());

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
