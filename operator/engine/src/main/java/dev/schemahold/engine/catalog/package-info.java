/** Compares the source's catalog with the tables that a flow knows. */
@NullMarked
package dev.schemahold.engine.catalog;

import org.jspecify.annotations.NullMarked;
