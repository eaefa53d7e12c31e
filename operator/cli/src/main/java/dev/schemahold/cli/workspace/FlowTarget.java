package dev.schemahold.cli.workspace;

import dev.schemahold.api.hold.SchemaHold;
import dev.schemahold.api.pipeline.DestinationSpec;
import dev.schemahold.api.pipeline.Pipeline;
import java.util.Objects;

/** One pipeline into one destination. */
public record FlowTarget(Pipeline pipeline, DestinationSpec destination) {
    public String pipelineName() {
        return pipeline.getMetadata().getName();
    }

    public boolean owns(SchemaHold hold) {
        return hold.getSpec().pipeline().equals(pipelineName())
                && hold.getSpec().destination().equals(destination.name())
                && Objects.equals(
                        hold.getMetadata().getNamespace(),
                        pipeline.getMetadata().getNamespace());
    }

    /** Tells it from every other, whatever becomes of its spec. */
    public String key() {
        return pipeline.getMetadata().getNamespace() + "/" + pipeline.recordId() + "/" + destination.name();
    }

    @Override
    public String toString() {
        return pipelineName() + " -> " + destination.name();
    }
}
