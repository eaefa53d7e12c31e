# It needs connections.yaml, and the grants in docs/destinations/synapse.md.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: synapse
spec:
  type: synapse
  url: synapse://schemahold@acme.sql.azuresynapse.net:1433/raw
  passwordFrom:
    secretKeyRef: {name: synapse, key: password}
  staging: https://acmestaging.blob.core.windows.net/schemahold
  keyFrom:
    secretKeyRef: {name: synapse, key: storage-key}
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: shop-to-synapse
spec:
  source:
    connectionRef: {name: shop}
    mode: cdc
    streams:
      - name: sales.*
  destinations:
    - name: synapse
      connectionRef: {name: synapse}
      stateRef: {name: state}
      schema: shop
      commitInterval: 15m
