# In the manner of Stitch: a Singer tap is the source, and the data decides the shape. Each value goes to the column
# for its type, such as age and age__do, a longer string widens its column, and new columns are null in old rows.
#   schemahold singer stitch < examples/singer/customers.jsonl
apiVersion: schemahold.dev/v1alpha1
kind: Pipeline
metadata:
  name: stitch
spec:
  schemaPolicy: version
  source:
    mode: singer
    streams:
      - name: "*"
  destinations:
    - name: warehouse
      connectionRef: {name: warehouse}
      schema: stitch
      versioning: type
      typeChanges: allow
