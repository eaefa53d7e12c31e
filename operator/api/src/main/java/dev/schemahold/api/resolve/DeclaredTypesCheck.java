package dev.schemahold.api.resolve;

import dev.schemahold.api.Violation;
import dev.schemahold.api.pipeline.DomainSpec;
import dev.schemahold.api.pipeline.SourceSpec;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DeclaredTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What is wrong with a source's enums and domains, in any destination. */
final class DeclaredTypesCheck {
    private final List<Violation> violations = new ArrayList<>();
    private final Set<TableName> names = new HashSet<>();

    private DeclaredTypesCheck() {}

    static List<Violation> check(SourceSpec source) {
        var check = new DeclaredTypesCheck();
        for (int i = 0; i < source.enums().size(); i++) {
            String path = "spec.source.enums[" + i + "]";
            check.name(path, source.enums().get(i).name());
            check.distinct(path + ".values", source.enums().get(i).values());
        }
        for (int i = 0; i < source.domains().size(); i++) {
            String path = "spec.source.domains[" + i + "]";
            DomainSpec domain = source.domains().get(i);
            check.name(path, domain.name());
            check.distinct(
                    path + ".checks",
                    domain.checks().stream()
                            .map(DomainSpec.DomainCheckSpec::name)
                            .toList());
        }
        return check.violations;
    }

    private void name(String path, String text) {
        Optional<TableName> name = DeclaredTypes.name(text);
        if (name.isEmpty()) {
            violations.add(
                    new Violation(
                            path + ".name",
                            text
                                    + " is not a type's name; write schema.name, with double quotes around a part that has a dot"));
        } else if (!names.add(name.get())) {
            violations.add(new Violation(path + ".name", text + " is declared twice; remove one"));
        }
    }

    private void distinct(String path, List<String> items) {
        Set<String> seen = new HashSet<>();
        items.stream()
                .filter(item -> !seen.add(item))
                .findFirst()
                .ifPresent(item -> violations.add(new Violation(path, item + " is listed twice; remove one")));
    }
}
