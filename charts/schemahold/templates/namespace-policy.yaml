{{- with .Values.watchNamespaces }}
{{- $name := include "schemahold.name" $ }}
# A namespace that is being deleted keeps the operator's Role until its last Pipeline has gone. Without the Role the
# operator could neither drop their slots nor remove their finalizers. The namespace's controller tries again by itself.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-cleanup
  labels:
    {{- include "schemahold.labels" $ | nindent 4 }}
spec:
  failurePolicy: Ignore
  paramKind: {apiVersion: schemahold.dev/v1alpha1, kind: Pipeline}
  matchConstraints:
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [roles, rolebindings]
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
  validations:
    - expression: "oldObject.metadata.name != '{{ $name }}' || !has(namespaceObject.metadata.deletionTimestamp)"
      messageExpression: "'Schemahold needs it until the Pipeline ' + params.metadata.name + ' has gone'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}-cleanup
  labels:
    {{- include "schemahold.labels" $ | nindent 4 }}
spec:
  policyName: {{ $name }}-cleanup
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
  validationActions: [Deny]
{{- end }}
