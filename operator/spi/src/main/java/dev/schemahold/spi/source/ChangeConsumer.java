package dev.schemahold.spi.source;

import dev.schemahold.core.schema.SourceTable;
import java.util.List;

/** Takes one commit's worth of a {@link ChangeStream}. */
public interface ChangeConsumer {

    /** The tables that take changes, in the shapes that they had at the stored offset. */
    List<SourceTable> tables();

    void accept(ChangeEvent event);

    /** Whether the read should end with the next {@link ChangeEvent.Commit}. It fails once the flow has been stopped. */
    boolean isFull();

    /** For a source that cannot be read again, and so replaces a table by sending all its rows as a new version. */
    TableVersions versions(String table);

    /** Where such a source keeps fingerprints from one input to the next. */
    Fingerprints fingerprints();
}
