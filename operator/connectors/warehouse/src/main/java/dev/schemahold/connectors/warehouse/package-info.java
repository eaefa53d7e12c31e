/** A sink for databases that load files well and single rows badly. Rows are staged as Parquet, and a few statements apply them. */
@NullMarked
package dev.schemahold.connectors.warehouse;

import org.jspecify.annotations.NullMarked;
