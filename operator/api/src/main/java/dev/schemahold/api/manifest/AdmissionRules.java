package dev.schemahold.api.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every rule that admission enforces beyond types. The definitions are generated from this list. */
public final class AdmissionRules {
    private static final String SOURCE = ".spec.source";
    private static final String STREAM = SOURCE + ".streams[]";
    private static final String COLUMN = STREAM + ".columns[]";
    private static final String TLS = ".spec.tls";
    private static final String IAM = ".spec.awsIam";
    private static final String S3 = ".spec.s3";
    private static final String CHECK = ".spec.schemaCheck";
    private static final String MODE = "(has(s.mode) ? s.mode : self.mode)";

    public static final List<Rule> ALL = Stream.of(
                    connection(), login(), hold(), pipeline(), source(), singer(), streams())
            .flatMap(List::stream)
            .toList();

    private AdmissionRules() {}

    /** The fields, relative to {@code self}, that break the rule with this message. */
    static Stream<String> offenders(String message, JsonNode self) {
        return ALL.stream()
                .filter(rule -> rule.message().equals(message))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The definitions are stale; run make crds: " + message))
                .offenders()
                .apply(self);
    }

    private static List<Rule> connection() {
        return List.of(
                new Rule(
                        "Connection",
                        ".spec",
                        "",
                        "set exactly one of url and urlFrom",
                        "has(self.url) != has(self.urlFrom)",
                        self -> when(self.has("url") == self.has("urlFrom"), "")),
                forTypes("warehouse", "iceberg"),
                forTypes("staging", "redshift", "synapse"),
                new Rule(
                        "Connection",
                        ".spec",
                        "staging",
                        "redshift and synapse load rows from a bucket or a container; name one in staging",
                        "has(self.staging) || !(self.type in ['redshift', 'synapse'])",
                        self -> when(
                                !self.has("staging") && (is(self, "type", "redshift") || is(self, "type", "synapse")),
                                "staging")),
                forTypes("s3", "iceberg", "redshift"),
                forTypes(
                        "passwordFrom",
                        "postgres",
                        "mysql",
                        "iceberg",
                        "snowflake",
                        "redshift",
                        "synapse",
                        "kafka",
                        "sqlserver",
                        "oracle",
                        "cockroachdb",
                        "vitess",
                        "cassandra"),
                forTypes("keyFrom", "snowflake", "bigquery", "synapse"),
                forTypes(
                        "tls",
                        "postgres",
                        "mysql",
                        "iceberg",
                        "kafka",
                        "sqlserver",
                        "oracle",
                        "cockroachdb",
                        "vitess",
                        "cassandra"),
                new Rule(
                        "Connection",
                        ".spec",
                        "s3",
                        "s3 does nothing for a warehouse on a local disk; remove it",
                        "!has(self.s3) || !has(self.warehouse) || !self.warehouse.startsWith('file:')",
                        self -> when(
                                self.has("s3")
                                        && self.path("warehouse").asText().startsWith("file:"),
                                "s3")),
                needs("Connection", S3, "accessKeyIdFrom", "secretAccessKeyFrom"),
                needs("Connection", S3, "secretAccessKeyFrom", "accessKeyIdFrom"),
                needs("Connection", S3, "sessionTokenFrom", "accessKeyIdFrom"));
    }

    private static List<Rule> login() {
        return List.of(
                new Rule(
                        "Connection",
                        TLS,
                        "",
                        "tls needs caFrom or certFrom; set one or remove tls",
                        "has(self.caFrom) || has(self.certFrom)",
                        self -> when(!self.has("caFrom") && !self.has("certFrom"), "")),
                needs("Connection", TLS, "certFrom", "keyFrom"),
                needs("Connection", TLS, "keyFrom", "certFrom"),
                new Rule(
                        "Connection",
                        ".spec",
                        "tls.certFrom",
                        "a client certificate is for a Connection of type postgres or mysql; remove it",
                        "!has(self.tls) || !has(self.tls.certFrom) || self.type in ['postgres', 'mysql']",
                        self -> when(
                                self.path("tls").has("certFrom")
                                        && !is(self, "type", "postgres")
                                        && !is(self, "type", "mysql"),
                                "tls.certFrom")),
                forTypes("awsIam", "postgres", "mysql"),
                new Rule(
                        "Connection",
                        ".spec",
                        "passwordFrom",
                        "awsIam takes the place of a password; remove passwordFrom",
                        "!has(self.awsIam) || !has(self.passwordFrom)",
                        self -> when(self.has("awsIam") && self.has("passwordFrom"), "passwordFrom")),
                needs("Connection", IAM, "accessKeyIdFrom", "secretAccessKeyFrom"),
                needs("Connection", IAM, "secretAccessKeyFrom", "accessKeyIdFrom"),
                needs("Connection", IAM, "sessionTokenFrom", "accessKeyIdFrom"));
    }

    private static Rule forTypes(String field, String... types) {
        return new Rule(
                "Connection",
                ".spec",
                field,
                field + " is for a Connection of type " + String.join(" or ", types) + "; remove it",
                "!has(self." + field + ") || self.type in ['" + String.join("', '", types) + "']",
                self -> when(
                        self.has(field)
                                && !List.of(types).contains(self.path("type").asText()),
                        field));
    }

    private static List<Rule> hold() {
        return List.of(onUpdate(
                "SchemaHold",
                ".spec",
                "",
                "a hold's spec cannot change, apart from release",
                "self.pipeline == oldSelf.pipeline && self.destination == oldSelf.destination && self.scope == oldSelf.scope && "
                        + unchanged("stream") + " && " + unchanged("changes")));
    }

    private static List<Rule> pipeline() {
        return List.of(
                new Rule(
                        "Pipeline",
                        "",
                        "",
                        "a Pipeline's name may have at most 63 characters, as it labels the holds",
                        "size(self.metadata.name) <= 63",
                        self -> when(self.at("/metadata/name").asText().length() > 63, "metadata.name")),
                onUpdate(
                        "Pipeline",
                        "",
                        "spec.id",
                        "id cannot change, as the destinations keep their records under it; it defaults to the name",
                        "(has(self.spec.id) ? self.spec.id : self.metadata.name) == (has(oldSelf.spec.id) ? oldSelf.spec.id : self.metadata.name)"),
                rule(
                        ".spec.releases[]",
                        "",
                        "set exactly one of hold and match",
                        "has(self.hold) != has(self.match)",
                        self -> self.has("hold") == self.has("match")),
                needs(".spec.releases[]", "match", "expires"),
                notBoth(CHECK, "interval", "schedule"),
                needs(CHECK, "timeZone", "schedule"),
                rule(
                        ".spec.destinations[]",
                        "dropAfter",
                        "dropAfter applies to droppedColumns: drop and droppedTables: drop; set one of those or remove dropAfter",
                        "!has(self.dropAfter) || (has(self.droppedColumns) && self.droppedColumns == 'drop') || (has(self.droppedTables) && self.droppedTables == 'drop')",
                        self -> self.has("dropAfter")
                                && !is(self, "droppedColumns", "drop")
                                && !is(self, "droppedTables", "drop")));
    }

    private static List<Rule> source() {
        return List.of(
                notBoth(SOURCE, "interval", "schedule"),
                needs(SOURCE, "timeZone", "schedule"),
                rule(
                        SOURCE,
                        "excludeStreams",
                        "excludeStreams needs connectionRef; set that or remove excludeStreams",
                        "!has(self.excludeStreams) || has(self.connectionRef) || self.mode == 'singer'",
                        self -> self.has("excludeStreams")
                                && !self.has("connectionRef")
                                && !is(self, "mode", "singer")),
                eachStream(
                        "a stream's name needs its schema, as in sales.orders or sales.*",
                        "self.mode == 'singer' || s.name.contains('.')",
                        (self, stream) -> when(
                                !is(self, "mode", "singer")
                                        && !stream.path("name").asText(".").contains("."),
                                "name")),
                rule(
                        SOURCE,
                        "connectionRef",
                        "connectionRef is required, unless every stream is in mode schemaOnly or singer",
                        "has(self.connectionRef) || !" + anyStream("cdc", "incremental", "full"),
                        self -> !self.has("connectionRef") && uses(self, "cdc", "incremental", "full")),
                forModes("interval", "incremental", "full"),
                forModes("schedule", "incremental", "full"),
                forModes("maxRetainedLog", "cdc"),
                forModes("initialLoad", "cdc", "incremental"),
                forModes("parallelism", "cdc", "incremental", "full"),
                eachStream(
                        "each stream in mode incremental needs a cursor, such as updated_at",
                        "has(s.cursor) || " + MODE + " != 'incremental'",
                        (self, stream) ->
                                when(!stream.has("cursor") && mode(self, stream).equals("incremental"), "cursor")),
                eachStream(
                        "cursor is for mode incremental; remove it or change the mode",
                        "!has(s.cursor) || " + MODE + " == 'incremental'",
                        (self, stream) ->
                                when(stream.has("cursor") && !mode(self, stream).equals("incremental"), "cursor")),
                eachStream(
                        "with no connectionRef, each stream declares its columns, each with a type",
                        "has(self.connectionRef) || " + MODE
                                + " != 'schemaOnly' || (has(s.columns) && size(s.columns) > 0 && s.columns.all(c, has(c.type)))",
                        (self, stream) ->
                                self.has("connectionRef") || !mode(self, stream).equals("schemaOnly")
                                        ? Stream.empty()
                                        : Stream.concat(
                                                when(stream.path("columns").isEmpty(), "columns"),
                                                each(stream, "columns", column -> when(!column.has("type"), "type")))));
    }

    private static List<Rule> singer() {
        return List.of(
                rule(
                        SOURCE,
                        "connectionRef",
                        "mode singer takes its rows from a tap; remove connectionRef",
                        "self.mode != 'singer' || !has(self.connectionRef)",
                        self -> is(self, "mode", "singer") && self.has("connectionRef")),
                eachStream(
                        "mode singer is for a whole source; remove the stream's mode, or give it a Pipeline of its own",
                        "!has(s.mode) || (s.mode == 'singer') == (self.mode == 'singer')",
                        (self, stream) ->
                                when(mode(self, stream).equals("singer") != is(self, "mode", "singer"), "mode")),
                rule(
                        ".spec",
                        "runner",
                        "in mode singer the process that a tap is piped into does the work; remove runner",
                        "self.source.mode != 'singer' || !has(self.runner)",
                        self -> is(self.path("source"), "mode", "singer") && self.has("runner")),
                notForSinger("backfill", "true", "a tap cannot be asked for rows"),
                notForSinger("existingTables", "'replace'", "a tap cannot be asked for rows"),
                notForSinger("truncates", "'hold'", "a new version's rows replace the old or leave them"));
    }

    private static Rule notForSinger(String field, String literal, String why) {
        String value = literal.replace("'", "");
        return new Rule(
                "Pipeline",
                ".spec",
                "destinations",
                field + ": " + value + " is not for mode singer, where " + why + "; remove it",
                "self.source.mode != 'singer' || self.destinations.all(d, !has(d." + field + ") || d." + field + " != "
                        + literal + ")",
                self -> each(
                        self,
                        "destinations",
                        destination -> when(
                                is(self.path("source"), "mode", "singer") && is(destination, field, value), field)));
    }

    private static List<Rule> streams() {
        return List.of(
                needs(STREAM, "lookback", "cursor"),
                notBoth(STREAM, "includeColumns", "excludeColumns"),
                heldValue(STREAM),
                heldValue(COLUMN),
                new Rule(
                        "Pipeline",
                        STREAM,
                        "columns",
                        "a key column cannot be masked, as rows are found by it; remove the mask",
                        "!has(self.key) || !has(self.columns) || self.columns.all(c, !has(c.mask) || !(c.name in self.key))",
                        self -> masked(
                                self, name -> self.path("key").valueStream().anyMatch(name::equals))),
                // Admission estimates "in" as far cheaper than "==" on text.
                new Rule(
                        "Pipeline",
                        STREAM,
                        "columns",
                        "the cursor cannot be masked, as its value is saved; remove the mask",
                        "!has(self.cursor) || !has(self.columns) || self.columns.all(c, !has(c.mask) || !(c.name in [self.cursor]))",
                        self -> masked(self, self.path("cursor")::equals)),
                rule(
                        COLUMN + ".mask",
                        "keyFrom",
                        "a mask of type hash needs keyFrom, and one of type redact takes none",
                        "has(self.keyFrom) == (self.type == 'hash')",
                        self -> self.has("keyFrom") != is(self, "type", "hash")));
    }

    private static Rule rule(String at, String field, String message, String cel, Predicate<JsonNode> broken) {
        return new Rule("Pipeline", at, field, message, cel, self -> when(broken.test(self), field));
    }

    /** A rule that compares with the stored object, which a file does not have. */
    private static Rule onUpdate(String kind, String at, String field, String message, String cel) {
        return new Rule(kind, at, field, message, cel, self -> Stream.empty());
    }

    private static String unchanged(String field) {
        return "(has(self.#) ? has(oldSelf.#) && self.# == oldSelf.# : !has(oldSelf.#))".replace("#", field);
    }

    private static Rule notBoth(String at, String one, String other) {
        return rule(
                at,
                other,
                "set " + one + " or " + other + ", not both",
                "!has(self." + one + ") || !has(self." + other + ")",
                self -> self.has(one) && self.has(other));
    }

    private static Rule needs(String at, String field, String needed) {
        return needs("Pipeline", at, field, needed);
    }

    private static Rule needs(String kind, String at, String field, String needed) {
        return new Rule(
                kind,
                at,
                field,
                field + " needs " + needed + "; set that or remove " + field,
                "!has(self." + field + ") || has(self." + needed + ")",
                self -> when(self.has(field) && !self.has(needed), field));
    }

    private static Rule heldValue(String at) {
        return rule(
                at,
                "heldValue",
                "held: value and heldValue go together; set both or neither",
                "has(self.heldValue) == (has(self.held) && self.held == 'value')",
                self -> self.has("heldValue") != is(self, "held", "value"));
    }

    private static Rule forModes(String field, String... modes) {
        return rule(
                SOURCE,
                field,
                field + " is for streams in mode " + String.join(" or ", modes) + ", and there is none; remove it",
                "!has(self." + field + ") || " + anyStream(modes),
                self -> self.has(field) && !uses(self, modes));
    }

    private static Rule eachStream(
            String message, String cel, BiFunction<JsonNode, JsonNode, Stream<String>> offenders) {
        return new Rule(
                "Pipeline",
                SOURCE,
                "streams",
                message,
                "self.streams.all(s, " + cel + ")",
                self -> each(self, "streams", stream -> offenders.apply(self, stream)));
    }

    private static String anyStream(String... modes) {
        return "self.streams.exists(s, " + MODE + " in ['" + String.join("', '", modes) + "'])";
    }

    private static boolean uses(JsonNode source, String... modes) {
        return source.path("streams")
                .valueStream()
                .anyMatch(stream -> List.of(modes).contains(mode(source, stream)));
    }

    private static String mode(JsonNode source, JsonNode stream) {
        return stream.path("mode").asText(source.path("mode").asText());
    }

    private static Stream<String> masked(JsonNode stream, Predicate<JsonNode> name) {
        return each(
                stream,
                "columns",
                column -> when(column.has("mask") && column.has("name") && name.test(column.get("name")), "mask"));
    }

    private static boolean is(JsonNode self, String field, String value) {
        return self.path(field).asText().equals(value);
    }

    private static Stream<String> when(boolean broken, String field) {
        return broken ? Stream.of(field) : Stream.empty();
    }

    private static Stream<String> each(JsonNode self, String list, Function<JsonNode, Stream<String>> rule) {
        return IntStream.range(0, self.path(list).size())
                .boxed()
                .filter(i -> self.path(list).path(i).isObject())
                .flatMap(i ->
                        rule.apply(self.path(list).path(i)).map(field -> Document.child(list + "[" + i + "]", field)));
    }
}
