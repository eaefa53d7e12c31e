package dev.schemahold.engine.state.format;

import static dev.schemahold.spi.format.StoredForm.BOOLEAN;
import static dev.schemahold.spi.format.StoredForm.INSTANT;
import static dev.schemahold.spi.format.StoredForm.INT;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.constants;
import static dev.schemahold.spi.format.StoredForm.object;

import dev.schemahold.core.Message;
import dev.schemahold.core.ddl.Hazard;
import dev.schemahold.core.hold.Action;
import dev.schemahold.core.hold.Change;
import dev.schemahold.core.hold.Finding;
import dev.schemahold.core.hold.HistoryEntry;
import dev.schemahold.core.hold.Hold;
import dev.schemahold.core.hold.HoldState;
import dev.schemahold.core.hold.Option;
import dev.schemahold.core.hold.Request;
import dev.schemahold.core.hold.Scope;
import dev.schemahold.spi.format.StoredForm;

/** Holds, the requests that answer them, and the history. */
public final class HoldForms {
    private static final StoredForm<Change.Kind> CHANGE_KIND = constants(Change.Kind.values(), Change.Kind::storedName);

    static final StoredForm<Change> CHANGE = object(json -> new Change(
            json.required("kind", CHANGE_KIND, Change::kind),
            json.nullable("column", TEXT, Change::column),
            json.nullable("from", TEXT, Change::from),
            json.nullable("to", TEXT, Change::to)));

    private static final StoredForm<Scope> SCOPE = constants(Scope.values(), constant -> switch (constant) {
        case OBJECT -> "OBJECT";
        case CELL -> "CELL";
        case ROW -> "ROW";
        case COLUMN -> "COLUMN";
        case TABLE -> "TABLE";
        case PIPELINE -> "PIPELINE";
    });

    private static final StoredForm<Action> ACTION = constants(Action.values(), constant -> switch (constant) {
        case APPLY -> "APPLY";
        case RESTORE -> "RESTORE";
        case NEW_VERSION -> "NEW_VERSION";
        case REPLACE_COLUMN -> "REPLACE_COLUMN";
        case RESYNC -> "RESYNC";
        case DISCARD -> "DISCARD";
    });

    private static final StoredForm<HoldState> HOLD_STATE =
            constants(HoldState.values(), constant -> switch (constant) {
                case HELD -> "HELD";
                case PENDING -> "PENDING";
                case RELEASING -> "RELEASING";
                case REFUSED -> "REFUSED";
                case RELEASED -> "RELEASED";
                case DISCARDED -> "DISCARDED";
                case SUPERSEDED -> "SUPERSEDED";
            });

    private static final StoredForm<Finding> FINDING = object(json -> new Finding(
            json.required("subject", TEXT, Finding::subject),
            json.required("scope", SCOPE, Finding::scope),
            json.required("changes", CHANGE.list(), Finding::changes),
            Message.read(json.required(
                    "message", TEXT, (Finding finding) -> finding.message().stored())),
            json.required("column", INT, Finding::column),
            json.required("lazy", BOOLEAN, Finding::onlyWhileParked),
            json.required("actions", ACTION.list(), Finding::actions),
            json.required("setting", TEXT, Finding::setting),
            json.nullable("stream", TEXT, Finding::stream)));

    private static final StoredForm<Hazard.Code> HAZARD_CODE =
            constants(Hazard.Code.values(), constant -> switch (constant) {
                case REWRITES_TABLE -> "REWRITES_TABLE";
                case LOCKS_TABLE -> "LOCKS_TABLE";
                case REMOVES_DATA -> "REMOVES_DATA";
                case CONVERTS_VALUES -> "CONVERTS_VALUES";
                case REBUILDS_VIEWS -> "REBUILDS_VIEWS";
                case BREAKS_VIEWS -> "BREAKS_VIEWS";
                case COLUMN_LIMIT -> "COLUMN_LIMIT";
                case READS_SOURCE -> "READS_SOURCE";
                case BUILDS_INDEX -> "BUILDS_INDEX";
                case SCANS_TABLE -> "SCANS_TABLE";
                case LOSES_GUARANTEE -> "LOSES_GUARANTEE";
            });

    private static final StoredForm<Hazard> HAZARD = object(json -> new Hazard(
            json.required("code", HAZARD_CODE, Hazard::code), json.required("message", TEXT, Hazard::message)));

    private static final StoredForm<Option> OPTION = object(json -> new Option(
            json.required("action", ACTION, Option::action),
            json.required("effect", TEXT, Option::effect),
            json.required("sql", TEXT.list(), Option::sql),
            json.required("hazards", HAZARD.list(), Option::hazards)));

    public static final StoredForm<Request> REQUEST = object(json -> new Request(
            json.required("route", TEXT, Request::route),
            json.required("action", ACTION, Request::action),
            json.nullable("plan", TEXT, Request::plan),
            json.nullable("token", TEXT, Request::token),
            json.nullable("reason", TEXT, Request::reason),
            json.nullable("by", TEXT, Request::by),
            json.required("shown", TEXT.list(), Request::shown),
            json.required("byChecked", BOOLEAN, Request::byChecked)));

    static final StoredForm<Hold> HOLD = object(json -> new Hold(
            json.required("name", TEXT, Hold::name),
            json.required("finding", FINDING, Hold::finding),
            json.required("options", OPTION.list(), Hold::options),
            json.required("openedAt", INSTANT, Hold::openedAt),
            json.required("shownAt", INSTANT, Hold::shownAt),
            json.required("state", HOLD_STATE, Hold::state),
            json.nullable("outcome", TEXT, Hold::outcome),
            json.nullable("request", REQUEST, Hold::request),
            json.required("answered", TEXT.byName(), Hold::answered),
            json.nullable("granted", REQUEST, Hold::granted),
            json.nullable("closedAt", INSTANT, Hold::closedAt)));

    private static final StoredForm<HistoryEntry.Kind> HISTORY_KIND =
            constants(HistoryEntry.Kind.values(), constant -> switch (constant) {
                case TABLE_CREATED -> "TABLE_CREATED";
                case SCHEMA_CHANGED -> "SCHEMA_CHANGED";
                case TABLE_RESYNCED -> "TABLE_RESYNCED";
                case TABLE_STALLED -> "TABLE_STALLED";
                case HOLD_OPENED -> "HOLD_OPENED";
                case RELEASE_PENDING -> "RELEASE_PENDING";
                case RELEASE_REFUSED -> "RELEASE_REFUSED";
                case RELEASE_STARTED -> "RELEASE_STARTED";
                case HOLD_RELEASED -> "HOLD_RELEASED";
                case HOLD_DISCARDED -> "HOLD_DISCARDED";
                case HOLD_SUPERSEDED -> "HOLD_SUPERSEDED";
            });

    public static final StoredForm<HistoryEntry> HISTORY_ENTRY = object(json -> new HistoryEntry(
            json.required("id", TEXT, HistoryEntry::id),
            json.required("at", INSTANT, HistoryEntry::at),
            json.required("kind", HISTORY_KIND, HistoryEntry::kind),
            json.nullable("stream", TEXT, HistoryEntry::stream),
            json.nullable("hold", TEXT, HistoryEntry::hold),
            json.required("message", TEXT, HistoryEntry::message),
            json.required("changes", CHANGE.list(), HistoryEntry::changes),
            json.required("sql", TEXT.list(), HistoryEntry::sql),
            json.nullable("request", REQUEST, HistoryEntry::request)));

    private HoldForms() {}
}
