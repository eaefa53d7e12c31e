# An Oracle schema into PostgreSQL. docs/sources/oracle.md has the rights that the user needs.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: billing
spec:
  type: oracle
  url: oracle://schemahold@billing.example.com:2484/BILLING
  passwordFrom:
    secretKeyRef: {name: billing, key: password}
  tls:
    caFrom:
      secretKeyRef: {name: billing, key: ca.crt}
---
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: billing-reports
spec:
  type: postgres
  url: postgres://loader@reports.example.com/billing
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: billing
spec:
  source:
    connectionRef: {name: billing}
    mode: full
    interval: 15m
    streams:
      - name: BILLING.*
      - name: BILLING.INVOICES
        mode: incremental
        cursor: UPDATED_AT  # every update must set it
  destinations:
    - name: reports
      connectionRef: {name: billing-reports}
      schema: billing
