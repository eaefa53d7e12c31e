# Iceberg tables in S3 under a REST catalog. The Connections shop and warehouse are in ../connections.yaml, and
# warehouse keeps the positions and the held values.
#   kubectl create secret generic lake --from-literal=client-secret=... --from-literal=key-id=... --from-literal=key=...
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: lake
spec:
  type: iceberg
  # The user is the OAuth client's id.
  url: https://schemahold@catalog.example.com/api/catalog
  passwordFrom:
    secretKeyRef: {name: lake, key: client-secret}
  warehouse: s3://lake/shop
  # Leave the key out where the catalog hands out credentials.
  s3:
    region: eu-west-1
    accessKeyIdFrom:
      secretKeyRef: {name: lake, key: key-id}
    secretAccessKeyFrom:
      secretKeyRef: {name: lake, key: key}
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: lake
spec:
  source:
    connectionRef: {name: shop}
    mode: cdc
    streams:
      - name: sales.*
      - name: sales.customers
        partitionBy: [month(updated_at)]
  destinations:
    - name: lake
      connectionRef: {name: lake}
      stateRef: {name: warehouse}
      schema: shop
      commitInterval: 5m
      iceberg: {formatVersion: 2, writeMode: mergeOnRead}
