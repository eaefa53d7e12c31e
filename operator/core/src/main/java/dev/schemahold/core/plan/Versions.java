package dev.schemahold.core.plan;

import dev.schemahold.core.ddl.Step;
import dev.schemahold.core.desired.Variants;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.core.settings.DestinationSettings;
import dev.schemahold.core.type.DataType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Sends a column's values to a new column, named in the destination's versioning style. */
final class Versions {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("_uuuuMMdd_HHmmss_SSSSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** What follows the name of a column that gave that name to another. */
    static final String REPLACED = "__old";

    private Versions() {}

    static void add(Draft draft, Slot slot) {
        DestinationSettings.Versioning style = draft.destination().versioning();
        DataType want = slot.seen.column().type();
        String base = slot.wanted.name();
        Placing.loosen(draft, slot.place());
        slot.place = slot.place().typed(draft.table.column(slot.place()).type());
        if (style == DestinationSettings.Versioning.TIMESTAMP) {
            retire(draft, slot, base, STAMP.format(foundAt(draft, slot)));
        } else if (style == DestinationSettings.Versioning.TYPE_RENAME_FIRST
                && slot.place().suffix().isEmpty()) {
            retire(draft, slot, base, Variants.suffix(slot.place().type()));
        }
        Optional<Placement> earlier = slot.versions.stream()
                .filter(version ->
                        byType(style) && draft.table.column(version).type().sameAs(want))
                .findFirst();
        slot.versions.add(slot.place());
        if (earlier.isPresent()) {
            slot.versions.remove(earlier.get());
            slot.place = earlier.get().typed(want);
        } else if (style == DestinationSettings.Versioning.COUNTER) {
            int number = slot.versions.size() + 1;
            while (draft.table.find(draft.table.natural(base, "__v" + number)).isPresent()) {
                number++;
            }
            Placing.add(draft, slot, "__v" + number);
        } else {
            Placing.add(draft, slot, byType(style) ? Variants.suffix(want) : "");
        }
        Additions.fill(draft, slot, true);
    }

    /** Gives the column's name to a new column that is read from the source, and keeps the old one beside it. */
    static void replace(Draft draft, Slot slot) {
        String suffix = slot.place().suffix();
        Placing.loosen(draft, slot.place());
        slot.place = slot.place().typed(draft.table.column(slot.place()).type());
        retire(draft, slot, slot.wanted.name(), suffix + REPLACED);
        slot.versions.add(slot.place());
        Placing.add(draft, slot, suffix);
        slot.refill();
    }

    /** A change that is held goes by its hold's time, so that the SQL which was shown is the SQL that runs. */
    private static Instant foundAt(Draft draft, Slot slot) {
        Map<String, Instant> held = draft.in.facts().heldSince();
        return held.getOrDefault(slot.values(), held.getOrDefault(Finding.TABLE, draft.in.now()));
    }

    /** The views in the way of a new version, where that leaves no column with the present one's name. */
    static List<TableName> viewsBlocking(Draft draft, Slot slot) {
        Placement place = slot.place();
        return draft.destination().versioning() == DestinationSettings.Versioning.TYPE_RENAME_FIRST
                        && place.suffix().isEmpty()
                ? draft.table.viewsBlocking(new Step.RenameColumn(
                        place.name(), draft.table.free(slot.wanted.name(), Variants.suffix(place.type()))))
                : List.of();
    }

    static boolean byType(DestinationSettings.Versioning style) {
        return style == DestinationSettings.Versioning.TYPE
                || style == DestinationSettings.Versioning.TYPE_RENAME_FIRST;
    }

    private static void retire(Draft draft, Slot slot, String base, String suffix) {
        Placing.move(draft, slot, draft.table.free(base, suffix));
        Placement place = slot.place();
        slot.place = new Placement(place.id(), place.name(), place.type(), suffix);
    }
}
