/** A MySQL or MariaDB server as a source: its tables at one moment, and cursors over them. */
@NullMarked
package dev.schemahold.connectors.mysql.source;

import org.jspecify.annotations.NullMarked;
