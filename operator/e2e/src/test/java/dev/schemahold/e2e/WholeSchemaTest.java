package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.MySqlServer;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.MySqlEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The manifests of {@code init}, which declare or carry all of a schema. */
class WholeSchemaTest {
    private static final String POSTGRES = """
            CREATE TYPE "Mood" AS ENUM ('no', 'it''s', '1');
            CREATE TYPE unused AS ENUM ('a');
            CREATE DOMAIN year AS int DEFAULT 2000 CONSTRAINT recent CHECK (VALUE > 1900);
            CREATE TABLE moods (id int PRIMARY KEY, now "Mood" NOT NULL DEFAULT 'no' CHECK (now < '1'), past "Mood"[], since year);
            CREATE INDEX ON moods (since) WHERE now = 'no';
            INSERT INTO moods VALUES (1, 'it''s', '{1,no}');
            CREATE TABLE "no" (id serial CONSTRAINT named PRIMARY KEY, code varchar(8) NOT NULL DEFAULT 'it''s' CHECK (code IN ('a', 'it''s')), n bigint DEFAULT 0,
                CONSTRAINT once UNIQUE (code) DEFERRABLE);
            CREATE TABLE "Line items" (id int GENERATED ALWAYS AS IDENTITY (INCREMENT 5) PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) STORED,
                "y" int REFERENCES "no" ON DELETE SET NULL ON UPDATE CASCADE, note text, tags text[]);
            CREATE INDEX ON "Line items" (lower(note) text_pattern_ops DESC NULLS LAST, "y") INCLUDE (twice) WITH (fillfactor = 70) WHERE note <> E'a\\n# b';
            CREATE INDEX ON "Line items" USING gin (tags);
            CREATE SEQUENCE tickets AS integer START 100 CACHE 5;
            CREATE VIEW z WITH (security_barrier) AS SELECT l.id, n.code FROM "Line items" l JOIN "no" n ON n.id = l."y";
            CREATE MATERIALIZED VIEW a AS SELECT code FROM z;
            CREATE INDEX ON a (code);
            COMMENT ON TABLE "no" IS E'two\\n  lines: 1.10 '; COMMENT ON COLUMN "no".code IS 'yes'; COMMENT ON VIEW z IS '# z'; COMMENT ON CONSTRAINT once ON "no" IS 'é';
            INSERT INTO "no" (code) VALUES ('a'); INSERT INTO "Line items" ("y") VALUES (1)
            """;

    private static final String MYSQL = """
            CREATE TABLE p (code varchar(8) PRIMARY KEY COMMENT 'it''s', at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP) COMMENT 'parents';
            CREATE TABLE t (id int unsigned AUTO_INCREMENT PRIMARY KEY, code varchar(8) DEFAULT 'é', n int NOT NULL DEFAULT 1, g int AS (n + 1) VIRTUAL, b text, old char(3) CHARACTER SET latin1 DEFAULT 'a',
                KEY by_b (b(10), n DESC), UNIQUE KEY once (n), CONSTRAINT f FOREIGN KEY (code) REFERENCES p (code) ON DELETE CASCADE, CONSTRAINT c CHECK (n > 0));
            INSERT INTO p (code) VALUES ('a')
            """;

    @AutoClose
    private final Scratch scratch = Scratch.create("whole-schema");

    private String run(String... arguments) {
        return Checkout.schemahold(arguments)
                .in(scratch.directory())
                .run()
                .orThrow()
                .stdout();
    }

    /** What pg_dump says of a database, a statement at a time. */
    private static List<String> dump(PostgresEnd end) {
        String script = Command.of(
                        PostgresServer.shared().psql().resolveSibling("pg_dump").toString(),
                        "--schema-only",
                        "--no-owner",
                        "--no-publications",
                        "--exclude-schema=_schemahold",
                        end.database().url())
                .run()
                .orThrow()
                .stdout();
        return Stream.of(script.replaceAll("(?m)^(--|\\\\).*\n", "").split(";\n"))
                .map(String::strip)
                .sorted()
                .toList();
    }

    @Test
    void aPostgresSchemaIsTheSameWhetherItIsDeclaredOrCarried() {
        try (PostgresEnd live = PostgresEnd.on(PostgresServer.shared());
                PostgresEnd declared = PostgresEnd.on(PostgresServer.shared());
                PostgresEnd carried = PostgresEnd.on(PostgresServer.shared())) {
            live.execute(POSTGRES);

            run("init", "--declare", live.database().url(), "-d", "itself");
            assertThat(run("plan", "-f", "itself")).contains("No changes.").doesNotContain("Warning");

            run(
                    "init",
                    "--declare",
                    live.database().url(),
                    "--to",
                    declared.database().url(),
                    "-d",
                    "declared");
            run("sync", "-f", "declared");
            assertThat(dump(declared)).containsExactlyElementsOf(dump(live));

            run("init", live.database().url(), "--to", carried.database().url(), "-d", "carried");
            run("sync", "-f", "carried");
            assertThat(dump(carried)).containsExactlyElementsOf(dump(live));
            run("verify", "-f", "carried");
        }
    }

    @Test
    void aPlanNamesTheFunctionThatADeclaredViewWaitsFor() {
        try (PostgresEnd live = PostgresEnd.on(PostgresServer.shared());
                PostgresEnd declared = PostgresEnd.on(PostgresServer.shared())) {
            String function = "CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql RETURN $1 * 2";
            live.execute(function + "; CREATE TABLE t (id int PRIMARY KEY); CREATE VIEW v AS SELECT twice(id) FROM t");
            run(
                    "init",
                    "--declare",
                    live.database().url(),
                    "--to",
                    declared.database().url(),
                    "-d",
                    "waiting");
            run("sync", "-f", "waiting");

            assertThat(run("plan", "-f", "waiting"))
                    .contains("it needs the function public.twice(integer)")
                    .doesNotContain("CREATE VIEW");

            declared.execute(function);
            assertThat(run("plan", "-f", "waiting")).contains("CREATE VIEW").doesNotContain("it needs");
        }
    }

    @Test
    void aMySqlSchemaIsDeclaredAsItIs() throws IOException {
        try (MySqlEnd live = MySqlEnd.destination(MySqlServer.shared(MySqlServer.Flavour.MYSQL))) {
            live.execute(MYSQL + "; CREATE VIEW v AS SELECT id FROM t");
            Map<String, String> objects = live.objects();

            run("init", "--declare", live.endpoint().url(), "-d", "itself");
            assertThat(run("plan", "-f", "itself")).contains("No changes.");

            live.execute("DROP VIEW v; DROP TABLE t, p");
            run("sync", "-f", "itself");
            assertThat(live.objects().keySet()).isEqualTo(objects.keySet());
            assertThat(Files.readString(scratch.directory().resolve("itself/pipeline.yaml")))
                    .contains("char(3) character set latin1");
            assertThat(run("plan", "-f", "itself")).contains("No changes.");
        }
    }
}
