/** MySQL's types, and how their values are read and written. */
@NullMarked
package dev.schemahold.connectors.mysql.type;

import org.jspecify.annotations.NullMarked;
