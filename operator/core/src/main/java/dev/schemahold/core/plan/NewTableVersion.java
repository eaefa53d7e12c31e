package dev.schemahold.core.plan;

import static java.util.Objects.requireNonNull;

import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.ddl.Identifiers;
import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.schema.TableName;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The way out of a change of key or type for rows that cannot be read again: the table stays under another name, and a new one takes its place. */
final class NewTableVersion {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("_uuuuMMdd_HHmmss_SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private NewTableVersion() {}

    /** The name has the hold's time, so that the SQL which was shown is the SQL that runs. The next pass makes the new table. */
    static Plan plan(PlanInput in, List<Change> changes) {
        TableName table = requireNonNull(in.observed()).name();
        String stamp = STAMP.format(in.facts().heldSince().getOrDefault(Finding.TABLE, in.now()));
        TableName aside = new TableName(
                table.schema(),
                Identifiers.fitTable(table.name(), stamp, in.settings().dialect()));
        return new Plan(
                Plan.State.IDLE,
                in.accepted().withoutTable(Set.of()),
                List.of(new Step.RenameTable(aside)),
                null,
                changes,
                List.of(),
                Set.of(),
                new Followup(Followup.Load.NONE, Set.of(), List.of(), Set.of(), Set.of(), false, true),
                List.of(),
                null);
    }
}
