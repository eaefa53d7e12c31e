{{- define "schemahold.policy.releases" }}
  variables:
    - name: keys
      expression: "['', '-by', '-plan', '-request', '-reason'].map(suffix, 'schemahold.dev/release' + suffix)"
    - name: after
      expression: "variables.keys.map(key, object.metadata.?annotations[?key].orValue(''))"
    - name: before
      expression: "variables.keys.map(key, oldObject == null ? '' : oldObject.metadata.?annotations[?key].orValue(''))"
    - name: annotated
      expression: "variables.after[0] != '' && variables.after != variables.before"
    - name: patched
      expression: >-
        has(object.spec.release) &&
        (oldObject == null || !has(oldObject.spec.release) || oldObject.spec.release != object.spec.release)
  validations:
    - expression: >-
        !(variables.annotated || variables.patched) ||
        authorizer.group('schemahold.dev').resource('schemaholds').namespace(request.namespace).name(request.name).check('approve').allowed()
      message: only an approver may release a hold; ask for the role {{ include "schemahold.name" . }}-approver
      reason: Forbidden
    - expression: "!variables.annotated || variables.after[1] == request.userInfo.username"
      messageExpression: "'a release names its author; add schemahold.dev/release-by=' + request.userInfo.username"
    - expression: "!variables.patched || object.spec.release.?by.orValue('') == request.userInfo.username"
      messageExpression: "'a release names its author; set spec.release.by to ' + request.userInfo.username"
{{- end }}

{{- define "schemahold.policy.git-releases" }}
  variables:
    - name: before
      expression: "oldObject == null ? [] : oldObject.spec.?releases.orValue([])"
    - name: asked
      expression: "object.spec.?releases.orValue([]).filter(entry, !(entry in variables.before))"
    - name: holds
      expression: "authorizer.group('schemahold.dev').resource('schemaholds').namespace(request.namespace)"
  validations:
    - expression: "size(variables.asked) == 0 || variables.holds.check('approve').allowed()"
      message: only an approver may add to or change spec.releases; ask for the role {{ include "schemahold.name" . }}-approver
      reason: Forbidden
    {{- if .Values.admissionPolicy.enabled }}
    - expression: >-
        variables.asked.all(entry, !has(entry.by) || entry.by == request.userInfo.username) ||
        variables.holds.check('approve-for-others').allowed()
      messageExpression: "'a release names its own author; set by to ' + request.userInfo.username + ', or leave it out'"
      reason: Forbidden
    {{- end }}
{{- end }}

{{- if .Values.admissionPolicy.enabled }}
{{- include "schemahold.policy" (dict "root" . "name" "releases" "resource" "schemaholds") }}
{{- end }}
{{- if or .Values.admissionPolicy.enabled (include "schemahold.limitsEditors" .) }}
{{- include "schemahold.policy" (dict "root" . "name" "git-releases" "resource" "pipelines") }}
{{- end }}
