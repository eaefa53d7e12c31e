package dev.schemahold.connectors.iceberg.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.schemahold.core.Failure;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.ObjectStore;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** None of these connects to anything. */
class CatalogUrlTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            thrift://catalog | | s3://lake | names no Iceberg catalog
            https://catalog?io-impl=hunter2 | | | parameter that is not allowed
            https://catalog?scope=%hunter2 | | | malformed
            https://client@catalog | | | no secret
            https://catalog | env:hunter2 | | may begin with env:
            https://catalog | | env:hunter2 | may begin with env:
            https://catalog?scope=env%3Ahunter2 | | | may begin with env:
            postgres://app:hunter2@db/catalog?socketFactory=x | | s3://lake | socketFactory is not allowed
            postgres://app:hunter2@db/catalog | | | needs a warehouse
            sqlite://catalog.db | | file:///lake | does not name a SQLite file
            sqlite:///catalog.db?enable_load_extension=true | | file:///lake | does not name a SQLite file
            sqlite:///catalog.db | hunter2 | file:///lake | takes no password
            sqlite:///catalog.db | | file://lake | does not name a directory
            glue://eu-west-1/x | | s3://lake | does not name a Glue catalog
            """)
    void whatCannotBeUsedIsRefusedWithoutItsSecrets(String url, String password, String warehouse, String why) {
        assertThatThrownBy(() -> url(url, password, warehouse))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(why)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aLoginIsAnOAuthClientAndAPasswordAloneIsAToken() {
        assertThat(url("https://app:a%2Fb@catalog:8181/api/?scope=PRINCIPAL_ROLE%3AALL", null, "sales")
                        .properties())
                .containsEntry("uri", "https://catalog:8181/api")
                .containsEntry("credential", "app:a/b")
                .containsEntry("scope", "PRINCIPAL_ROLE:ALL");
        assertThat(url("https://catalog", "hunter2\n", null).properties())
                .containsEntry("token", "hunter2")
                .doesNotContainKey("credential");
    }

    @Test
    void aJdbcCatalogHasAName() {
        assertThat(url("postgres://app:hunter2@db/c?catalog=prod&sslmode=require", null, "s3://lake"))
                .returns("prod", CatalogUrl::name)
                .hasToString("the Iceberg catalog at postgres://db:5432/c");
        assertThat(url("sqlite:///c.db", null, "file:///lake").name()).isEqualTo("schemahold");
    }

    @Test
    void theProcesssOwnIdentityIsNotUsedUnlessThatIsAllowed() {
        Map<String, String> properties =
                url("https://catalog", null, "s3://lake").properties();

        assertThatThrownBy(() -> Credentials.create(properties)).hasMessageContaining("may not use its own");
    }

    private static CatalogUrl url(String url, String password, String warehouse) {
        return new CatalogUrl(
                new Endpoint("iceberg", url, password, null, new ObjectStore(warehouse, null, null, null, false)));
    }
}
