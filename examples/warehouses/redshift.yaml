# It needs connections.yaml, and the grants in docs/destinations/redshift.md.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: redshift
spec:
  type: redshift
  url: redshift://schemahold@analytics.abc123.eu-west-1.redshift.amazonaws.com:5439/raw?iamRole=default
  passwordFrom:
    secretKeyRef: {name: redshift, key: password}
  staging: s3://acme-staging/schemahold
  s3:
    accessKeyIdFrom:
      secretKeyRef: {name: redshift, key: access-key-id}
    secretAccessKeyFrom:
      secretKeyRef: {name: redshift, key: secret-access-key}
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: shop-to-redshift
spec:
  source:
    connectionRef: {name: shop}
    mode: cdc
    streams:
      - name: sales.*
  destinations:
    - name: redshift
      connectionRef: {name: redshift}
      stateRef: {name: state}
      schema: shop
      commitInterval: 15m
