/** Source tables as MySQL describes them, and the ids that it does not have. */
@NullMarked
package dev.schemahold.connectors.mysql.catalog;

import org.jspecify.annotations.NullMarked;
