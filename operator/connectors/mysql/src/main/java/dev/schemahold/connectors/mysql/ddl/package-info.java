/** MySQL as a destination, in pure functions: its types for a source's, what fits them, and the SQL for a change. */
@NullMarked
package dev.schemahold.connectors.mysql.ddl;

import org.jspecify.annotations.NullMarked;
