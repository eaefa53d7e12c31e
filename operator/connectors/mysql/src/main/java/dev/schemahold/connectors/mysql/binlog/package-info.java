/** The binary log's own format: its events, table maps and cells. */
@NullMarked
package dev.schemahold.connectors.mysql.binlog;

import org.jspecify.annotations.NullMarked;
