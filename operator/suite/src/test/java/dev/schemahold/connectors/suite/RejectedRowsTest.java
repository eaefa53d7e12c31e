package dev.schemahold.connectors.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.core.Problem;
import dev.schemahold.engine.Flow;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.Rig;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The queries in the message of a stall run as they are, and find the rows that the destination's constraint rejects. */
class RejectedRowsTest {
    private static final String AT_SOURCE = "To find the rows, run this at the source: ";

    @AutoClose
    private final Ends ends = new Ends();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres | postgres | n | ALTER TABLE t ADD CHECK (n > 0)                    | 4
            postgres | postgres | n | ALTER TABLE t ADD CHECK (n > 0) NOT VALID          | 4
            postgres | postgres | m | CREATE UNIQUE INDEX u ON t (m)                     | 2 3
            postgres | postgres | n | CREATE UNIQUE INDEX u ON t (abs(n)) WHERE id > 2   | 3 4
            postgres | postgres | m | ALTER TABLE t ADD FOREIGN KEY (m) REFERENCES p     | 4
            mysql    | mysql    | n | ALTER TABLE t ADD CHECK (n > 0)                    | 4
            mysql    | postgres | m | CREATE UNIQUE INDEX u ON t (m)                     | 2 3
            postgres | mysql    | m | CREATE UNIQUE INDEX u ON t (m)                     | 2 3
            """)
    void aQueryAtTheSourceFindsThem(String from, String to, String column, String constraint, String ids) {
        Rig rig = flowing(from, to, "as=" + column);

        String message = stall(rig, constraint);

        assertThat(message).contains(AT_SOURCE).doesNotContain("546372");
        assertThat(rig.source().query(after(AT_SOURCE, message)))
                .extracting(row -> row.get(0))
                .containsExactlyInAnyOrder(ids.split(" "));
    }

    @Test
    void aForeignKeyToATableThatOnlyTheDestinationHasGetsAQueryForEachEnd() {
        Rig rig = flowing("postgres", "postgres", "as=m");

        String message = stall(
                rig,
                "CREATE TABLE codes (code int PRIMARY KEY); INSERT INTO codes VALUES (1), (546372);"
                        + " ALTER TABLE t ADD FOREIGN KEY (m) REFERENCES codes");

        String[] queries = after("look for the values that ", message)
                .split(" gives at the source and | does not give in the destination");
        assertThat(rig.source().query(queries[0]))
                .containsExactlyInAnyOrder(List.of("1"), List.of("546372"), List.of("-546372"));
        assertThat(rig.destination().query(queries[1])).containsExactlyInAnyOrder(List.of("1"), List.of("546372"));
    }

    @Test
    void soDoesOneFromATableThatOnlyTheDestinationHas() {
        Rig rig = flowing("postgres", "postgres", "as=n");
        rig.destination().execute("CREATE TABLE notes (about int REFERENCES p); INSERT INTO notes VALUES (546372)");
        rig.source().execute("DELETE FROM p WHERE id > 1");

        String[] queries = after("look for the values that ", problem(rig))
                .split(" gives in the destination and | does not give at the source");
        assertThat(rig.destination().query(queries[0])).containsExactly(List.of("546372"));
        assertThat(rig.source().query(queries[1])).containsExactly(List.of("1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql    | as=n                   | ALTER TABLE t ADD CHECK (n > 0)
            postgres | as=m                   | ALTER TABLE t ADD CHECK (m > 0)
            postgres | type=text              | ALTER TABLE t ADD CHECK (n NOT LIKE '-%')
            """)
    void sqlThatMayMeanSomethingElseAtTheSourceIsOnlyDescribed(String from, String column, String constraint) {
        Rig rig = flowing(from, "postgres", column);

        assertThat(stall(rig, constraint)).contains("rows WHERE NOT").doesNotContain("SELECT");
    }

    private Rig flowing(String from, String to, String column) {
        End source = from.equals("mysql")
                ? ends.keep(MySqlEnd.source(Servers.mySql(MySqlServer.Flavour.MYSQL)))
                : ends.database();
        End destination = to.equals("mysql")
                ? ends.keep(MySqlEnd.destination(Servers.freeMySql(MySqlServer.Flavour.MYSQL)))
                : ends.database();
        source.execute("CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE t (id int PRIMARY KEY, n int);"
                + " INSERT INTO p VALUES (1), (546372); INSERT INTO t VALUES (1, 1)");
        Rig rig = ends.rig(source, destination, Flow.Role.ON_DEMAND);
        rig.spec().stream("p", "").column("t", "n", column);
        Ends.assertFlows(rig);
        return rig;
    }

    private static String stall(Rig rig, String constraint) {
        rig.destination().execute(constraint);
        rig.source().execute("INSERT INTO t VALUES (2, 546372), (3, 546372), (4, -546372), (5, NULL)");
        return problem(rig);
    }

    private static String problem(Rig rig) {
        List<Problem> problems = rig.sync().allProblems();
        assertThat(problems).hasSize(1);
        return problems.get(0).message();
    }

    private static String after(String lead, String message) {
        assertThat(message).contains(lead);
        return message.substring(message.indexOf(lead) + lead.length());
    }
}
