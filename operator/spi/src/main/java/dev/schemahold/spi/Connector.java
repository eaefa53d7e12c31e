package dev.schemahold.spi;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.ddl.ObjectDialect;
import dev.schemahold.core.settings.Capabilities;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.core.settings.Mode;
import dev.schemahold.spi.source.ChangeLog;
import java.util.List;
import java.util.Optional;

/**
 * One kind of database: a source, a sink, a state store, or several of those. It is found by {@link java.util.ServiceLoader}.
 *
 * <p>In the distribution it has a class loader of its own, which shares only the JDK, {@code core}, {@code spi} and SLF4J with the
 * program. The threads that call it have the program's context class loader, so give a library that looks up classes the
 * connector's own, and make a JDBC driver with {@code new}, never through {@code DriverManager}.
 */
public interface Connector {
    /** The Connection's {@code type}, which is also the name of its module's directory. */
    String type();

    /** Its SQL and its types, which only a sink must have. */
    default Dialect dialect() {
        throw Role.SINK.missingFrom(type());
    }

    /** The same for one database, where its URL chooses among several. The URL need not be valid. */
    default Dialect dialect(Endpoint endpoint) {
        return dialect();
    }

    /** The SQL of queries that a person is told to run at a source of this kind. By default none is written. */
    default ObjectDialect sourceQueries() {
        return ObjectDialect.NONE;
    }

    /** What it can do as a source in this mode. The engine goes by that alone. It fails for a mode that it cannot serve. */
    default Capabilities capabilities(Mode mode) {
        return mode.capabilities();
    }

    /** The same for one database, where its URL makes a difference. */
    default Capabilities capabilities(Mode mode, Endpoint endpoint) {
        return capabilities(mode);
    }

    /** Checks the URL and connects to nothing yet. */
    DatabaseClient open(Endpoint endpoint);

    /** The schema that a URL names, where schemas are the databases of a server. */
    default Optional<String> schemaOf(Endpoint endpoint) {
        return Optional.empty();
    }

    /** What a person would run to do the same as {@link ChangeLog#drop()} for the capture of this name. */
    default List<String> dropCaptureSql(String capture) {
        return List.of();
    }
}
