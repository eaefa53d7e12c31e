package dev.schemahold.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GrantsTest {
    private final Shop shop = new Shop();
    private final Scratch scratch = Scratch.create("grants");

    @AfterEach
    void leave() {
        scratch.close();
        shop.close();
    }

    @Test
    void theGrantsInTheManualAreEnough() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```sql\n(.*?)```")
                .matcher(Files.readString(Checkout.file("docs/sources/postgresql.md"))
                        + Files.readString(Checkout.file("docs/destinations/postgresql.md")))
                .results()
                .map(block -> block.group(1))
                .filter(sql -> sql.contains("GRANT"))
                .toList();
        assertThat(blocks).hasSize(3);
        for (Database database : List.of(shop.source, shop.warehouse)) {
            database.execute("REVOKE ALL ON DATABASE " + database.name()
                    + " FROM PUBLIC; REVOKE ALL ON SCHEMA public FROM PUBLIC");
        }
        grant(shop.source, blocks.get(0));
        grant(shop.warehouse, blocks.get(2));
        run(Shop.INCREMENTAL, "sync");
        assertThat(shop.amount()).isEqualTo("100");

        grant(shop.source, blocks.get(1));
        shop.widen();
        run(Shop.CDC, "sync");
        run(Shop.CDC, "release", "--all", "--yes");

        run(Shop.CDC, "teardown", "--yes");
        assertThat(shop.amount()).isEqualTo("2147483648");
    }

    /** The writer's tables are shown to the test's own role. */
    private void grant(Database database, String sql) {
        database.asSuperuser()
                .execute(sql.replace("shop_owner", database.user())
                        .replaceAll("DATABASE \\w+", "DATABASE " + database.name()));
        if (sql.contains("schemahold_writer")) {
            database.asSuperuser().execute("GRANT schemahold_writer TO " + database.user());
        }
    }

    private void run(String source, String... arguments) {
        String manifests = Shop.secret("shop", as("schemahold_reader", shop.source))
                + Shop.secret("warehouse", as("schemahold_writer", shop.warehouse))
                + Shop.connection("shop")
                + Shop.connection("warehouse")
                + Shop.pipeline("shop", source, Shop.WAREHOUSE);
        Checkout.schemahold(arguments)
                .with("-f", scratch.write("shop.yaml", manifests).toString())
                .run()
                .orThrow();
    }

    private static String as(String role, Database database) {
        return database.url().replaceFirst("//.*@", "//" + role + ":change-me@");
    }
}
