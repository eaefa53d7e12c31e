package dev.schemahold.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Command;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.Scratch;
import dev.schemahold.testkit.suite.IcebergEnd;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Runs each {@code sh} block of a tutorial. A {@code text} block has lines that the block before it must print. */
class TutorialsTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(sh|text)\n(.*?)^```");

    @AutoClose
    private final Shop shop = new Shop();

    @AutoClose
    private final Scratch scratch = Scratch.create("tutorial");

    @Test
    void theFirstHoldIsOpenedAndReleased() throws IOException {
        follow("first-hold.md", Checkout.programs(PostgresServer.shared()));

        assertThat(shop.warehouse.queryOne("SELECT amount FROM docs_source.orders"))
                .isEqualTo("2147483648");
    }

    @Test
    void anIcebergTableGoesThroughATypeChange() throws IOException {
        Path python;
        try (IcebergEnd any = IcebergEnd.local()) {
            python = Path.of(
                    any.python("import sys; rows = [[sys.executable]]").get(0).get(0));
        }

        follow("iceberg.md", Checkout.programs(PostgresServer.shared()) + File.pathSeparator + python.getParent());

        assertThat(scratch.directory().resolve("lake/sales/invoices")).isNotEmptyDirectory();
        assertThat(shop.slots()).isEmpty();
    }

    private void follow(String page, String programs) throws IOException {
        Files.copy(
                Checkout.file("examples/shop.sql"),
                Files.createDirectory(scratch.directory().resolve("examples")).resolve("shop.sql"));
        List<MatchResult> blocks = BLOCK.matcher(Files.readString(Checkout.file("docs/get-started/" + page)))
                .results()
                .toList();
        assertThat(blocks).extracting(block -> block.group(1)).contains("sh", "text");
        String printed = "";
        for (MatchResult block : blocks) {
            if (block.group(1).equals("sh")) {
                printed = shell(block.group(2), programs).run("y\n").orThrow().stdout();
            } else {
                assertThat(comparable(printed)).contains(comparable(block.group(2)));
            }
        }
    }

    private Command shell(String script, String programs) {
        Command shell = Command.of("/bin/sh", "-ec", script).in(scratch.directory());
        for (Map.Entry<String, String> variable :
                Checkout.schemahold().environment().entrySet()) {
            shell = shell.withEnvironment(variable.getKey(), variable.getValue());
        }
        return shell.withEnvironment("SOURCE_URL", shop.source.url())
                .withEnvironment("WAREHOUSE_URL", shop.warehouse.url())
                .withEnvironment("PSQLRC", "/dev/null")
                .withEnvironment(
                        "XDG_STATE_HOME", scratch.directory().resolve("state").toString())
                .withEnvironment("PATH", programs + File.pathSeparator + System.getenv("PATH"));
    }

    /** Leaves out spacing, and a hold's random suffix and age. */
    private static String comparable(String text) {
        return text.lines()
                .map(line -> line.strip().replaceAll(" +", " ").replaceAll("^(\\S+)-\\w{6} (.*) \\d+s$", "$1 $2"))
                .collect(joining("\n", "\n", "\n"));
    }
}
