/** PostgreSQL's types: their spellings, their values, and what stands in for those that are local to one database. */
@NullMarked
package dev.schemahold.connectors.postgres.type;

import org.jspecify.annotations.NullMarked;
