package dev.schemahold.api.connection;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.schemahold.api.Names;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

@Group(Names.GROUP)
@Version(Names.VERSION)
@ShortNames("shconn")
@Categories(Names.CATEGORY)
@JsonClassDescription(
        "Says how to reach one database. Pipelines in the same namespace use it as a source, a destination or a state store.")
@AdditionalPrinterColumn(name = "Type", jsonPath = ".spec.type")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Server", jsonPath = ".status.server")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[?(@.type==\"Ready\")].message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Connection extends CustomResource<ConnectionSpec, ConnectionStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;

    @Override
    protected ConnectionStatus initStatus() {
        return new ConnectionStatus(-1, List.of(), null, List.of());
    }
}
