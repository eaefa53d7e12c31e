/** Following the binary log of MySQL or MariaDB: its transactions, its statements, and the shape of each table along the way. */
@NullMarked
package dev.schemahold.connectors.mysql.log;

import org.jspecify.annotations.NullMarked;
