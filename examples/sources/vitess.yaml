# A Vitess keyspace or a PlanetScale database into PostgreSQL. docs/sources/vitess.md has the rights that the user needs.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: store
spec:
  type: vitess
  url: vitess://schemahold@vtgate.example.com:3306/store
  passwordFrom:
    secretKeyRef: {name: store, key: password}
---
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: store-reports
spec:
  type: postgres
  url: postgres://loader@reports.example.com/store
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: store
spec:
  source:
    connectionRef: {name: store}
    mode: full
    interval: 15m
    streams:
      - name: store.*
      - name: store.orders
        mode: incremental
        cursor: updated_at  # every update must set it
  destinations:
    - name: reports
      connectionRef: {name: store-reports}
      schema: store
