/** Reaching a MySQL or MariaDB server: its address, sessions, quoting and errors. */
@NullMarked
package dev.schemahold.connectors.mysql.session;

import org.jspecify.annotations.NullMarked;
