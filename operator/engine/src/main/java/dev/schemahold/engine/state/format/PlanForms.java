package dev.schemahold.engine.state.format;

import static dev.schemahold.engine.state.format.HoldForms.CHANGE;
import static dev.schemahold.engine.state.format.SchemaForms.COLUMN;
import static dev.schemahold.engine.state.format.SchemaForms.DATA_TYPE;
import static dev.schemahold.engine.state.format.SchemaForms.SOURCE_TABLE;
import static dev.schemahold.spi.format.StoredForm.BOOLEAN;
import static dev.schemahold.spi.format.StoredForm.INSTANT;
import static dev.schemahold.spi.format.StoredForm.INT;
import static dev.schemahold.spi.format.StoredForm.TABLE_NAME;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.constants;
import static dev.schemahold.spi.format.StoredForm.object;

import dev.schemahold.core.backfill.Followup;
import dev.schemahold.core.desired.DesiredColumn;
import dev.schemahold.core.desired.Pins;
import dev.schemahold.core.plan.Binding;
import dev.schemahold.core.plan.Contract;
import dev.schemahold.core.plan.Misfit;
import dev.schemahold.core.plan.News;
import dev.schemahold.core.plan.Placement;
import dev.schemahold.core.plan.Safeguards;
import dev.schemahold.engine.records.Notice;
import dev.schemahold.spi.format.StoredForm;
import java.util.List;
import java.util.Map;

/** What the planner takes and gives: news of the source, the accepted schema, and what follows a migration. */
final class PlanForms {
    private static final StoredForm<News.Removal> NEWS_REMOVAL =
            constants(News.Removal.values(), constant -> switch (constant) {
                case NONE -> "NONE";
                case SOME -> "SOME";
                case ALL -> "ALL";
            });

    private static final StoredForm<News> NEWS = object(json -> new News(
            json.required("rewritten", INT.set(), News::rewritten),
            json.required("empty", INT.set(), News::empty),
            json.required("parts", TEXT.list(), News::parts),
            json.required("removal", NEWS_REMOVAL, News::removal),
            json.required("gap", BOOLEAN, News::gap),
            json.required("moved", BOOLEAN, News::moved),
            json.required("gone", BOOLEAN, News::gone),
            json.required("uncertain", TEXT.set(), News::uncertain),
            json.optional("obstacles", CHANGE.list(), News::obstacles, List.of())));

    static final StoredForm<Notice> NOTICE = object(json -> new Notice(
            json.required("shape", SOURCE_TABLE, Notice::shape),
            json.required("treatments", TEXT.list(), Notice::treatments),
            json.required("news", NEWS, Notice::news)));

    static final StoredForm<Pins> PINS = object(json -> new Pins(
            json.required("ids", INT.list().byName(), Pins::ids),
            json.optional("suspects", TEXT.byNumber(), Pins::suspects, Map.of()),
            json.optional("vanished", INT.list().byName(), Pins::vanished, Map.of()),
            json.nullable("resembles", TABLE_NAME, Pins::resembles)));

    private static final StoredForm<DesiredColumn> DESIRED_COLUMN = object(json -> new DesiredColumn(
            json.required("sourceId", INT, DesiredColumn::sourceId),
            json.required("name", TEXT, DesiredColumn::name),
            json.required("type", DATA_TYPE, DesiredColumn::type),
            json.required("column", COLUMN, DesiredColumn::column),
            json.required("treatment", TEXT, DesiredColumn::treatment),
            json.nullable("suspectOf", TEXT, DesiredColumn::suspectOf)));

    private static final StoredForm<Placement> PLACEMENT = object(json -> new Placement(
            json.required("id", TEXT, Placement::id),
            json.required("name", TEXT, Placement::name),
            json.required("type", DATA_TYPE, Placement::type),
            json.required("suffix", TEXT, Placement::suffix),
            json.required("legacy", BOOLEAN, Placement::legacy)));

    private static final StoredForm<Binding.Status> BINDING_STATUS =
            constants(Binding.Status.values(), constant -> switch (constant) {
                case LIVE -> "LIVE";
                case EXCLUDED -> "EXCLUDED";
                case DROPPING -> "DROPPING";
                case KEPT -> "KEPT";
            });

    private static final StoredForm<Binding> BINDING = object(json -> new Binding(
            json.required("id", INT, Binding::id),
            json.required("sourceId", INT, Binding::sourceId),
            json.required("seen", DESIRED_COLUMN, Binding::seen),
            json.required("name", TEXT, Binding::name),
            json.required("type", DATA_TYPE, Binding::type),
            json.required("wanted", COLUMN, Binding::wanted),
            json.nullable("place", PLACEMENT, Binding::place),
            json.required("versions", PLACEMENT.list(), Binding::versions),
            json.required("status", BINDING_STATUS, Binding::status),
            json.nullable("missingSince", INSTANT, Binding::missingSince),
            json.required("stale", BOOLEAN, Binding::stale),
            json.required("unfilled", BOOLEAN, Binding::unfilled)));

    private static final StoredForm<Safeguards> SAFEGUARDS = object(json -> new Safeguards(
            json.required("keptRows", BOOLEAN, Safeguards::keptRows),
            json.required("givenUp", TEXT.set(), Safeguards::givenUp),
            json.nullable("movesRows", BOOLEAN, Safeguards::movesRows)));

    static final StoredForm<Contract> CONTRACT = object(json -> new Contract(
            json.nullable("table", TABLE_NAME, Contract::table),
            json.required("source", TEXT, Contract::source),
            json.required("sourceName", TEXT, Contract::sourceName),
            json.required("bindings", BINDING.list(), Contract::bindings),
            json.required("key", INT.list(), Contract::key),
            json.required("lastId", INT, Contract::lastId),
            json.required("dismissed", TEXT.set(), Contract::dismissed),
            json.nullable("deletedAt", TEXT, Contract::deletedAt),
            json.nullable("safeguards", SAFEGUARDS, Contract::safeguards)));

    private static final StoredForm<Followup.Load> FOLLOWUP_LOAD =
            constants(Followup.Load.values(), constant -> switch (constant) {
                case NONE -> "NONE";
                case FIRST -> "FIRST";
                case MERGE -> "MERGE";
                case RELOAD -> "RELOAD";
                case REPLACE -> "REPLACE";
                case REBUILD -> "REBUILD";
            });

    static final StoredForm<Followup> FOLLOWUP = object(json -> new Followup(
            json.required("load", FOLLOWUP_LOAD, Followup::load),
            json.required("reread", INT.set(), Followup::reread),
            json.required("parts", TEXT.list(), Followup::parts),
            json.required("discard", INT.set(), Followup::discard),
            json.required("purge", INT.set(), Followup::purge),
            json.required("truncate", BOOLEAN, Followup::truncate),
            json.required("forget", BOOLEAN, Followup::forget)));

    static final StoredForm<Misfit> MISFIT = constants(Misfit.values(), constant -> switch (constant) {
        case KEY_TOO_LONG -> "KEY_TOO_LONG";
        case TOO_LARGE -> "TOO_LARGE";
        case OVER_PACKET -> "OVER_PACKET";
        case ROW_TOO_BIG -> "ROW_TOO_BIG";
    });

    private PlanForms() {}
}
