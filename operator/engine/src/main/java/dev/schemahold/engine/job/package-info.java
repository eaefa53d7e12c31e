/** What is done to one table in one transaction. A job reads and writes, and tells the table's machine what happened. */
@NullMarked
package dev.schemahold.engine.job;

import org.jspecify.annotations.NullMarked;
