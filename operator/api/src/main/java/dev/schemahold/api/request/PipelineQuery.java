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
@ShortNames("shquery")
@JsonClassDescription(
        "Asks the operator for the plan, the history, the status or a verification of one destination. The commands with those names create this resource, read the answer and delete it.")
@AdditionalPrinterColumn(name = "Pipeline", jsonPath = ".spec.pipeline")
@AdditionalPrinterColumn(name = "Type", jsonPath = ".spec.type")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class PipelineQuery extends CustomResource<QuerySpec, RequestStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;

    @Override
    protected RequestStatus initStatus() {
        return RequestStatus.NONE;
    }
}
