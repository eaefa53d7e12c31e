# Runs a tap into the Pipeline of ../stitch.yaml every half hour. The Dockerfile beside this builds the image, and the
# Secret tap-config has the tap's config.json.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: stitch
spec:
  schedule: "*/30 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          serviceAccountName: stitch
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: tap
              image: registry.example.com/schemahold-tap-github:0.1.0
              workingDir: /tmp
              # Schemahold starts the tap, adds --state, and fails the Job if the tap fails.
              command: [schemahold, singer, stitch, --, tap-github, --config, /etc/tap/config.json]
              resources:
                requests: {cpu: 500m, memory: 1Gi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: config, mountPath: /etc/tap, readOnly: true}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: config, secret: {secretName: tap-config}}
            - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: stitch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: stitch
rules:
  - {apiGroups: [schemahold.dev], resources: [pipelines], verbs: [list]}
  - {apiGroups: [schemahold.dev], resources: [connections], resourceNames: [warehouse], verbs: [get]}
  - {apiGroups: [""], resources: [secrets], resourceNames: [warehouse-db], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stitch
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: stitch}
subjects:
  - {kind: ServiceAccount, name: stitch}
