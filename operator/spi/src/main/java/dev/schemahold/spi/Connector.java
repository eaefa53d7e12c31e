package dev.schemahold.spi;

import dev.schemahold.core.ddl.Dialect;
import dev.schemahold.core.settings.Endpoint;
import dev.schemahold.spi.source.ChangeLog;
import java.util.List;
import java.util.Optional;

/** One kind of database, found by {@link java.util.ServiceLoader}. */
public interface Connector {
    /** The Connection's {@code type}. */
    String type();

    Dialect dialect();

    /** Checks the URL and connects to nothing yet. */
    DatabaseClient open(Endpoint endpoint);

    /** The schema that a URL names, where schemas are the databases of a server. */
    default Optional<String> schemaOf(Endpoint endpoint) {
        return Optional.empty();
    }

    /** What a person would run to do the same as {@link ChangeLog#drop()} for the capture of this name. */
    List<String> dropCaptureSql(String capture);
}
