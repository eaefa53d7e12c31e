# A CockroachDB database into PostgreSQL. docs/sources/cockroachdb.md has the rights that the user needs.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: ledger
spec:
  type: cockroachdb
  url: cockroachdb://schemahold@ledger.example.com:26257/ledger
  passwordFrom:
    secretKeyRef: {name: ledger, key: password}
  tls:
    caFrom:
      secretKeyRef: {name: ledger, key: ca.crt}
---
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: ledger-reports
spec:
  type: postgres
  url: postgres://loader@reports.example.com/ledger
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: ledger
spec:
  source:
    connectionRef: {name: ledger}
    mode: full
    interval: 15m
    streams:
      - name: public.*
      - name: public.entries
        mode: incremental
        cursor: updated_at  # every update must set it
  destinations:
    - name: reports
      connectionRef: {name: ledger-reports}
      schema: ledger
