package dev.schemahold.connectors.suite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.mysql.binlog.EveryCellTest;
import dev.schemahold.connectors.postgres.type.EveryTypeTest;
import dev.schemahold.connectors.postgres.type.Samples;
import dev.schemahold.core.Failure;
import dev.schemahold.core.hold.Action;
import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.DuckDbEnd;
import dev.schemahold.testkit.suite.DuckDbReader;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.Rig;
import dev.schemahold.testkit.suite.StagedEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Every type of each source, by snapshot and by log, read back by DuckDB itself. */
class DuckDbValuesTest {
    /** Rows from this id on come by the log, and repeat those before it. */
    private static final int LOGGED = 100;

    @AutoClose
    private final Ends ends = new Ends();

    private final DuckDbEnd duckDb = new DuckDbEnd();
    private final End destination = ends.keep(StagedEnd.withSqlite(duckDb));

    /** A source's type, with values as SQL, and the text of each where it is known. */
    private record Kind(String type, List<String> constants, List<String> texts) {}

    @Test
    void ofPostgres() {
        End source = ends.database();
        source.administer(EveryTypeTest.OWN_TYPES + "; CREATE TABLE s ()");
        List<Kind> kinds = Stream.concat(Samples.all().stream(), Samples.ARRAYS.stream())
                .map(samples -> new Kind(
                        samples.type(),
                        samples.values().stream()
                                .map(value -> "$v$" + value + "$v$")
                                .toList(),
                        samples.type().equals("money")
                                ? List.of("-92233720368547758.08")
                                : samples.values().stream()
                                        .map(value -> samples.type().startsWith("character(")
                                                        || samples.type().equals("bpchar")
                                                ? value.stripTrailing()
                                                : value)
                                        .toList()))
                .toList();
        assertThat(deliver(source, "", kinds))
                .containsExactlyInAnyOrder("numeric(5,0)", "real", "double precision", "timestamp without time zone");
    }

    @Test
    void ofMySql() {
        End source = ends.keep(
                MySqlEnd.source(Servers.mySql(MySqlServer.Flavour.MYSQL)).unencrypted());
        List<Kind> kinds = EveryCellTest.SHARED
                .lines()
                .map(line -> List.of(line.split(" \\| ")))
                .map(parts -> new Kind(
                        parts.get(0),
                        parts.stream()
                                .skip(1)
                                .map(cell -> cell.split(" -> ")[0])
                                .toList(),
                        parts.stream()
                                .skip(1)
                                .map(cell -> cell.contains(" -> ") ? cell.split(" -> ")[1] : null)
                                .toList()))
                .toList();
        assertThat(deliver(source, "SET sql_mode = '', time_zone = '+00:00'; ", kinds))
                .containsExactlyInAnyOrder("float", "double", "date", "datetime", "timestamp(6) NULL");
    }

    @Test
    void anotherProcessKeepsTheFileWhileTheFlowIsIdleAndHoldsUpOnlyItsWrites() {
        End source = ends.database();
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
        Rig rig = ends.rig(source, destination, Flow.Role.ON_DEMAND);
        rig.spec().set("lockTimeout=0.1s");
        Ends.assertFlows(rig);
        try (DuckDbReader reader = new DuckDbReader(duckDb.file(), "SELECT sum(id) FROM t")) {
            assertThat(reader.answer()).isEqualTo("3");
            Ends.assertFlows(rig);
            source.execute("INSERT INTO t VALUES (3)");
            String outcome;
            try {
                outcome = rig.sync().allProblems().toString();
            } catch (Failure e) {
                outcome = e.problem().toString();
            }
            assertThat(outcome).contains("PID " + reader.pid());
        }
        Ends.soon().ignoreException(Failure.class).untilAsserted(() -> Ends.assertFlows(rig));
        Ends.assertSame(rig, "t");
    }

    /** Gives the types that had a value held. Once those are released, every value must be there. */
    private List<String> deliver(End source, String settings, List<Kind> kinds) {
        source.execute(settings + "CREATE TABLE t (id int PRIMARY KEY"
                + each(kinds, i -> ", v" + i + " " + kinds.get(i).type()) + ")");
        int height =
                kinds.stream().mapToInt(kind -> kind.constants().size()).max().orElseThrow();
        Rig rig = ends.rig(source, destination, Flow.Role.ON_DEMAND);
        for (int first : List.of(0, LOGGED)) {
            source.execute(settings + "INSERT INTO t (id" + each(kinds, i -> ", v" + i) + ") VALUES "
                    + IntStream.range(0, height)
                            .mapToObj(row -> "(" + (first + row)
                                    + each(
                                            kinds,
                                            i -> ", "
                                                    + (row
                                                                    < kinds.get(i)
                                                                            .constants()
                                                                            .size()
                                                            ? kinds.get(i)
                                                                    .constants()
                                                                    .get(row)
                                                            : "DEFAULT"))
                                    + ")")
                            .collect(joining(", ")));
            assertThat(rig.sync().allProblems()).isEmpty();
        }
        List<String> held = rig.report().openHolds().stream()
                .map(hold -> kinds.get(
                                Integer.parseInt(hold.changes().get(0).column().substring(1)))
                        .type())
                .toList();
        held.forEach(type -> {
            Ends.release(rig, Action.APPLY);
            rig.sync();
        });
        Ends.assertFlows(rig);
        assertThat(rig.engine().verify(rig.settings(), List.of()))
                .singleElement()
                .satisfies(result -> {
                    assertThat(result.skipped()).isNull();
                    assertThat(result.differences()).isEmpty();
                });

        List<String> columns = duckDb.columns("t");
        List<String> checks = new ArrayList<>();
        for (int i = 0; i < kinds.size(); i++) {
            Kind kind = kinds.get(i);
            boolean bytes = columns.get(i + 1).endsWith("bytea");
            for (int row = 0; row < kind.texts().size() && !kind.type().contains(" AS "); row++) {
                String text = kind.texts().get(row);
                String constant = text == null
                        ? "(SELECT v" + i + " FROM t WHERE id = " + row + ")"
                        : bytes
                                ? "unhex('" + text.substring(2) + "')"
                                : "'"
                                        + (columns.get(i + 1).endsWith("text")
                                                        ? text
                                                        : text.replaceAll("^(\\S+)(.*) BC$", "$1 (BC)$2"))
                                                .replace("'", "''")
                                        + "'";
                checks.add("SELECT 'v" + i + " in row " + row + "' FROM t WHERE id % " + LOGGED + " = " + row + " AND v"
                        + i + " = " + constant + " HAVING count(*) <> 2");
            }
        }
        assertThat(duckDb.query(String.join(" UNION ALL ", checks))).isEmpty();
        return held;
    }

    private static String each(List<Kind> kinds, IntFunction<String> text) {
        return IntStream.range(0, kinds.size()).mapToObj(text).collect(joining());
    }
}
