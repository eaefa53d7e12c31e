package dev.schemahold.connectors.warehouse.remote;

import static java.util.stream.Collectors.toSet;

import dev.schemahold.connectors.warehouse.Sql;
import dev.schemahold.core.Failure;
import dev.schemahold.core.Reason;
import dev.schemahold.core.row.Row;
import dev.schemahold.core.schema.TableName;
import dev.schemahold.spi.check.SelfTest;
import dev.schemahold.spi.check.SelfTestReport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the self-test once for each version of Schemahold, and keeps its result in {@code _schemahold.self_tests}. */
final class SelfTests {
    private static final Logger LOG = LoggerFactory.getLogger(SelfTests.class);

    /** A test that failed is not paid for again sooner. */
    private static final long PAUSE_NANOS = Duration.ofMinutes(15).toNanos();

    private final RemoteSink sink;
    private final TableName table;
    private final String subject;
    private @Nullable Failure broken;
    private long brokenAt;

    /** The variant tells apart the ways in which one warehouse may be written. */
    SelfTests(RemoteSink sink, String variant) {
        this.sink = sink;
        table = sink.own().name("self_tests");
        subject = (SelfTestReport.version() + " " + variant).strip();
    }

    /** The families of types that are to be held. Empty before the test has passed. */
    Optional<Set<String>> stored() {
        return sink.sessions().with(session -> {
            List<Row> rows = sink.own().has(session, table)
                    ? session.rows("SELECT inexact FROM " + name() + where())
                    : List.of();
            return rows.isEmpty()
                    ? Optional.empty()
                    : Optional.of(rows.stream()
                            .flatMap(row -> Stream.of(row.required(0).split(",")))
                            .filter(family -> !family.isEmpty())
                            .collect(toSet()));
        });
    }

    synchronized void require() {
        if (stored().isPresent()) {
            return;
        }
        if (broken == null || System.nanoTime() - brokenAt > PAUSE_NANOS) {
            LOG.info("Testing {} before the first write. That may take some minutes", sink.identity());
            SelfTestReport report = SelfTest.run(sink, sink.general(), SelfTest.SCHEMA);
            record(report);
            report.results().stream()
                    .filter(result -> result.fault() != null && result.type() != null)
                    .forEach(result -> LOG.warn(
                            "The {} did not come back exactly in the self-test ({}). Such values will be held, and none is lost. Please report it",
                            result.name(),
                            result.fault()));
            broken = report.broken()
                    .map(result -> new Failure(
                            Reason.SERVER_NOT_PREPARED,
                            "The warehouse failed the self-test of " + result.name() + ", so no row is written to it: "
                                    + result.fault(),
                            "Run schemahold check for the whole report"))
                    .orElse(null);
            brokenAt = System.nanoTime();
        }
        if (broken != null) {
            throw broken;
        }
    }

    void record(SelfTestReport report) {
        sink.sessions().use(session -> {
            sink.own().require(session, table, List.of("tested", "inexact"));
            session.execute("DELETE FROM " + name() + where());
            if (report.broken().isEmpty()) {
                session.execute("INSERT INTO " + name() + " (tested, inexact) VALUES ("
                        + Sql.list(
                                List.of(subject, String.join(",", report.inexactTypes())),
                                sink.general().syntax()::string)
                        + ")");
            }
        });
    }

    private String name() {
        return sink.general().syntax().quote(table);
    }

    private String where() {
        return " WHERE tested = " + sink.general().syntax().string(subject);
    }
}
