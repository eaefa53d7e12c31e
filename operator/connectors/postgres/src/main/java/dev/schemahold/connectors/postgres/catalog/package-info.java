/** Source tables as the catalog has them, and the traces that changes without row events leave there. */
@NullMarked
package dev.schemahold.connectors.postgres.catalog;

import org.jspecify.annotations.NullMarked;
