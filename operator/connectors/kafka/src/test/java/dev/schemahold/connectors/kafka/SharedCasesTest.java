package dev.schemahold.connectors.kafka;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.suite.Cases;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.ForwardingEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The shared cases, from PostgreSQL through Debezium and Kafka, with a signal channel. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class SharedCasesTest {
    /** Each case starts a connector, so only these run without {@code -Dcases.bothWays}. */
    private static final Pattern SAMPLE =
            Pattern.compile("truncate|whose new key is held|a column is added|does not overwrite|used once");

    private static final String AWAIT = "await snapshots";

    /** A topic shows a table, or a change of it, only with a row. So a row is written for each, which leaves the table as it was. */
    private static final String WRITE_TO_CHANGED_TABLES = """
            DO $$ DECLARE t record; BEGIN
              CREATE TABLE IF NOT EXISTS barrier.seen (shape text PRIMARY KEY);
              FOR t IN SELECT * FROM (SELECT c.oid::regclass AS name, c.relname, string_agg(quote_ident(attname), ',') FILTER (WHERE attnotnull OR attnum = 1) AS needed,
                    c.oid || c.relname || string_agg(attname || format_type(atttypid, atttypmod), ',' ORDER BY attnum) || coalesce(conkey::text, '') AS shape, conkey
                  FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped LEFT JOIN pg_constraint ON conrelid = c.oid AND contype = 'p'
                  WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace GROUP BY c.oid, c.relname, conkey) now WHERE shape NOT IN (TABLE barrier.seen) LOOP
                INSERT INTO barrier.seen VALUES (t.shape);
                IF t.conkey IS NULL THEN EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', t.name); END IF;
                IF $last$LAST$last$ !~ ('(INSERT INTO|UPDATE) ' || t.relname || ' ') THEN BEGIN
                  EXECUTE format('INSERT INTO %1$s (%2$s) VALUES (%3$s); DELETE FROM %1$s WHERE (%2$s) = (%3$s)', t.name, t.needed, regexp_replace(t.needed, '[^,]+', '''-99''', 'g'));
                EXCEPTION WHEN OTHERS THEN NULL; END; END IF;
              END LOOP;
            END $$""";

    /** What a topic cannot show or do, by a step that needs it. */
    private static final Map<String, String> BEYOND_KAFKA = Map.of(
            "source .*(RENAME TO|DROP TABLE|CREATE VIEW).*",
            "A topic does not show that a table was renamed or dropped, nor a view",
            "source .*ALTER TABLE \\w+ RENAME .*",
            "A message does not show that a column was renamed",
            "query .*_deleted_at IS NOT NULL.*",
            "The row that shows an empty table would stay, marked as deleted",
            "source .*GENERATED ALWAYS.*",
            "Debezium does not send PostgreSQL's generated columns",
            "(stream|set) .*(key=|initialLoad).*",
            "A named key and initialLoad are refused",
            "(release|ask|offers|shows) .*(resync|Resync).*",
            "No hold offers a resync, which must remove rows");

    @TestFactory
    Stream<DynamicTest> throughDebeziumAndKafka() {
        return Cases.inModes(
                        Set.of("cdc"),
                        Path.of("../../suite/src/test/cases/shared"),
                        SharedCasesTest::awaitingSnapshots,
                        SharedCasesTest::source,
                        () -> PostgresEnd.quick(PostgresServer.shared()))
                .filter(test -> Boolean.getBoolean("cases.bothWays")
                        || SAMPLE.matcher(test.getDisplayName()).find());
    }

    /** A sync does not wait for the rows that it has asked for, so another follows once they are in Kafka. */
    private static Script awaitingSnapshots(Script script) {
        for (Script.Line line : script.lines()) {
            String step = line.verb() + " " + line.argument() + " " + line.expected();
            BEYOND_KAFKA.forEach((needs, reason) -> assumeFalse(step.matches(needs), reason));
        }
        List<Script.Line> lines = new ArrayList<>();
        for (Script.Line line : script.lines()) {
            boolean syncs = line.verb().equals("sync") && line.expected() == null;
            lines.add(syncs ? new Script.Line(line.place(), "sync", "stepwise", null) : line);
            int next = script.lines().indexOf(line) + 1;
            boolean fails = next < script.lines().size()
                    && script.lines().get(next).verb().equals("problem");
            if (!fails && (syncs || (line.verb().matches("release|resync") && line.expected() == null))) {
                lines.add(new Script.Line(line.place(), "source", AWAIT, null));
                lines.add(new Script.Line(line.place(), "sync", "stepwise", null));
            }
        }
        lines.removeIf(line -> line.verb().matches("verify|renames"));
        return new Script(script.name(), script.modes(), lines);
    }

    private static End source() {
        DebeziumEnd debezium = DebeziumEnd.of(PostgresEnd.quick(PostgresServer.shared()))
                .with(DebeziumEnd.ADVISED)
                .withSignals()
                .on(Servers.connect());
        return new ForwardingEnd() {
            @Override
            public End delegate() {
                return debezium;
            }

            @Override
            public void execute(String sql) {
                if (sql.equals(AWAIT)) {
                    debezium.awaitSnapshots();
                } else {
                    debezium.execute(sql + "; "
                            + WRITE_TO_CHANGED_TABLES.replace("LAST", sql.replaceFirst(".*ALTER TABLE", "")));
                }
            }
        };
    }
}
