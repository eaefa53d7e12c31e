package dev.schemahold.engine.inspect;

import dev.schemahold.core.Failure;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.desired.DeclaredType;
import dev.schemahold.core.desired.Defaults;
import dev.schemahold.core.plan.RowLayout;
import dev.schemahold.core.schema.Column;
import dev.schemahold.core.schema.SchemaObject;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.ColumnSettings;
import dev.schemahold.core.settings.FlowSettings;
import dev.schemahold.core.settings.StreamSettings;
import dev.schemahold.core.type.DataType;
import dev.schemahold.core.type.ValueFit;
import dev.schemahold.core.type.Values;
import dev.schemahold.engine.connect.Connectors;
import dev.schemahold.engine.filter.RowFilter;
import dev.schemahold.engine.runtime.Schedules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds what is wrong with a flow's settings that only a dialect or a cron parser can tell. It asks no server. */
public final class SettingsCheck {
    private SettingsCheck() {}

    public static List<Problem> of(FlowSettings settings) {
        List<Problem> problems = new ArrayList<>();
        attempt(problems, "schemaCheck.schedule", () -> Schedules.next(settings.schemaCheck(), Instant.EPOCH));
        attempt(
                problems,
                "source.schedule",
                () -> Schedules.next(settings.source().schedule(), Instant.EPOCH));
        for (StreamSettings stream : settings.source().streams()) {
            Optional.ofNullable(stream.where())
                    .ifPresent(where -> attempt(problems, stream.name() + ", where", () -> RowFilter.check(where)));
        }
        attempt(problems, settings.destination().name(), () -> {
            Dialect dialect = Connectors.dialect(settings);
            settings.source().streams().stream()
                    .limit(1)
                    .forEach(stream -> attempt(
                            problems, "source.domains", () -> new DeclaredType(stream, dialect, "public").all(null)));
            for (StreamSettings stream : settings.source().streams()) {
                DeclaredType types = new DeclaredType(stream, dialect, "public");
                stream.columns()
                        .forEach(column -> attempt(
                                problems,
                                stream.name() + ", column " + column.name(),
                                () -> column(column, types, dialect)));
                stream.declarations()
                        .forEach(declared -> object(
                                problems,
                                stream.name().toString(),
                                declared.on(new TableName("", ""), Set.of()),
                                dialect.objects()));
            }
            settings.source()
                    .objects()
                    .declared()
                    .forEach(object -> object(problems, object.table().toString(), object, dialect.objects()));
        });
        return problems;
    }

    /** A lake leaves out what it does not take, and says so in the status. */
    private static void object(List<Problem> problems, String stream, SchemaObject object, ObjectDialect dialect) {
        attempt(problems, stream + ", " + object.name().label(), () -> {
            String objection = dialect.objection(
                    object.with(object.definition().rewritten(column -> column, dialect::expression)));
            if (objection != null && !dialect.name().isEmpty()) {
                throw new Failure(Reason.INVALID_STREAM, objection, "Change or remove its declaration");
            }
        });
    }

    private static void column(ColumnSettings column, DeclaredType types, Dialect dialect) {
        if (column.type() == null) {
            return;
        }
        DataType type = types.read(column.type());
        Defaults.requireConstant(new Column(column.name(), type, true, column.defaultValue()));
        String value = column.standIn() == null ? null : column.standIn().value();
        boolean judged = dialect.fit(DataType.of(Values.Characters.UNBOUNDED), type) != ValueFit.NEVER;
        if (value != null && judged && RowLayout.spell(value, type, dialect) == null) {
            throw new Failure(RowLayout.unfit(column.name(), type));
        }
    }

    private static void attempt(List<Problem> problems, String subject, Runnable check) {
        try {
            check.run();
        } catch (Failure failure) {
            problems.add(failure.problem().about(subject));
        }
    }
}
