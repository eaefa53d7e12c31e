# It needs connections.yaml, and the grants in docs/destinations/bigquery.md.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: bigquery
spec:
  type: bigquery
  url: bigquery://acme-analytics?location=EU
  keyFrom:
    secretKeyRef: {name: bigquery, key: key.json}
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: shop-to-bigquery
spec:
  source:
    connectionRef: {name: shop}
    mode: cdc
    streams:
      - name: sales.*
  destinations:
    - name: bigquery
      connectionRef: {name: bigquery}
      stateRef: {name: state}
      schema: shop
      commitInterval: 15m
