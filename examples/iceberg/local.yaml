# Iceberg tables in a directory, with no server but the source. Put in your own URL and path, and run:
#   schemahold sync -f examples/iceberg/local.yaml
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
  name: lake
spec:
  type: iceberg
  url: sqlite:///data/lake/catalog.db
  warehouse: file:///data/lake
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
      - name: sales.customers
        partitionBy: [month(updated_at), "bucket(16, id)"]
  destinations:
    - name: lake
      connectionRef: {name: lake}
