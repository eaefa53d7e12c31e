package dev.schemahold.api.hold;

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
@ShortNames({"hold", "holds"})
@Categories(Names.CATEGORY)
@JsonClassDescription(
        "Shows a schema change, or a set of values, that waits for a person to decide what to do. The hold itself is in the state store, so deleting this resource loses nothing. To decide, set the annotation schemahold.dev/release or the field spec.release.")
@AdditionalPrinterColumn(name = "Pipeline", jsonPath = ".spec.pipeline")
@AdditionalPrinterColumn(name = "Destination", jsonPath = ".spec.destination")
@AdditionalPrinterColumn(name = "Stream", jsonPath = ".spec.stream")
@AdditionalPrinterColumn(name = "Column", jsonPath = ".spec.changes[0].column")
@AdditionalPrinterColumn(name = "Change", jsonPath = ".spec.changes[0].kind")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(name = "Held", jsonPath = ".status.heldValues", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class SchemaHold extends CustomResource<HoldSpec, HoldStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;

    @Override
    protected HoldStatus initStatus() {
        return HoldStatus.NONE;
    }
}
