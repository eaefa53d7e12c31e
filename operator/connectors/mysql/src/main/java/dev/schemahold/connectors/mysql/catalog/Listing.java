package dev.schemahold.connectors.mysql.catalog;

import dev.schemahold.connectors.sql.shape.Definition;
import dev.schemahold.core.Problem;
import org.jspecify.annotations.Nullable;

/**
 * A table as the catalog lists it.
 *
 * @param unreadable why its log could not be followed, if it could not
 */
public record Listing(
        Definition definition,
        boolean transactional,
        @Nullable Problem unreadable) {}
