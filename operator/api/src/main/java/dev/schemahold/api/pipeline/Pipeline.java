package dev.schemahold.api.pipeline;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.schemahold.api.Names;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Names.GROUP)
@Version(Names.VERSION)
@ShortNames("shpipe")
@Categories(Names.CATEGORY)
@JsonClassDescription(
        "Replicates tables from a source into one or more destinations, including their schema changes. Anything that it cannot deliver exactly becomes a SchemaHold.")
@AdditionalPrinterColumn(name = "Mode", jsonPath = ".spec.source.mode")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Holds", jsonPath = ".status.openHolds", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Lag", jsonPath = ".status.behindSince", type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Last change", jsonPath = ".status.lastSync", type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[?(@.type==\"Ready\")].message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Pipeline extends CustomResource<PipelineSpec, PipelineStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;

    @Override
    protected PipelineStatus initStatus() {
        return PipelineStatus.NONE;
    }

    /** What the destinations keep this pipeline's records under. */
    public String recordId() {
        return requireNonNullElse(getSpec().id(), getMetadata().getName());
    }
}
