package dev.schemahold.engine.state.format;

import static dev.schemahold.engine.state.format.HoldForms.HOLD;
import static dev.schemahold.spi.format.StoredForm.BOOLEAN;
import static dev.schemahold.spi.format.StoredForm.INSTANT;
import static dev.schemahold.spi.format.StoredForm.INT;
import static dev.schemahold.spi.format.StoredForm.LONG;
import static dev.schemahold.spi.format.StoredForm.TABLE_NAME;
import static dev.schemahold.spi.format.StoredForm.TEXT;
import static dev.schemahold.spi.format.StoredForm.constants;
import static dev.schemahold.spi.format.StoredForm.object;

import dev.schemahold.core.Message;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.engine.Resync;
import dev.schemahold.engine.report.StreamReport;
import dev.schemahold.engine.state.Capture;
import dev.schemahold.engine.state.ExcludedTable;
import dev.schemahold.engine.state.FlowState;
import dev.schemahold.engine.state.StoredStatus;
import dev.schemahold.engine.state.SyncRequest;
import dev.schemahold.spi.format.StoredForm;
import java.util.List;
import java.util.Map;

/** What belongs to a whole flow: its position, its status, and the syncs that were asked of it. */
public final class FlowForms {
    private static final StoredForm<ExcludedTable> EXCLUDED_TABLE = object(json -> new ExcludedTable(
            json.required("name", TABLE_NAME, ExcludedTable::name),
            json.required("id", TEXT, ExcludedTable::id),
            json.required("columns", TEXT, ExcludedTable::columns)));

    private static final StoredForm<Capture> CAPTURE = object(json -> new Capture(
            json.nullable("server", TEXT, Capture::server),
            json.required("moved", BOOLEAN, Capture::moved),
            json.nullable("name", TEXT, Capture::name),
            json.nullable("position", TEXT, Capture::position),
            json.required("patterns", TEXT.set(), Capture::patterns),
            json.optional("excluded", EXCLUDED_TABLE.list(), Capture::excluded, List.of())));

    public static final StoredForm<FlowState> FLOW_STATE = object(json -> new FlowState(
            json.required("capture", CAPTURE, FlowState::capture),
            json.required("holds", HOLD.list(), FlowState::holds),
            json.optional("counts", LONG.byName(), FlowState::counts, Map.of()),
            json.optional("decided", TEXT.list(), FlowState::decided, List.of())));

    private static final StoredForm<Reason> REASON = constants(Reason.values(), constant -> switch (constant) {
        case INVALID_CONNECTION -> "INVALID_CONNECTION";
        case UNREACHABLE -> "UNREACHABLE";
        case AUTHENTICATION_FAILED -> "AUTHENTICATION_FAILED";
        case PERMISSION_DENIED -> "PERMISSION_DENIED";
        case SERVER_NOT_PREPARED -> "SERVER_NOT_PREPARED";
        case TABLE_MISSING -> "TABLE_MISSING";
        case TABLE_NOT_PREPARED -> "TABLE_NOT_PREPARED";
        case TABLE_TAKEN -> "TABLE_TAKEN";
        case INVALID_STREAM -> "INVALID_STREAM";
        case LOCK_TIMEOUT -> "LOCK_TIMEOUT";
        case DESTINATION_CHANGED -> "DESTINATION_CHANGED";
        case STATEMENT_FAILED -> "STATEMENT_FAILED";
        case LOG_LOST -> "LOG_LOST";
        case LEASE_LOST -> "LEASE_LOST";
        case HELD_SIZE_LIMIT -> "HELD_SIZE_LIMIT";
        case NEWER_FORMAT -> "NEWER_FORMAT";
        case SUSPENDED -> "SUSPENDED";
        case INTERNAL_ERROR -> "INTERNAL_ERROR";
        case QUOTA_EXCEEDED -> "QUOTA_EXCEEDED";
    });

    private static final StoredForm<Problem> PROBLEM = object(json -> new Problem(
            json.required("reason", REASON, Problem::reason),
            Message.read(json.required(
                    "message", TEXT, (Problem problem) -> problem.text().stored()))));

    private static final StoredForm<Mode> MODE = constants(Mode.values(), constant -> switch (constant) {
        case CDC -> "CDC";
        case INCREMENTAL -> "INCREMENTAL";
        case FULL -> "FULL";
        case SCHEMA_ONLY -> "SCHEMA_ONLY";
        case SINGER -> "SINGER";
    });

    private static final StoredForm<StreamReport.State> STREAM_STATE =
            constants(StreamReport.State.values(), constant -> switch (constant) {
                case LOADING -> "LOADING";
                case FLOWING -> "FLOWING";
                case HELD -> "HELD";
                case SUSPENDED -> "SUSPENDED";
                case STALLED -> "STALLED";
                case IDLE -> "IDLE";
            });

    private static final StoredForm<StreamReport.Load> LOAD = object(json -> new StreamReport.Load(
            json.required("rows", LONG, StreamReport.Load::rows),
            json.nullable("estimatedRows", LONG, StreamReport.Load::estimatedRows),
            json.nullable("secondsLeft", LONG, StreamReport.Load::secondsLeft)));

    private static final StoredForm<StreamReport> STREAM_REPORT = object(json -> new StreamReport(
            json.required("name", TEXT, StreamReport::name),
            json.nullable("table", TEXT, StreamReport::table),
            json.required("mode", MODE, StreamReport::mode),
            json.required("state", STREAM_STATE, StreamReport::state),
            json.nullable("problem", PROBLEM, StreamReport::problem),
            json.sparse("behindSince", INSTANT, StreamReport::behindSince),
            json.sparse("load", LOAD, StreamReport::load)));

    public static final StoredForm<StoredStatus> STATUS = object(json -> new StoredStatus(
            json.required("settled", BOOLEAN, StoredStatus::settled),
            json.required("problems", PROBLEM.list(), StoredStatus::problems),
            json.required("warnings", TEXT.list(), StoredStatus::warnings),
            json.required("streams", STREAM_REPORT.list(), StoredStatus::streams),
            json.nullable("lastChange", INSTANT, StoredStatus::lastChange),
            json.optional("follows", BOOLEAN, StoredStatus::follows, false),
            json.optional("starts", INT, StoredStatus::starts, 0),
            json.sparse("caughtUpAt", INSTANT, StoredStatus::caughtUpAt)));

    private static final StoredForm<Resync.Range> RESYNC_RANGE = object(json -> new Resync.Range(
            json.required("column", TEXT, Resync.Range::column),
            json.nullable("from", TEXT, Resync.Range::from),
            json.nullable("to", TEXT, Resync.Range::to)));

    private static final StoredForm<Resync> RESYNC = object(json -> new Resync(
            json.required("stream", TABLE_NAME, Resync::stream),
            json.required("columns", TEXT.list(), Resync::columns),
            json.nullable("range", RESYNC_RANGE, Resync::range)));

    public static final StoredForm<SyncRequest> SYNC_REQUEST = object(json -> new SyncRequest(
            json.required("id", TEXT, SyncRequest::id),
            json.required("at", INSTANT, SyncRequest::at),
            json.nullable("resync", RESYNC, SyncRequest::resync),
            json.required("done", BOOLEAN, SyncRequest::done),
            json.nullable("problem", PROBLEM, SyncRequest::problem)));

    private FlowForms() {}
}
