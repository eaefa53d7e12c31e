package dev.schemahold.connectors.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.connectors.postgres.Bench;
import dev.schemahold.connectors.postgres.OnEachVersion;
import dev.schemahold.core.Problem;
import dev.schemahold.core.Reason;
import dev.schemahold.core.schema.SourceTable;
import dev.schemahold.spi.source.ChangeLog;
import dev.schemahold.testkit.sandbox.Database;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublicationTest extends OnEachVersion {
    private static final String PARTITIONED =
            "CREATE TABLE t (id int, n int) PARTITION BY LIST (id); CREATE TABLE leaf PARTITION OF t DEFAULT";

    private ChangeLog log;

    @BeforeEach
    void createCapture() {
        log = bench.store.source().log(bench.database.name());
        log.create();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE t (id int, n int)",
                "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, n int)",
                "CREATE TABLE t (id int PRIMARY KEY, n int); ALTER TABLE t REPLICA IDENTITY NOTHING",
                "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL UNIQUE); ALTER TABLE t REPLICA IDENTITY USING INDEX t_n_key",
                "CREATE UNLOGGED TABLE t (id int PRIMARY KEY, n int)",
                PARTITIONED,
                PARTITIONED + "; ALTER TABLE t ADD PRIMARY KEY (id), REPLICA IDENTITY FULL"
            })
    void aTableThatIsNotReadyStaysWritableAndItsRemedyWorks(String setUp) {
        bench.run(setUp, "INSERT INTO t VALUES (1, 1)");

        Problem problem = follow("t").refused().get(bench.table("t").id());
        assertThat(problem.reason()).isEqualTo(Reason.TABLE_NOT_PREPARED);
        assertThat(published()).isEmpty();

        bench.run("UPDATE t SET n = 3");
        bench.run(remedy(problem));
        assertThat(follow("t").added()).hasSize(1);
        bench.run("UPDATE t SET n = 2");
    }

    @Test
    void aTableThatLosesItsKeyIsWithdrawn() {
        bench.run(
                "CREATE TABLE t (id int PRIMARY KEY)",
                "CREATE TABLE u (id int PRIMARY KEY)",
                "CREATE TABLE heir () INHERITS (u)");
        assertThat(follow("t", "u").added()).hasSize(2);
        assertThat(follow("t", "u")).isEqualTo(new ChangeLog.Following(Set.of(), Map.of()));

        bench.run("ALTER TABLE t DROP CONSTRAINT t_pkey");

        assertThat(follow("t", "u").refused()).containsOnlyKeys(bench.table("t").id());
        assertThat(published()).containsExactly("u");
        bench.run("UPDATE t SET id = 2");
        follow();
        assertThat(published()).isEmpty();
    }

    @Test
    void aKeyThatWasReplacedKeepsItsTablePublished() {
        bench.run("CREATE TABLE t (id int PRIMARY KEY, n int)");
        SourceTable before = bench.table("t");
        follow("t");
        bench.run("ALTER TABLE t DROP id, ADD PRIMARY KEY (n)");

        assertThat(log.follow(List.of(new ChangeLog.Followed(before, before.key())))
                        .refused())
                .isEmpty();
        assertThat(published()).containsExactly("t");
    }

    @Test
    void aStreamsOwnKeyMustBeInTheReplicaIdentity() {
        bench.run("CREATE TABLE t (id int PRIMARY KEY, n int)");
        List<ChangeLog.Followed> byOther = List.of(new ChangeLog.Followed(bench.table("t"), List.of(2)));

        bench.run(remedy(log.follow(byOther).refused().get(bench.table("t").id())));

        assertThat(log.follow(byOther).added()).hasSize(1);
    }

    @Test
    void generatedColumnsThatTheLogLacksCannotIdentifyRows() {
        bench.run(
                version >= 18
                        ? "CREATE TABLE t (id int PRIMARY KEY, g int GENERATED ALWAYS AS (id) VIRTUAL); ALTER TABLE t REPLICA IDENTITY FULL"
                        : "CREATE TABLE t (id int, g int GENERATED ALWAYS AS (id) STORED PRIMARY KEY)");

        assertThat(follow("t").refused().values())
                .singleElement()
                .extracting(Problem::reason)
                .isEqualTo(Reason.TABLE_NOT_PREPARED);
    }

    @Test
    void onlyAnOwnerPublishes() {
        bench.database.asSuperuser().execute("CREATE TABLE t (id int PRIMARY KEY)");
        Problem problem = follow("t").refused().get(bench.table("t").id());
        assertThat(problem.reason()).isEqualTo(Reason.PERMISSION_DENIED);

        bench.database.asSuperuser().execute(remedy(problem));

        assertThat(follow("t").added()).hasSize(1);
    }

    @Test
    void aPartitionIsNotFollowedBesideItsRoot() {
        bench.run(PARTITIONED, "ALTER TABLE t ADD PRIMARY KEY (id)");
        assertThat(follow("leaf").added()).hasSize(1);
        assertThat(follow("leaf", "t").refused())
                .containsOnlyKeys(bench.table("leaf").id());
    }

    @Test
    void aLockedTableHoldsUpNoOther() throws SQLException {
        bench.run("CREATE TABLE t (id int PRIMARY KEY)", "CREATE TABLE u (id int PRIMARY KEY)");
        Bench.Open blocker = bench.begin("LOCK t IN SHARE MODE");

        assertThat(follow("t", "u").refused().get(bench.table("t").id()).message())
                .contains(blocker.process());
        assertThat(published()).containsExactly("u");
    }

    @Test
    void aTableThatSomeoneTookOutOrFilteredCountsAsNew() {
        bench.run("CREATE TABLE t (id int PRIMARY KEY)");
        follow("t");
        bench.run("ALTER PUBLICATION " + bench.database.name()
                + (version >= 15 ? " SET TABLE t WHERE (id > 5)" : " DROP TABLE t"));

        assertThat(follow("t").added()).hasSize(1);
        assertThat(follow("t").added()).isEmpty();
    }

    @Test
    void missingRightsComeWithTheirGrants() {
        Database superuser = bench.database.asSuperuser();
        String role = bench.database.user();
        superuser.execute(
                "ALTER ROLE " + role + " NOREPLICATION",
                "REVOKE CREATE ON DATABASE " + bench.database.name() + " FROM " + role);

        Bench.assertFails(Reason.PERMISSION_DENIED, log::create, "ALTER ROLE", "GRANT CREATE");
        bench.store.describe().logProblems().forEach(problem -> superuser.execute(remedy(problem)));

        assertThat(bench.store.describe().logProblems()).isEmpty();
        assertThat(bench.store.describe().version()).startsWith("PostgreSQL " + version + ".");
    }

    private ChangeLog.Following follow(String... tables) {
        return log.follow(Arrays.stream(tables)
                .map(bench::table)
                .map(table -> new ChangeLog.Followed(table, table.key()))
                .toList());
    }

    private List<String> published() {
        return bench.query("SELECT tablename FROM pg_publication_tables ORDER BY 1");
    }

    private static String remedy(Problem problem) {
        return problem.message().substring(problem.message().indexOf("un: ") + "un: ".length());
    }
}
