package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AwkwardNamesTest extends InCluster {
    private static final String TABLE = quoted("t\"; DROP TABLE orders; --\n```\n# 😀 '$(touch made)' `x` ?{d}");
    private static final String COLUMN = quoted("c'\\\r\n- name: x\n$$ :a ? %s 😀\u001b[2J" + "é".repeat(14));
    private static final String VALUE = "$v$'); DROP TABLE orders; --\n\\N\t😀$v$ || repeat('\"', 100000)";

    private final Scratch scratch = Scratch.create("names");

    @AfterEach
    void clean() {
        scratch.close();
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Test
    void theyStayTextInSqlObjectsPlansAndCommands() throws IOException {
        shop.source.execute(
                "CREATE TABLE " + TABLE + " (id int PRIMARY KEY, " + COLUMN + " varchar(3))",
                "INSERT INTO " + TABLE + " VALUES (1, 'a')");
        String source = Shop.CDC.replace("public.orders", "public.*");
        here.run(shop, source, Shop.WAREHOUSE);
        shop.source.execute(
                "ALTER TABLE " + TABLE + " ALTER " + COLUMN + " TYPE text",
                "INSERT INTO " + TABLE + " VALUES (2, " + VALUE + ")");
        String hold = here.syncToHold();
        assertThat(hold).matches("hold/[-a-z0-9]{1,63}");

        String plan = here.schemahold("plan", "-o", "markdown").orThrow().stdout();
        assertThat(plan.lines().filter(line -> line.matches(" {0,3}````.*"))).containsExactly("````diff", "````");
        assertThat(plan).doesNotContain("\u001b", "\r").endsWith("````\n");
        String entry = here.schemahold("holds", hold, "-o", "release").orThrow().stdout();
        assertThat(new YAMLMapper().readTree(entry).findValuesAsText("name"))
                .containsExactly(hold.replace("hold/", ""));

        scratch.write("shop.yaml", shop.connections() + Shop.pipeline("shop", source, Shop.WAREHOUSE));
        String command = Installation.json(shell(
                        "mv shop.yaml \"$1\" && schemahold holds -o json -f \"$1\"", "it's $(touch made);\n.yaml"))
                .at("/items/0/status/options/0/command")
                .asText();
        shell(command + " --yes", "");

        assertThat(scratch.directory().resolve("made")).doesNotExist();
        assertThat(shop.warehouse.query("SELECT * FROM " + TABLE + " ORDER BY id"))
                .hasSize(2)
                .isEqualTo(shop.source.query("SELECT * FROM " + TABLE + " ORDER BY id"));
        assertThat(shop.amount()).isEqualTo("100");
    }

    private String shell(String script, String argument) {
        return new Command(
                        List.of("/bin/sh", "-c", script, "sh", argument),
                        Checkout.schemahold().environment(),
                        scratch.directory())
                .withEnvironment("PATH", Checkout.file("target/dist/bin") + ":" + System.getenv("PATH"))
                .run()
                .orThrow()
                .stdout();
    }
}
