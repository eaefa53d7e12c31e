package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.schema.ObservedType;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.UserType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What it takes to give the destination's types the definitions that one column wants. */
final class TypeSteps {
    /** In order. */
    final List<Step.OfType> all = new ArrayList<>();

    /** The same, without the rules that stored values break. */
    final List<Step.OfType> possible = new ArrayList<>();

    /** Why those differ, as clauses. */
    final List<String> obstacles = new ArrayList<>();

    /** The types that cannot be changed in place, and give their names to new ones. */
    final List<TableName> replaced = new ArrayList<>();

    /** Those that would be changed, and that another role owns. */
    final List<TableName> foreign = new ArrayList<>();

    /** The attributes that go, with their values. */
    final List<String> dropped = new ArrayList<>();

    /** Whether a composite gains or loses an attribute, so that its values mean something else until these have run. */
    boolean reshapes;

    /** The column's type once they have. */
    DataType after;

    private final PlannedTypes types;

    /** Takes what the column wanted until now, what it wants, and what it has. */
    TypeSteps(PlannedTypes planned, DataType before, DataType wanted, DataType actual) {
        types = planned.copy();
        after = actual;
        for (UserType type : wanted.userTypes()) {
            UserType earlier = before.userTypes().stream()
                    .filter(type::continues)
                    .findFirst()
                    .or(() -> before.userTypes().stream()
                            .filter(each -> each.name().equals(type.name()))
                            .findFirst())
                    .orElse(null);
            Optional<ObservedType> found = types.find(type.name())
                    .or(() -> Optional.ofNullable(earlier).flatMap(each -> types.find(each.name())));
            if (found.isEmpty()) {
                types.create(type).ifPresent(this::add);
            } else if (found.get().access() != ObservedType.Access.SOURCE
                    && !(type.definition() instanceof UserType.Installed)) {
                redefine(found.get(), earlier, type);
            }
        }
    }

    private void redefine(ObservedType found, @Nullable UserType earlier, UserType wanted) {
        UserType from = found.type();
        UserType to = new TypeMerge(from, earlier, wanted).result().orElse(null);
        if (from.equals(to)) {
            return;
        }
        if (found.access() == ObservedType.Access.FOREIGN) {
            foreign.add(from.name());
        }
        if (to == null) {
            replaced.add(from.name());
            reshapes |= from.definition() instanceof UserType.Composite;
            add(types.setAside(from));
            types.create(wanted).ifPresent(this::add);
            return;
        }
        if (from.definition() instanceof UserType.Composite was && to.definition() instanceof UserType.Composite now) {
            List<String> ids =
                    now.attributes().stream().map(UserType.Attribute::id).toList();
            was.attributes().stream()
                    .filter(field -> !ids.contains(field.id()))
                    .forEach(field -> dropped.add(field.name()));
            reshapes |= !dropped.isEmpty() || ids.contains("");
        }
        UserType allowed = allowed(found, to);
        run(new Step.RedefineType(from, to));
        if (!allowed.equals(from)) {
            possible.add(new Step.RedefineType(from, allowed));
        }
    }

    private UserType allowed(ObservedType found, UserType to) {
        if (!(found.type().definition() instanceof UserType.Domain was)
                || !(to.definition() instanceof UserType.Domain now)) {
            return to;
        }
        List<UserType.Rule> checks = new ArrayList<>();
        for (UserType.Rule check : now.checks()) {
            if (was.checks().contains(check) || !isObstructed(found, check.name())) {
                checks.add(check);
            } else {
                was.check(check.name())
                        .filter(own -> own.sql().equals(check.sql()))
                        .ifPresent(checks::add);
            }
        }
        boolean nullable = now.nullable() || (was.nullable() && isObstructed(found, ObservedType.NOT_NULL));
        return to.defined(new UserType.Domain(now.base(), now.collation(), nullable, now.byDefault(), checks));
    }

    private boolean isObstructed(ObservedType found, String rule) {
        String obstacle = found.obstacles().get(rule);
        return obstacle != null && obstacles.add(obstacle);
    }

    private void add(Step.OfType step) {
        run(step);
        possible.add(step);
    }

    private void run(Step.OfType step) {
        all.add(step);
        types.run(step);
        if (step instanceof Step.RedefineType redefine) {
            after = redefine.in(after);
        }
    }
}
