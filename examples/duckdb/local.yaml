# A DuckDB file, with its state in a SQLite file beside it. Put in your own URL and paths, and run:
#   schemahold sync -f examples/duckdb/local.yaml
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: shop
spec:
  type: postgres
  url: postgres://app@localhost/shop
---
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: local
spec:
  type: duckdb
  url: duckdb:///data/shop.duckdb
---
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: state
spec:
  type: sqlite
  url: sqlite:///data/shop.state.db
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: shop
spec:
  source:
    connectionRef: {name: shop}
    mode: cdc
    streams:
      - name: sales.*
  destinations:
    - name: local
      connectionRef: {name: local}
      stateRef: {name: state}
      schema: main
      commitInterval: 10s
