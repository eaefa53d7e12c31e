"""Answers SQL about an Iceberg catalog over HTTP. PyIceberg reads and writes the tables, and DuckDB runs the SQL on copies of them."""

import json
import re
import sys
import traceback
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import duckdb
import pyarrow.fs
import pyarrow.parquet
from pyiceberg.avro.file import AvroFile
from pyiceberg.catalog import load_catalog
from pyiceberg.io.pyarrow import PyArrowFileIO
from pyiceberg.schema import Schema
from pyiceberg.types import DoubleType, IntegerType, LongType, NestedField, StringType

TYPES = {"INTEGER": IntegerType(), "BIGINT": LongType(), "DOUBLE": DoubleType(), "VARCHAR": StringType()}


def quote(*names):
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def spell(value):
    """As PostgreSQL would."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "t" if value else "f"
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    if isinstance(value, Decimal):
        return format(value, "f")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def live_files(table):
    manifests = table.current_snapshot().manifests(table.io)
    return pyarrow.Table.from_pylist(
        [
            {
                "content": int(file.content),
                "file_format": file.file_format.name,
                "record_count": file.record_count,
                "partition": str([file.partition[i] for i in range(len(file.partition))]),
            }
            for manifest in manifests
            for file in (entry.data_file for entry in manifest.fetch_manifest_entry(table.io))
        ]
    )


# What SQL can name, by what follows a table's name.
def comments(table):
    """The table's comment, and then each column's."""
    texts = [table.properties.get("comment")] + [field.doc for field in table.schema().fields]
    return pyarrow.table({"place": list(range(len(texts))), "text": pyarrow.array(texts, pyarrow.string())})


VIEWS = {
    "": lambda table: table.scan().to_arrow(),
    "$files": live_files,
    "$snapshots": lambda table: table.inspect.snapshots(),
    "$comments": comments,
}


def copies(catalog, schema, sql):
    """A DuckDB with a copy of each table that the SQL may name, and those tables."""
    db = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    db.execute(f"SET TimeZone = 'UTC'; CREATE SCHEMA {quote(schema)}; USE {quote(schema)}")
    tables = {}
    for namespace in catalog.list_namespaces():
        for name in catalog.list_tables(namespace):
            if re.search(r"(?<!\w)" + re.escape(name[1].replace('"', '""')) + r"(?!\w)", sql):
                tables[name] = catalog.load_table(name)
                db.execute(f"CREATE SCHEMA IF NOT EXISTS {quote(name[0])}")
                for suffix, read in VIEWS.items():
                    if not suffix or name[1] + suffix in sql:
                        db.register("rows", read(tables[name]))
                        db.execute(f"CREATE TABLE {quote(name[0], name[1] + suffix)} AS FROM rows")
    return db, tables


def query(catalog, schema, sql):
    db, _ = copies(catalog, schema, sql)
    with db:
        return [[spell(value) for value in row] for row in db.execute(sql).fetchall()]


def shapes(db):
    found = {}
    for schema, table, column, kind in db.execute(
        "SELECT schema_name, table_name, column_name, data_type FROM duckdb_columns() "
        "WHERE NOT internal AND database_name = 'memory' ORDER BY column_index"
    ).fetchall():
        found.setdefault((schema, table), {})[column] = kind
    return found


def create(catalog, db, name, columns):
    key = [
        row[0]
        for row in db.execute(
            "SELECT unnest(constraint_column_names) FROM duckdb_constraints() "
            "WHERE constraint_type = 'PRIMARY KEY' AND table_name = ?",
            [name[1]],
        ).fetchall()
    ]
    fields = [NestedField(i, column, TYPES[kind], column in key) for i, (column, kind) in enumerate(columns.items(), 1)]
    catalog.create_namespace_if_not_exists(name[0])
    return catalog.create_table(name, Schema(*fields, identifier_field_ids=[f.field_id for f in fields if f.required]))


def alter(table, before, after):
    with table.update_schema() as update:
        for column in before:
            if before[column] != after.get(column):
                update.delete_column(column)
    with table.update_schema() as update:
        for column, kind in after.items():
            if kind != before.get(column):
                update.add_column(column, TYPES[kind])


def execute(catalog, schema, sql):
    """Runs it on the copies, and then makes the tables like those."""
    db, tables = copies(catalog, schema, sql)
    with db:
        before = shapes(db)
        # DuckDB's ALTER TABLE takes one action.
        db.execute(re.sub(r"^(ALTER TABLE \w+)( ADD [^,]*),( ADD )", r"\1\2; \1\3", sql))
        after = shapes(db)
        for name in before.keys() - after.keys():
            catalog.drop_table(name)
        for name, columns in after.items():
            table = tables.get(name) or create(catalog, db, name, columns)
            alter(table, before.get(name, columns), columns)
            shape = table.schema().as_arrow()
            rows = db.execute(f"FROM {quote(*name)}").to_arrow_table().select(shape.names).cast(shape)
            if rows.to_pylist() != table.scan().to_arrow().to_pylist():
                table.overwrite(rows)
    return []


def columns(catalog, schema, table):
    if not catalog.table_exists((schema, table)):
        return []
    return [[field.name, str(field.field_type)] for field in catalog.load_table((schema, table)).schema().fields]


def files(catalog, _schema, directory):
    """All that the files under a directory say, whether or not a snapshot has them."""
    io = PyArrowFileIO(catalog.properties)
    scheme, host, root = io.parse_location(directory)
    texts = []
    for found in io.fs_by_scheme(scheme, host).get_file_info(pyarrow.fs.FileSelector(root, True, recursive=True)):
        file = io.new_input(f"{scheme}://{found.path}")
        if found.extension == "avro":
            with AvroFile(file) as records:
                texts.extend(str(record) for record in records)
        elif found.extension in ("parquet", "json"):
            with file.open() as data:
                texts.append(str(data.read() if found.extension == "json" else pyarrow.parquet.read_table(data).to_pydict()))
    return [texts]


def script(catalog, schema, source):
    """Runs Python, which has the catalog and leaves its answer in `rows`."""
    names = {"catalog": catalog, "schema": schema, "rows": []}
    exec(source, names)
    return [[spell(value) for value in row] for row in names["rows"]]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        action = {each.__name__: each for each in (query, execute, columns, files, script)}[request["action"]]
        try:
            with load_catalog("schemahold", **request["catalog"]) as catalog:
                status, answer = 200, json.dumps(action(catalog, request["schema"], request["argument"]))
        except Exception:
            status, answer = 500, traceback.format_exc(limit=0)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(answer.encode())


server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
print("ready", flush=True)
server.serve_forever()
