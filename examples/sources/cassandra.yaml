# A Cassandra keyspace into PostgreSQL. docs/sources/cassandra.md has the rights that the user needs.
# For Amazon Keyspaces, use a URL such as cassandra://reader-at-111122223333@cassandra.eu-west-1.amazonaws.com, and no tls.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: telemetry
spec:
  type: cassandra
  url: cassandra://reader@cassandra-0.example.com,cassandra-1.example.com/telemetry?datacenter=dc1
  passwordFrom:
    secretKeyRef: {name: telemetry, key: password}
  tls:
    caFrom:
      secretKeyRef: {name: telemetry, key: ca.crt}
---
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: telemetry-reports
spec:
  type: postgres
  url: postgres://loader@reports.example.com/reports
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: telemetry
spec:
  source:
    connectionRef: {name: telemetry}
    mode: full
    interval: 1h
    streams:
      - name: telemetry.devices
      - name: telemetry.readings
        mode: incremental
        cursor: received_at
  destinations:
    - name: reports
      connectionRef: {name: telemetry-reports}
      schema: telemetry
