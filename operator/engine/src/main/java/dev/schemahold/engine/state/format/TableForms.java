package dev.schemahold.engine.state.format;

import static dev.schemahold.engine.state.format.HoldForms.CHANGE;
import static dev.schemahold.engine.state.format.HoldForms.HOLD;
import static dev.schemahold.engine.state.format.HoldForms.REQUEST;
import static dev.schemahold.engine.state.format.PlanForms.CONTRACT;
import static dev.schemahold.engine.state.format.PlanForms.FOLLOWUP;
import static dev.schemahold.engine.state.format.PlanForms.MISFIT;
import static dev.schemahold.engine.state.format.PlanForms.NOTICE;
import static dev.schemahold.engine.state.format.PlanForms.PINS;
import static dev.schemahold.engine.state.format.SchemaForms.COLUMN;
import static dev.schemahold.engine.state.format.SchemaForms.DATA_TYPE;
import static dev.schemahold.engine.state.format.SchemaForms.SOURCE_TABLE;
import static dev.schemahold.spi.format.StoredForm.BOOLEAN;
import static dev.schemahold.spi.format.StoredForm.INT;
import static dev.schemahold.spi.format.StoredForm.LONG;
import static dev.schemahold.spi.format.StoredForm.TABLE_NAME;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.constants;
import static dev.schemahold.spi.format.StoredForm.object;

import dev.schemahold.core.backfill.Backfill;
import dev.schemahold.core.backfill.BackfillQueue;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.engine.records.Anchor;
import dev.schemahold.engine.records.Intent;
import dev.schemahold.engine.records.Notice;
import dev.schemahold.engine.records.Offset;
import dev.schemahold.engine.records.Parked;
import dev.schemahold.engine.records.SnapshotOffset;
import dev.schemahold.engine.records.TableState;
import dev.schemahold.engine.records.Tracked;
import dev.schemahold.engine.rows.Packed;
import dev.schemahold.engine.rows.SpoolEntry;
import dev.schemahold.spi.format.StoredForm;
import dev.schemahold.spi.source.Snapshot;
import java.util.List;
import java.util.Map;

/** Where one table stands, at the source and in the destination. */
public final class TableForms {
    private static final StoredForm<Offset> OFFSET = object(json -> new Offset(
            json.required("entries", LONG, Offset::entries),
            json.required("changes", LONG, Offset::changes),
            json.required("bytes", LONG, Offset::bytes)));

    private static final StoredForm<Tracked.Link> TRACKED_LINK =
            constants(Tracked.Link.values(), constant -> switch (constant) {
                case NEW -> "NEW";
                case CATALOG -> "CATALOG";
                case LOG -> "LOG";
            });

    public static final StoredForm<Tracked> TRACKED = object(json -> new Tracked(
            json.required("id", TEXT, Tracked::id),
            json.required("stream", TABLE_NAME, Tracked::stream),
            json.required("later", BOOLEAN, Tracked::later),
            json.required("shape", SOURCE_TABLE, Tracked::shape),
            json.required("treatments", TEXT.list(), Tracked::treatments),
            json.required("pins", PINS, Tracked::pins),
            json.required("doubtful", INT.set(), Tracked::doubtful),
            json.required("link", TRACKED_LINK, Tracked::link),
            json.required("gone", BOOLEAN, Tracked::gone),
            json.required("detached", BOOLEAN, Tracked::detached),
            json.required("spooled", OFFSET, Tracked::spooled)));

    private static final StoredForm<Backfill.Range> BACKFILL_RANGE = object(json -> new Backfill.Range(
            json.required("column", INT, Backfill.Range::column),
            json.nullable("from", TEXT, Backfill.Range::from),
            json.nullable("to", TEXT, Backfill.Range::to)));

    private static final StoredForm<Backfill.Kind> BACKFILL_KIND =
            constants(Backfill.Kind.values(), constant -> switch (constant) {
                case FIRST -> "FIRST";
                case MERGE -> "MERGE";
                case RELOAD -> "RELOAD";
                case REBUILD -> "REBUILD";
                case COLUMNS -> "COLUMNS";
                case REFRESH -> "REFRESH";
                case PART -> "PART";
                case KEYS -> "KEYS";
                case SINCE -> "SINCE";
            });

    private static final StoredForm<Backfill> BACKFILL = object(json -> new Backfill(
            json.required("kind", BACKFILL_KIND, Backfill::kind),
            json.required("columns", INT.list(), Backfill::columns),
            json.nullable("part", TEXT, Backfill::part),
            json.required("keys", TEXT.list().list(), Backfill::keys),
            json.nullable("range", BACKFILL_RANGE, Backfill::range),
            json.required("after", TEXT.list(), Backfill::after),
            json.nullable("approved", TEXT.list(), Backfill::approved),
            json.required("halfway", BOOLEAN, Backfill::halfway)));

    private static final StoredForm<Snapshot.Epoch> SNAPSHOT_EPOCH = object(json -> new Snapshot.Epoch(
            json.required("server", TEXT, Snapshot.Epoch::server),
            json.required("table", TEXT, Snapshot.Epoch::table)));

    private static final StoredForm<Anchor.First> ANCHOR_FIRST = object(json -> new Anchor.First(
            json.required("value", TEXT, Anchor.First::value),
            json.required("types", TEXT, Anchor.First::types),
            json.required("digest", TEXT, Anchor.First::digest)));

    private static final StoredForm<Anchor> ANCHOR = object(json -> new Anchor(
            json.required("epoch", SNAPSHOT_EPOCH, Anchor::epoch),
            json.required("types", TEXT, Anchor::types),
            json.nullable("value", TEXT, Anchor::value),
            json.required("columns", INT.list(), Anchor::columns),
            json.required("digest", TEXT, Anchor::digest),
            json.nullable("floor", TEXT, Anchor::floor),
            json.nullable("first", ANCHOR_FIRST, Anchor::first)));

    /** A table's pending backfills and its last snapshot are stored as one object. */
    private record Reads(BackfillQueue backfills, SnapshotOffset snapshot) {}

    private static final StoredForm<Reads> READS = object(json -> new Reads(
            new BackfillQueue(json.required(
                    "queue", BACKFILL.list(), reads -> reads.backfills().all())),
            new SnapshotOffset(
                    json.nullable("mark", TEXT, reads -> reads.snapshot().mark()),
                    json.required("cursor", TEXT, reads -> reads.snapshot().cursor()),
                    json.nullable("bookmark", TEXT, reads -> reads.snapshot().bookmark()),
                    json.nullable("reach", TEXT, reads -> reads.snapshot().reach()),
                    json.nullable("lastTaker", TEXT, reads -> reads.snapshot().lastTaker()),
                    json.nullable("anchor", ANCHOR, reads -> reads.snapshot().anchor()))));

    private static final StoredForm<Parked> PARKED = object(json -> new Parked(
            json.required("held", LONG.byNumber(), Parked::held),
            json.required("entries", LONG, Parked::entries),
            json.required("bytes", LONG, Parked::bytes),
            json.required("largest", LONG, Parked::largest),
            json.required("types", DATA_TYPE.list(), Parked::types),
            json.optional("misfits", MISFIT.byNumber(), Parked::misfits, Map.of())));

    public static final StoredForm<TableState> TABLE_STATE = object(json -> {
        Notice incoming = json.required("incoming", NOTICE, TableState::incoming);
        Contract contract = json.required("contract", CONTRACT, TableState::contract);
        List<Hold> holds = json.required("holds", HOLD.list(), TableState::holds);
        Reads reads = json.required("reads", READS, state -> new Reads(state.backfills(), state.snapshot()));
        return new TableState(
                incoming,
                contract,
                holds,
                reads.backfills(),
                reads.snapshot(),
                json.required("parked", PARKED, TableState::parked),
                json.nullable("restoreAfter", TEXT, TableState::restoreAfter),
                json.required("drained", OFFSET, TableState::drained),
                json.nullable("redacted", TEXT, TableState::redacted));
    });

    private static final StoredForm<Intent.Outline> INTENT_OUTLINE = object(json -> new Intent.Outline(
            json.required("name", TABLE_NAME, Intent.Outline::name),
            json.required("columns", COLUMN.list(), Intent.Outline::columns),
            json.required("key", TEXT.list(), Intent.Outline::key)));

    private static final StoredForm<Intent.Pass> INTENT_PASS = object(json -> new Intent.Pass(
            json.required("before", INTENT_OUTLINE, Intent.Pass::before),
            json.required("after", INTENT_OUTLINE, Intent.Pass::after),
            json.required("incoming", NOTICE, Intent.Pass::incoming),
            json.required("contract", CONTRACT, Intent.Pass::contract),
            json.required("followup", FOLLOWUP, Intent.Pass::followup),
            json.required("carried", CHANGE.list(), Intent.Pass::carried),
            json.required("sql", TEXT.list(), Intent.Pass::sql)));

    public static final StoredForm<Intent> INTENT = object(json -> new Intent(
            json.required("drained", OFFSET, Intent::drained),
            json.required("decided", REQUEST.list().byName(), Intent::decided),
            json.nullable("rebuild", BACKFILL, Intent::rebuild),
            json.required("passes", INTENT_PASS.list(), Intent::passes)));

    public static final StoredForm<SpoolEntry.Told> TOLD = object(json -> new SpoolEntry.Told(
            json.required("notice", NOTICE, SpoolEntry.Told::notice),
            json.required("stamp", TEXT, SpoolEntry.Told::stamp)));

    private static final StoredForm<Packed.Value> PACKED_VALUE = object(json -> new Packed.Value(
            json.required("id", TEXT, Packed.Value::id),
            json.required("name", TEXT, Packed.Value::name),
            json.required("type", TEXT, Packed.Value::type),
            json.nullable("text", TEXT, Packed.Value::text)));

    private static final StoredForm<Packed.Mark> PACKED_MARK = object(json -> new Packed.Mark(
            json.required("column", TEXT, Packed.Mark::column), json.required("time", TEXT, Packed.Mark::time)));

    public static final StoredForm<Packed> PACKED = object(json -> new Packed(
            json.required("values", PACKED_VALUE.list(), Packed::values),
            json.nullable("mark", PACKED_MARK, Packed::mark)));

    private TableForms() {}
}
