# In the manner of OpenETL: new columns arrive by themselves, and a type change waits for a person.
# Values that no longer fit are held cell by cell, and the rest of each row keeps flowing.
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: shop
spec:
  schemaPolicy: accept
  source:
    connectionRef: {name: shop}
    mode: incremental
    interval: 1m
    streams:
      - name: docs_source.orders
        cursor: updated_at
        quarantine: cell
  destinations:
    - name: warehouse
      connectionRef: {name: warehouse}
      schema: docs_target
      typeChanges: refuse
