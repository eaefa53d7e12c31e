# A SQL Server database into PostgreSQL. docs/sources/sqlserver.md has the rights that the user needs.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: erp
spec:
  type: sqlserver
  url: sqlserver://schemahold@erp.example.com:1433/erp
  passwordFrom:
    secretKeyRef: {name: erp, key: password}
  tls:
    caFrom:
      secretKeyRef: {name: erp, key: ca.crt}
---
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: erp-reports
spec:
  type: postgres
  url: postgres://loader@reports.example.com/erp
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: erp
spec:
  source:
    connectionRef: {name: erp}
    mode: full
    interval: 15m
    streams:
      - name: dbo.*
      - name: dbo.Orders
        mode: incremental
        cursor: RowVer  # a rowversion, which every write raises
  destinations:
    - name: reports
      connectionRef: {name: erp-reports}
      schema: erp
