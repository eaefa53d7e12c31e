package dev.schemahold.controller.pipeline;

import dev.schemahold.engine.Flow;

/** A flow of this process, and whose it is. */
public record NamedFlow(String namespace, String pipeline, String destination, Flow flow) {}
