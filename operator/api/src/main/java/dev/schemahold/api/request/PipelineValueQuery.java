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
@ShortNames("shvalues")
@JsonClassDescription(
        "Asks the operator for the values that a hold keeps back, or for the keys of rows that differ. Anyone who may create this resource can see those values.")
@AdditionalPrinterColumn(name = "Pipeline", jsonPath = ".spec.pipeline")
@AdditionalPrinterColumn(name = "Type", jsonPath = ".spec.type")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class PipelineValueQuery extends CustomResource<ValueQuerySpec, RequestStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;

    @Override
    protected RequestStatus initStatus() {
        return RequestStatus.NONE;
    }
}
