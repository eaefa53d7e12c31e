package dev.schemahold.api.request;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.schemahold.api.Names;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Names.GROUP)
@Version(Names.VERSION)
@ShortNames("shresync")
@JsonClassDescription(
        "Asks the operator to read a table from the source again, once. A resync of a whole table rebuilds it with the source's current columns, which removes kept columns and column versions.")
@AdditionalPrinterColumn(name = "Pipeline", jsonPath = ".spec.pipeline")
@AdditionalPrinterColumn(name = "Stream", jsonPath = ".spec.stream")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class PipelineResync extends CustomResource<ResyncSpec, RequestStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;

    @Override
    protected RequestStatus initStatus() {
        return RequestStatus.NONE;
    }
}
