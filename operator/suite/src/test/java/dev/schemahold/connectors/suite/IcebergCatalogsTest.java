package dev.schemahold.connectors.suite;

import dev.schemahold.testkit.sandbox.Database;
import dev.schemahold.testkit.sandbox.PostgresServer;
import dev.schemahold.testkit.sandbox.S3Server;
import dev.schemahold.testkit.suite.Cases;
import dev.schemahold.testkit.suite.End;
import dev.schemahold.testkit.suite.IcebergEnd;
import dev.schemahold.testkit.suite.PostgresEnd;
import dev.schemahold.testkit.suite.StagedEnd;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A table's whole life in each kind of catalog, with its files in S3. */
@Execution(ExecutionMode.CONCURRENT)
class IcebergCatalogsTest {
    private static final Path CASES = Path.of("src/test/cases/iceberg-catalogs");

    @TestFactory
    Stream<DynamicTest> jdbcOnPostgres() {
        return cases(() -> {
            Database database = Servers.postgres(PostgresServer.NEWEST).createDatabase();
            return IcebergEnd.onS3(
                    database.url(),
                    Map.of("type", "sql", "uri", database.url().replace("postgres:", "postgresql+psycopg2:")),
                    "s3://lake/" + UUID.randomUUID(),
                    Servers.minio(),
                    database::close);
        });
    }

    @TestFactory
    Stream<DynamicTest> icebergsOwnRestServer() {
        return cases(() -> new RestCatalog().end());
    }

    @TestFactory
    Stream<DynamicTest> seaweedFsRestServer() {
        return Cases.leavingOut(
                Map.of(
                        "renamed",
                        "SeaweedFS renames no table",
                        "format 3",
                        "Its table buckets take no deletion vector"),
                cases(() -> {
                    S3Server server = S3Server.seaweedFs();
                    return IcebergEnd.onS3(
                            server.catalogUrl() + "?prefix=lake",
                            Map.of("type", "rest", "uri", server.catalogUrl(), "prefix", "lake"),
                            "s3://lake",
                            server,
                            server::close);
                }));
    }

    @TestFactory
    Stream<DynamicTest> glueAsMotoPlaysIt() {
        return cases(() -> {
            S3Server server = S3Server.moto();
            return IcebergEnd.onS3(
                    "glue://" + S3Server.REGION,
                    Map.of("type", "glue", "glue.endpoint", server.url()),
                    "s3://lake/warehouse",
                    server,
                    server::close);
        });
    }

    private static Stream<DynamicTest> cases(Supplier<End> lakes) {
        return Cases.in(
                CASES,
                false,
                () -> PostgresEnd.quick(Servers.postgres(PostgresServer.NEWEST)),
                () -> StagedEnd.withSqlite(lakes.get()));
    }
}
