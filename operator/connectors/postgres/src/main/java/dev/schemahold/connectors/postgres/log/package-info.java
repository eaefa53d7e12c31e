/** Following PostgreSQL's log through pgoutput: the slot, the publication, and the shape of each table along the way. */
@NullMarked
package dev.schemahold.connectors.postgres.log;

import org.jspecify.annotations.NullMarked;
