# The tables that a running Debezium connector sends to Kafka, into PostgreSQL. docs/sources/kafka.md has the connector's settings.
# The URL's path is the connector's topic.prefix. For Avro, add &registry=https://registry.example.com.
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: shop-events
spec:
  type: kafka
  url: kafka://reader@kafka-0.example.com:9093,kafka-1.example.com:9093/shop?signalTopic=shop-signals
  passwordFrom:
    secretKeyRef: {name: shop-events, key: password}
  tls:
    caFrom:
      secretKeyRef: {name: shop-events, key: ca.crt}
---
apiVersion: schemahold.dev/v1alpha1
kind: Connection
metadata:
  name: shop-events-reports
spec:
  type: postgres
  url: postgres://loader@reports.example.com/reports
---
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: shop-events
spec:
  source:
    connectionRef: {name: shop-events}
    mode: cdc
    streams:
      - name: public.*
  destinations:
    - name: reports
      connectionRef: {name: shop-events-reports}
      schema: shop
