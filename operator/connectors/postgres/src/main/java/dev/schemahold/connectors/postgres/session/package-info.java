/** Connections to PostgreSQL: URLs, TLS, pooling, statements, COPY, and errors that are safe to show. */
@NullMarked
package dev.schemahold.connectors.postgres.session;

import org.jspecify.annotations.NullMarked;
