package dev.schemahold.core.plan;

import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import dev.schemahold.core.type.UserType.Attribute;
import dev.schemahold.core.type.UserType.Composite;
import dev.schemahold.core.type.UserType.Domain;
import dev.schemahold.core.type.UserType.Label;
import dev.schemahold.core.type.UserType.Labels;
import dev.schemahold.core.type.UserType.Rule;
import dev.schemahold.core.type.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a destination's type becomes in place. Other tables may have changed it already, and what someone else added to it stays.
 *
 * @param before what was wanted until now, if anything was
 */
record TypeMerge(UserType found, @Nullable UserType before, UserType wanted) {
    /** Whether a new column can have a type that is there, with no more than new labels for it. */
    static boolean takes(UserType found, UserType wanted) {
        return new TypeMerge(found, null, wanted)
                .result()
                .filter(merged -> !(merged.definition() instanceof Composite) || merged.equals(found))
                .isPresent();
    }

    /** A type as it can be made in any database. */
    static UserType portable(UserType type) {
        return type.definition() instanceof Domain domain
                ? type.defined(
                        merge(new Domain(domain.base(), domain.collation(), true, null, List.of()), null, domain))
                : type;
    }

    /** Empty where the type must be made again. Its labels and attributes have the ids of those that were found. */
    Optional<UserType> result() {
        UserType.Definition has = found.definition();
        UserType.Definition was = before == null ? null : before.definition();
        UserType.Definition wants = wanted.definition();
        UserType.Definition next = null;
        if (has instanceof Labels labels && wants instanceof Labels others) {
            next = merge(labels, was instanceof Labels earlier ? earlier : new Labels(List.of()), others);
        } else if (has instanceof Composite composite && wants instanceof Composite other) {
            next = merge(composite, was instanceof Composite earlier && continues() ? earlier : null, other);
        } else if (has instanceof Domain domain && wants instanceof Domain other) {
            next = sameParts() ? merge(domain, was instanceof Domain earlier ? earlier : null, other) : null;
        } else if (has.getClass() == wants.getClass() && sameParts()) {
            next = has;
        }
        return Optional.ofNullable(next)
                .map(definition -> found.named(wanted.name()).defined(definition));
    }

    private boolean continues() {
        return before != null && wanted.continues(before);
    }

    private boolean sameParts() {
        return declarations(found).equals(declarations(wanted));
    }

    private static List<String> declarations(UserType type) {
        return type.definition().parts().stream().map(DataType::declaration).toList();
    }

    private @Nullable Labels merge(Labels has, Labels was, Labels wants) {
        List<Label> labels = new ArrayList<>(continues() ? renamed(has, was, wants) : has.labels());
        List<String> texts = wants.texts();
        List<String> present = new Labels(labels).texts();
        // A source's type loses a label only by being made again.
        boolean removes = present.stream()
                .anyMatch(text -> !texts.contains(text)
                        && (wanted.id().isEmpty()
                                || (!continues() && was.texts().contains(text))));
        if (removes || !agree(present, texts)) {
            return null;
        }
        int place = 0;
        for (String text : texts) {
            while (place < labels.size() && !labels.get(place).text().equals(text) && present.contains(text)) {
                place++;
            }
            if (!present.contains(text)) {
                labels.add(place, new Label("", text));
            }
            place++;
        }
        return new Labels(labels);
    }

    /** Whether the labels that both have are in one order. */
    private static boolean agree(List<String> some, List<String> others) {
        return Widening.inOrder(
                some.stream().filter(Set.copyOf(others)::contains).toList(), others);
    }

    private static List<Label> renamed(Labels has, Labels was, Labels wants) {
        Map<String, String> byId =
                wants.labels().stream().collect(Collectors.toMap(Label::id, Label::text, (one, other) -> one));
        Map<String, String> renames = new HashMap<>();
        for (Label label : was.labels()) {
            String now = byId.get(label.id());
            if (now != null && !now.equals(label.text())) {
                renames.put(label.text(), now);
            }
        }
        if (has.texts().containsAll(renames.values()) && agree(has.texts(), wants.texts())) {
            return has.labels();
        }
        List<Label> next = has.labels().stream()
                .map(label -> new Label(label.id(), renames.getOrDefault(label.text(), label.text())))
                .toList();
        return next.stream().map(Label::text).distinct().count() == next.size() ? next : has.labels();
    }

    /** A value lists its attributes in order, and a new one can only come last. */
    private static @Nullable Composite merge(Composite has, @Nullable Composite was, Composite wants) {
        List<String> ids = was != null && was.names().equals(has.names())
                ? was.attributes().stream().map(Attribute::id).toList()
                : null;
        List<Attribute> attributes = new ArrayList<>();
        int last = -1;
        for (Attribute attribute : wants.attributes()) {
            int place = ids == null ? has.names().indexOf(attribute.name()) : ids.indexOf(attribute.id());
            if (place < 0) {
                attributes.add(new Attribute("", attribute.name(), attribute.type(), attribute.collation()));
                last = Integer.MAX_VALUE;
                continue;
            }
            Attribute own = has.attributes().get(place);
            if (place < last
                    || !own.type().declaration().equals(attribute.type().declaration())) {
                return null;
            }
            attributes.add(new Attribute(own.id(), attribute.name(), own.type(), own.collation()));
            last = place;
        }
        Composite next = new Composite(attributes);
        // One that was dropped and added again under its name is read again anyway.
        return next.names().equals(has.names())
                        && next.parts().stream()
                                .map(DataType::declaration)
                                .toList()
                                .equals(has.parts().stream()
                                        .map(DataType::declaration)
                                        .toList())
                ? has
                : next;
    }

    private static Domain merge(Domain has, @Nullable Domain was, Domain wants) {
        Map<String, Rule> checks = new TreeMap<>();
        has.checks().stream()
                .filter(check -> was == null
                        || was.check(check.name()).isEmpty()
                        || wants.check(check.name()).isPresent())
                .forEach(check -> checks.put(check.name(), check));
        for (Rule check : wants.checks()) {
            Rule own = checks.get(check.name());
            if (check.needs().isEmpty()
                    && (own == null || !own.sql().equals(check.sql()) || (check.valid() && !own.valid()))) {
                checks.put(check.name(), check);
            }
        }
        Rule byDefault = wants.byDefault();
        Rule own = has.byDefault();
        boolean keeps = byDefault != null
                && (!byDefault.needs().isEmpty() || (own != null && own.sql().equals(byDefault.sql())));
        return new Domain(
                has.base(), has.collation(), wants.nullable(), keeps ? own : byDefault, List.copyOf(checks.values()));
    }
}
