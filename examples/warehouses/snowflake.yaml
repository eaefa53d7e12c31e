# It needs connections.yaml, and the grants in docs/destinations/snowflake.md.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: snowflake
spec:
  type: snowflake
  url: snowflake://schemahold@acme-analytics/raw?warehouse=loading&role=schemahold
  keyFrom:
    secretKeyRef: {name: snowflake, key: rsa_key.p8}
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: shop-to-snowflake
spec:
  source:
    connectionRef: {name: shop}
    mode: cdc
    streams:
      - name: sales.*
  destinations:
    - name: snowflake
      connectionRef: {name: snowflake}
      stateRef: {name: state}
      schema: shop
      commitInterval: 15m
