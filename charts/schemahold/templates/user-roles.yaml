{{- if .Values.userRoles }}
{{- range $role := list "viewer" "editor" "approver" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "schemahold.name" $ }}-{{ $role }}
  labels:
    {{- include "schemahold.labels" $ | nindent 4 }}
rules:
  - apiGroups: [schemahold.dev]
    resources: [connections, pipelines, schemaholds]
    verbs: [get, list, watch]
  {{- if eq $role "editor" }}
  - apiGroups: [schemahold.dev]
    resources: [connections, pipelines]
    verbs: [create, update, patch, delete]
  {{- else if eq $role "approver" }}
  # The admission policies ask for the verb approve.
  - apiGroups: [schemahold.dev]
    resources: [schemaholds]
    verbs: [update, patch, approve]
  {{- end }}
{{- end }}
{{- end }}
