CREATE SCHEMA _schemahold;
CREATE TABLE _schemahold.columns (
    table_id text NOT NULL,
    column_id bigint NOT NULL,
    flow text NOT NULL,
    table_schema text NOT NULL,
    table_name text NOT NULL,
    column_name text NOT NULL,
    hold text
);
CREATE TABLE _schemahold.flows (
    flow text NOT NULL,
    state text NOT NULL
);
CREATE TABLE _schemahold.format (
    version bigint NOT NULL
);
CREATE TABLE _schemahold.held_values (
    table_id text NOT NULL,
    row_id text NOT NULL,
    column_id bigint NOT NULL,
    role text NOT NULL,
    copies bigint NOT NULL,
    size bigint NOT NULL,
    state text NOT NULL,
    whole_row boolean NOT NULL,
    row_key text NOT NULL,
    source_type text NOT NULL,
    digest text NOT NULL,
    value bytea
);
CREATE TABLE _schemahold.stale_columns (
    flow text NOT NULL,
    table_id text NOT NULL,
    column_id bigint NOT NULL,
    table_schema text NOT NULL,
    table_name text NOT NULL,
    column_name text NOT NULL,
    state text NOT NULL,
    hold text,
    row_key text NOT NULL,
    whole_row boolean NOT NULL
);
CREATE VIEW _schemahold.held_cells AS
 SELECT columns.flow,
    columns.table_schema,
    columns.table_name,
    columns.column_name,
    held_values.row_key,
    held_values.whole_row,
    columns.hold
   FROM (_schemahold.held_values
     JOIN _schemahold.columns USING (table_id, column_id))
  WHERE (held_values.state = 'held'::text)
UNION ALL
 SELECT stale_columns.flow,
    stale_columns.table_schema,
    stale_columns.table_name,
    stale_columns.column_name,
    stale_columns.row_key,
    stale_columns.whole_row,
    stale_columns.hold
   FROM _schemahold.stale_columns
  WHERE (stale_columns.state = 'held'::text);
CREATE TABLE _schemahold.history (
    flow text NOT NULL,
    id text NOT NULL,
    entry text NOT NULL
);
CREATE TABLE _schemahold.intents (
    table_id text NOT NULL,
    state text NOT NULL
);
CREATE TABLE _schemahold.leases (
    flow text NOT NULL,
    epoch bigint NOT NULL
);
CREATE TABLE _schemahold.orders (
    flow text NOT NULL,
    id text NOT NULL,
    state text NOT NULL
);
CREATE TABLE _schemahold.owners (
    table_schema text NOT NULL,
    table_name text NOT NULL,
    flow text NOT NULL,
    table_id text NOT NULL
);
CREATE TABLE _schemahold.requests (
    flow text NOT NULL,
    hold text NOT NULL,
    route text NOT NULL,
    request text NOT NULL
);
CREATE TABLE _schemahold.sources (
    flow text NOT NULL,
    table_id text NOT NULL,
    state text NOT NULL
);
CREATE TABLE _schemahold.spool (
    table_id text NOT NULL,
    seq bigint NOT NULL,
    batch bigint NOT NULL,
    entry bytea NOT NULL
);
CREATE TABLE _schemahold.statuses (
    flow text NOT NULL,
    state text NOT NULL
);
CREATE TABLE _schemahold.tables (
    flow text NOT NULL,
    table_id text NOT NULL,
    state text NOT NULL
);
CREATE TABLE public.cells (
    id integer NOT NULL,
    n smallint
);
CREATE TABLE public.queued (
    id integer NOT NULL,
    s text
);
CREATE TABLE public.whole (
    k text NOT NULL,
    id integer NOT NULL,
    n smallint,
    s text
);
CREATE TABLE public.wide (
    id integer NOT NULL,
    n integer
);
INSERT INTO _schemahold.columns VALUES ('j9h48jm7267r3gpw', 1, 'shop/warehouse', 'public', 'cells', 'id', NULL);
INSERT INTO _schemahold.columns VALUES ('j9h48jm7267r3gpw', 2, 'shop/warehouse', 'public', 'cells', 'n', 'shop-cells-n-7d6w88');
INSERT INTO _schemahold.columns VALUES ('mn7p7bjtf4qwldxd', 2, 'shop/warehouse', 'public', 'whole', 'id', NULL);
INSERT INTO _schemahold.columns VALUES ('mn7p7bjtf4qwldxd', 1, 'shop/warehouse', 'public', 'whole', 'k', NULL);
INSERT INTO _schemahold.columns VALUES ('mn7p7bjtf4qwldxd', 4, 'shop/warehouse', 'public', 'whole', 's', NULL);
INSERT INTO _schemahold.columns VALUES ('mn7p7bjtf4qwldxd', 3, 'shop/warehouse', 'public', 'whole', 'n', 'shop-whole-n-ds6vfq');
INSERT INTO _schemahold.columns VALUES ('gjr8v4bqhzp53pr2', 2, 'shop/warehouse', 'public', 'wide', 'n', 'shop-wide-n-bmjpbb');
INSERT INTO _schemahold.columns VALUES ('gjr8v4bqhzp53pr2', 1, 'shop/warehouse', 'public', 'wide', 'id', NULL);
INSERT INTO _schemahold.flows VALUES ('shop/warehouse', '{"capture":{"server":"postgres:7725469478844311700:16387","moved":false,"name":"schemahold_shop_warehouse_pvxx62","position":"7725469478844311700:1:16585:0/17F0910-0/17F0940@852041233246905:0/17F0940","patterns":["public.wide","public.whole","public.cells","public.queued"],"excluded":[]},"holds":[{"name":"shop-warehouse-source-6zxf3r","finding":{"subject":"source","scope":"PIPELINE","changes":[{"kind":"SERVER_CHANGED","column":null,"from":null,"to":null}],"message":"the source is a different server or database than before. If that is a mistake, correct the Connection. If not, run this on the earlier one, which still keeps its log for this pipeline: SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ''schemahold_shop_warehouse_pvxx62'' AND database = current_database(); DROP PUBLICATION IF EXISTS \"schemahold_shop_warehouse_pvxx62\"","column":0,"lazy":false,"actions":["RESYNC"],"setting":""},"options":[{"action":"RESYNC","effect":"Goes on from what the source has now, and reads every table again. Tables, their columns and their holds stay.","sql":[],"hazards":[{"code":"READS_SOURCE","message":"Reads every row of every table"},{"code":"REMOVES_DATA","message":"In cdc and full streams, removes the rows and held values that the source no longer has"}]}],"openedAt":"2026-09-29T12:00:00.123456Z","shownAt":"2026-09-29T12:00:00.123456Z","state":"HELD","outcome":null,"request":null,"answered":{},"granted":null,"closedAt":null}],"counts":{},"decided":[]}');
INSERT INTO _schemahold.format VALUES (2);
INSERT INTO _schemahold.held_values VALUES ('j9h48jm7267r3gpw', 'n012', 2, 'cause', 1, 165, 'held', false, '{"id":"2"}', 'integer', '', '\x3730303032');
INSERT INTO _schemahold.held_values VALUES ('mn7p7bjtf4qwldxd', '4c456b7406122a894b5707eb71c1d6ba', 1, 'companion', 1, 163, 'held', true, '{"k":"é\"","id":"1"}', 'text', '', '\xc3a922');
INSERT INTO _schemahold.held_values VALUES ('mn7p7bjtf4qwldxd', '4c456b7406122a894b5707eb71c1d6ba', 2, 'companion', 1, 161, 'held', true, '{"k":"é\"","id":"1"}', 'integer', '', '\x31');
INSERT INTO _schemahold.held_values VALUES ('mn7p7bjtf4qwldxd', '4c456b7406122a894b5707eb71c1d6ba', 3, 'cause', 1, 165, 'held', true, '{"k":"é\"","id":"1"}', 'integer', '', '\x3730303031');
INSERT INTO _schemahold.held_values VALUES ('mn7p7bjtf4qwldxd', '4c456b7406122a894b5707eb71c1d6ba', 4, 'companion', 1, 166, 'held', true, '{"k":"é\"","id":"1"}', 'text', '', '\xc3bcf09f9880');
INSERT INTO _schemahold.held_values VALUES ('j9h48jm7267r3gpw', 'n013', 2, 'cause', 1, 165, 'held', false, '{"id":"3"}', 'integer', '', '\x3730303033');
INSERT INTO _schemahold.held_values VALUES ('j9h48jm7267r3gpw', 'n014', 2, 'cause', 1, 165, 'held', false, '{"id":"4"}', 'integer', '', '\x3730303034');
INSERT INTO _schemahold.held_values VALUES ('mn7p7bjtf4qwldxd', '4897234280c726d4b703226cf0cbe1bf', 1, 'companion', 1, 161, 'held', true, '{"k":"b","id":"2"}', 'text', '', '\x62');
INSERT INTO _schemahold.held_values VALUES ('mn7p7bjtf4qwldxd', '4897234280c726d4b703226cf0cbe1bf', 2, 'companion', 1, 161, 'held', true, '{"k":"b","id":"2"}', 'integer', '', '\x32');
INSERT INTO _schemahold.held_values VALUES ('mn7p7bjtf4qwldxd', '4897234280c726d4b703226cf0cbe1bf', 3, 'cause', 1, 165, 'held', true, '{"k":"b","id":"2"}', 'integer', '', '\x3730303032');
INSERT INTO _schemahold.held_values VALUES ('mn7p7bjtf4qwldxd', '4897234280c726d4b703226cf0cbe1bf', 4, 'companion', 1, 160, 'held', true, '{"k":"b","id":"2"}', 'text', '', NULL);
INSERT INTO _schemahold.held_values VALUES ('gjr8v4bqhzp53pr2', 'n012', 2, 'cause', 1, 170, 'held', false, '{"id":"2"}', 'bigint', '', '\x35303030303030303032');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '001790683200123456p3jq', '{"id":"001790683200123456p3jq","at":"2026-09-29T12:00:00.123Z","kind":"TABLE_CREATED","stream":"public.cells","hold":null,"message":"Created public.cells","changes":[{"kind":"TABLE_ADDED","column":null,"from":null,"to":"public.cells"}],"sql":["CREATE SCHEMA IF NOT EXISTS \"public\"","CREATE TABLE \"public\".\"cells\" (\"id\" integer NOT NULL, \"n\" smallint, PRIMARY KEY (\"id\"))"],"request":null}');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '0017906832001234577m34', '{"id":"0017906832001234577m34","at":"2026-09-29T12:00:00.123Z","kind":"TABLE_CREATED","stream":"public.queued","hold":null,"message":"Created public.queued","changes":[{"kind":"TABLE_ADDED","column":null,"from":null,"to":"public.queued"}],"sql":["CREATE SCHEMA IF NOT EXISTS \"public\"","CREATE TABLE \"public\".\"queued\" (\"id\" integer NOT NULL, \"s\" text, PRIMARY KEY (\"id\"))"],"request":null}');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '001790683200123458vpgv', '{"id":"001790683200123458vpgv","at":"2026-09-29T12:00:00.123Z","kind":"TABLE_CREATED","stream":"public.whole","hold":null,"message":"Created public.whole","changes":[{"kind":"TABLE_ADDED","column":null,"from":null,"to":"public.whole"}],"sql":["CREATE SCHEMA IF NOT EXISTS \"public\"","CREATE TABLE \"public\".\"whole\" (\"k\" text NOT NULL, \"id\" integer NOT NULL, \"n\" smallint, \"s\" text, PRIMARY KEY (\"k\", \"id\"))"],"request":null}');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '001790683200123459j6g5', '{"id":"001790683200123459j6g5","at":"2026-09-29T12:00:00.123Z","kind":"TABLE_CREATED","stream":"public.wide","hold":null,"message":"Created public.wide","changes":[{"kind":"TABLE_ADDED","column":null,"from":null,"to":"public.wide"}],"sql":["CREATE SCHEMA IF NOT EXISTS \"public\"","CREATE TABLE \"public\".\"wide\" (\"id\" integer NOT NULL, \"n\" integer, PRIMARY KEY (\"id\"))"],"request":null}');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '0017906832001234604fvt', '{"id":"0017906832001234604fvt","at":"2026-09-29T12:00:00.123Z","kind":"HOLD_OPENED","stream":"public.cells","hold":"shop-cells-n-7d6w88","message":"values of n (integer) do not fit smallint","changes":[{"kind":"VALUE_DOES_NOT_FIT","column":"n","from":"integer","to":"smallint"}],"sql":[],"request":null}');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '001790683200123461zx83', '{"id":"001790683200123461zx83","at":"2026-09-29T12:00:00.123Z","kind":"HOLD_OPENED","stream":"public.whole","hold":"shop-whole-n-ds6vfq","message":"values of n (integer) do not fit smallint","changes":[{"kind":"VALUE_DOES_NOT_FIT","column":"n","from":"integer","to":"smallint"}],"sql":[],"request":null}');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '001790683200123462d4hg', '{"id":"001790683200123462d4hg","at":"2026-09-29T12:00:00.123Z","kind":"HOLD_OPENED","stream":"public.queued","hold":"shop-queued-wx7txl","message":"c was added as integer, and the schemaPolicy is block","changes":[{"kind":"COLUMN_ADDED","column":"c","from":null,"to":"integer"}],"sql":[],"request":null}');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '001790683200123463wjjc', '{"id":"001790683200123463wjjc","at":"2026-09-29T12:00:00.123Z","kind":"HOLD_OPENED","stream":"public.wide","hold":"shop-wide-n-bmjpbb","message":"n changed from integer to bigint, and warehouse refuses type changes","changes":[{"kind":"TYPE_WIDENED","column":"n","from":"integer","to":"bigint"}],"sql":[],"request":null}');
INSERT INTO _schemahold.history VALUES ('shop/warehouse', '001790683200123464dvfw', '{"id":"001790683200123464dvfw","at":"2026-09-29T12:00:00.123Z","kind":"HOLD_OPENED","stream":null,"hold":"shop-warehouse-source-6zxf3r","message":"the source is a different server or database than before. If that is a mistake, correct the Connection. If not, run this on the earlier one, which still keeps its log for this pipeline: SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ''schemahold_shop_warehouse_pvxx62'' AND database = current_database(); DROP PUBLICATION IF EXISTS \"schemahold_shop_warehouse_pvxx62\"","changes":[{"kind":"SERVER_CHANGED","column":null,"from":null,"to":null}],"sql":[],"request":null}');
INSERT INTO _schemahold.leases VALUES ('shop/warehouse', 2);
INSERT INTO _schemahold.owners VALUES ('public', 'cells', 'shop/warehouse', 'j9h48jm7267r3gpw');
INSERT INTO _schemahold.owners VALUES ('public', 'queued', 'shop/warehouse', 'qxsqqkmzzcgsbvkc');
INSERT INTO _schemahold.owners VALUES ('public', 'whole', 'shop/warehouse', 'mn7p7bjtf4qwldxd');
INSERT INTO _schemahold.owners VALUES ('public', 'wide', 'shop/warehouse', 'gjr8v4bqhzp53pr2');
INSERT INTO _schemahold.sources VALUES ('shop/warehouse', 'j9h48jm7267r3gpw', '{"id":"j9h48jm7267r3gpw","stream":{"schema":"public","name":"cells"},"later":false,"shape":{"id":"16388","name":{"schema":"public","name":"cells"},"columns":[{"id":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":2,"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]}],"key":[1],"storage":"2;r;16388:16388:;1:757:NULL:,2:757:NULL:;"},"treatments":["",""],"pins":{"ids":{"n":[2]},"suspects":{},"resembles":null},"doubtful":[],"link":"LOG","gone":false,"detached":false,"spooled":{"entries":0,"changes":0,"bytes":0}}');
INSERT INTO _schemahold.sources VALUES ('shop/warehouse', 'mn7p7bjtf4qwldxd', '{"id":"mn7p7bjtf4qwldxd","stream":{"schema":"public","name":"whole"},"later":false,"shape":{"id":"16394","name":{"schema":"public","name":"whole"},"columns":[{"id":1,"name":"k","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"logged":true,"formerly":[]},{"id":2,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":3,"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":4,"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"logged":true,"formerly":[]}],"key":[1,2],"storage":"4;r;16394:16394:;1:757:NULL:,2:757:NULL:,3:757:NULL:,4:757:NULL:;"},"treatments":["","","",""],"pins":{"ids":{"n":[3]},"suspects":{},"resembles":null},"doubtful":[],"link":"LOG","gone":false,"detached":false,"spooled":{"entries":0,"changes":0,"bytes":0}}');
INSERT INTO _schemahold.sources VALUES ('shop/warehouse', 'gjr8v4bqhzp53pr2', '{"id":"gjr8v4bqhzp53pr2","stream":{"schema":"public","name":"wide"},"later":false,"shape":{"id":"16403","name":{"schema":"public","name":"wide"},"columns":[{"id":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":2,"name":"n","type":{"dialect":"postgres","sql":"bigint","values":{"kind":"Whole","min":-9223372036854775808,"max":9223372036854775807},"limit":""},"logged":true,"formerly":[]}],"key":[1],"storage":"2;r;16403:16619:;1:757:NULL:,2:783:NULL:;"},"treatments":["",""],"pins":{"ids":{},"suspects":{},"resembles":null},"doubtful":[],"link":"LOG","gone":false,"detached":false,"spooled":{"entries":3,"changes":1,"bytes":1369}}');
INSERT INTO _schemahold.sources VALUES ('shop/warehouse', 'qxsqqkmzzcgsbvkc', '{"id":"qxsqqkmzzcgsbvkc","stream":{"schema":"public","name":"queued"},"later":false,"shape":{"id":"16409","name":{"schema":"public","name":"queued"},"columns":[{"id":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":2,"name":"t","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"logged":true,"formerly":[]},{"id":3,"name":"c","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]}],"key":[1],"storage":"3;r;16409:16409:;1:757:NULL:,2:785:NULL:,3:784:NULL:;"},"treatments":["","",""],"pins":{"ids":{},"suspects":{},"resembles":null},"doubtful":[],"link":"LOG","gone":false,"detached":false,"spooled":{"entries":4,"changes":4,"bytes":1839}}');
INSERT INTO _schemahold.spool VALUES ('qxsqqkmzzcgsbvkc', 1, 0, '\x52000337383449ffffffff0000000300000001340000000566c3b675720000000134000044000000030000000131fffffffefffffffeffffffff000337383555000000030000000132fffffffefffffffe0000000300000001350000000374776fffffffff');
INSERT INTO _schemahold.spool VALUES ('qxsqqkmzzcgsbvkc', 2, 0, '\x4e7b226e6f74696365223a7b227368617065223a7b226964223a223136343039222c226e616d65223a7b22736368656d61223a227075626c6963222c226e616d65223a22717565756564227d2c22636f6c756d6e73223a5b7b226964223a312c226e616d65223a226964222c2274797065223a7b226469616c656374223a22706f737467726573222c2273716c223a22696e7465676572222c2276616c756573223a7b226b696e64223a2257686f6c65222c226d696e223a2d323134373438333634382c226d6178223a323134373438333634377d2c226c696d6974223a22227d2c226c6f67676564223a747275652c22666f726d65726c79223a5b5d7d2c7b226964223a322c226e616d65223a2274222c2274797065223a7b226469616c656374223a22706f737467726573222c2273716c223a2274657874222c2276616c756573223a7b226b696e64223a2243686172616374657273222c226c656e677468223a6e756c6c2c22706164646564223a66616c73652c226e756c223a66616c73652c226279746573223a6e756c6c7d2c226c696d6974223a22227d2c226c6f67676564223a747275652c22666f726d65726c79223a5b5d7d2c7b226964223a332c226e616d65223a2263222c2274797065223a7b226469616c656374223a22706f737467726573222c2273716c223a22696e7465676572222c2276616c756573223a7b226b696e64223a2257686f6c65222c226d696e223a2d323134373438333634382c226d6178223a323134373438333634377d2c226c696d6974223a22227d2c226c6f67676564223a747275652c22666f726d65726c79223a5b5d7d5d2c226b6579223a5b315d2c2273746f72616765223a22333b723b31363430393a31363430393a3b313a3735373a4e554c4c3a2c323a3738353a4e554c4c3a2c333a3738343a4e554c4c3a3b227d2c2274726561746d656e7473223a5b22222c22222c22225d2c226e657773223a7b2272657772697474656e223a5b5d2c22656d707479223a5b5d2c227061727473223a5b5d2c2272656d6f76616c223a224e4f4e45222c22676170223a66616c73652c226d6f766564223a66616c73652c22676f6e65223a66616c73652c22756e6365727461696e223a5b5d2c226f62737461636c6573223a5b5d7d7d2c227374616d70223a22227d');
INSERT INTO _schemahold.spool VALUES ('qxsqqkmzzcgsbvkc', 3, 0, '\x52000337383555ffffffff000000030000000133ffffffff0000000133');
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'qxsqqkmzzcgsbvkc', 2, 'public', 'queued', 's', 'held', 'shop-queued-wx7txl', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'qxsqqkmzzcgsbvkc', 1, 'public', 'queued', 'id', 'held', 'shop-queued-wx7txl', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'mn7p7bjtf4qwldxd', 3, 'public', 'whole', 'n', 'pipeline_held', 'shop-warehouse-source-6zxf3r', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'j9h48jm7267r3gpw', 2, 'public', 'cells', 'n', 'pipeline_held', 'shop-warehouse-source-6zxf3r', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'mn7p7bjtf4qwldxd', 1, 'public', 'whole', 'k', 'pipeline_held', 'shop-warehouse-source-6zxf3r', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'gjr8v4bqhzp53pr2', 1, 'public', 'wide', 'id', 'pipeline_held', 'shop-warehouse-source-6zxf3r', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'j9h48jm7267r3gpw', 1, 'public', 'cells', 'id', 'pipeline_held', 'shop-warehouse-source-6zxf3r', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'gjr8v4bqhzp53pr2', 2, 'public', 'wide', 'n', 'pipeline_held', 'shop-warehouse-source-6zxf3r', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'mn7p7bjtf4qwldxd', 2, 'public', 'whole', 'id', 'pipeline_held', 'shop-warehouse-source-6zxf3r', '{}', false);
INSERT INTO _schemahold.stale_columns VALUES ('shop/warehouse', 'mn7p7bjtf4qwldxd', 4, 'public', 'whole', 's', 'pipeline_held', 'shop-warehouse-source-6zxf3r', '{}', false);
INSERT INTO _schemahold.statuses VALUES ('shop/warehouse', '{"settled":true,"problems":[],"warnings":["the source sets no limit to the log that it keeps for this pipeline, so a long stop could fill its disk. Set one on the server, or set maxRetainedLog"],"streams":[{"name":"public.cells","table":"public.cells","mode":"CDC","state":"FLOWING","problem":null},{"name":"public.queued","table":"public.queued","mode":"CDC","state":"HELD","problem":null},{"name":"public.whole","table":"public.whole","mode":"CDC","state":"FLOWING","problem":null},{"name":"public.wide","table":"public.wide","mode":"CDC","state":"FLOWING","problem":null}],"lastChange":"2026-09-29T12:00:00Z","follows":false,"starts":0}');
INSERT INTO _schemahold.tables VALUES ('shop/warehouse', 'j9h48jm7267r3gpw', '{"incoming":{"shape":{"id":"16388","name":{"schema":"public","name":"cells"},"columns":[{"id":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":2,"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]}],"key":[1],"storage":"2;r;16388:16388:;1:757:NULL:,2:757:NULL:;"},"treatments":["",""],"news":{"rewritten":[],"empty":[],"parts":[],"removal":"NONE","gap":false,"moved":false,"gone":false,"uncertain":[],"obstacles":[]}},"contract":{"table":{"schema":"public","name":"cells"},"source":"16388","sourceName":"public.cells","bindings":[{"id":1,"sourceId":1,"seen":{"sourceId":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"column":{"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":false,"defaultValue":null},"treatment":"","suspectOf":null},"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"wanted":{"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":false,"defaultValue":null},"place":{"id":"' || 'public.cells'::regclass::oid || '.1","name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false},{"id":2,"sourceId":2,"seen":{"sourceId":2,"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"column":{"name":"n","type":{"dialect":"postgres","sql":"smallint","values":{"kind":"Whole","min":-32768,"max":32767},"limit":""},"nullable":true,"defaultValue":null},"treatment":"","suspectOf":null},"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"wanted":{"name":"n","type":{"dialect":"postgres","sql":"smallint","values":{"kind":"Whole","min":-32768,"max":32767},"limit":""},"nullable":true,"defaultValue":null},"place":{"id":"' || 'public.cells'::regclass::oid || '.2","name":"n","type":{"dialect":"postgres","sql":"smallint","values":{"kind":"Whole","min":-32768,"max":32767},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false}],"key":[1],"lastId":2,"dismissed":[],"deletedAt":null,"safeguards":{"keptRows":false,"givenUp":[],"movesRows":null}},"holds":[{"name":"shop-cells-n-7d6w88","finding":{"subject":"values:2","scope":"CELL","changes":[{"kind":"VALUE_DOES_NOT_FIT","column":"n","from":"integer","to":"smallint"}],"message":"values of n (integer) do not fit smallint","column":2,"lazy":true,"actions":["APPLY","RESTORE","DISCARD"],"setting":"a columns[].type that holds every value, or excludeColumns: [n]"},"options":[{"action":"APPLY","effect":"Runs the SQL, then delivers what is held.","sql":["ALTER TABLE \"public\".\"cells\" ALTER COLUMN \"n\" TYPE integer"],"hazards":[{"code":"REWRITES_TABLE","message":"Rewrites about 0 rows (0 bytes) under an exclusive lock"}]},{"action":"RESTORE","effect":"Runs no DDL. Once the destination is repaired, delivers what is held.","sql":[],"hazards":[]},{"action":"DISCARD","effect":"Drops the held values and leaves the destination as it is. To end this for good, set a columns[].type that holds every value, or excludeColumns: [n].","sql":[],"hazards":[{"code":"REMOVES_DATA","message":"Drops the held values, which the source may no longer have"}]}],"openedAt":"2026-09-29T12:00:00.123456Z","shownAt":"2026-09-29T12:00:00.123456Z","state":"HELD","outcome":null,"request":null,"answered":{},"granted":null,"closedAt":null}],"reads":{"queue":[],"mark":null,"cursor":"","bookmark":null,"reach":"","lastTaker":null,"anchor":null},"parked":{"held":{"2":3},"entries":3,"bytes":495,"largest":165,"types":[{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""}],"misfits":{}},"restoreAfter":null,"drained":{"entries":0,"changes":0,"bytes":0},"redacted":null}');
INSERT INTO _schemahold.tables VALUES ('shop/warehouse', 'qxsqqkmzzcgsbvkc', '{"incoming":{"shape":{"id":"16409","name":{"schema":"public","name":"queued"},"columns":[{"id":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":2,"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"logged":true,"formerly":[]},{"id":3,"name":"c","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]}],"key":[1],"storage":"3;r;16409:16409:;1:757:NULL:,2:785:NULL:,3:784:NULL:;"},"treatments":["","",""],"news":{"rewritten":[],"empty":[3],"parts":[],"removal":"NONE","gap":false,"moved":false,"gone":false,"uncertain":[],"obstacles":[]}},"contract":{"table":{"schema":"public","name":"queued"},"source":"16409","sourceName":"public.queued","bindings":[{"id":1,"sourceId":1,"seen":{"sourceId":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"column":{"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":false,"defaultValue":null},"treatment":"","suspectOf":null},"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"wanted":{"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":false,"defaultValue":null},"place":{"id":"' || 'public.queued'::regclass::oid || '.1","name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false},{"id":2,"sourceId":2,"seen":{"sourceId":2,"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"column":{"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"nullable":true,"defaultValue":null},"treatment":"","suspectOf":null},"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"wanted":{"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"nullable":true,"defaultValue":null},"place":{"id":"' || 'public.queued'::regclass::oid || '.2","name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false}],"key":[1],"lastId":2,"dismissed":[],"deletedAt":null,"safeguards":{"keptRows":false,"givenUp":[],"movesRows":null}},"holds":[{"name":"shop-queued-wx7txl","finding":{"subject":"table","scope":"TABLE","changes":[{"kind":"COLUMN_ADDED","column":"c","from":null,"to":"integer"}],"message":"c was added as integer, and the schemaPolicy is block","column":0,"lazy":false,"actions":["APPLY","RESTORE","RESYNC"],"setting":""},"options":[{"action":"APPLY","effect":"Runs the SQL, then delivers what is held.","sql":["ALTER TABLE \"public\".\"queued\" ADD COLUMN \"c\" integer"],"hazards":[{"code":"LOCKS_TABLE","message":"Takes a brief exclusive lock, and rewrites nothing"}]},{"action":"RESTORE","effect":"Runs no DDL. Once the destination is repaired, delivers what is held.","sql":[],"hazards":[]},{"action":"RESYNC","effect":"Rebuilds the table from the source.","sql":["TRUNCATE TABLE \"public\".\"queued\"","ALTER TABLE \"public\".\"queued\" RENAME COLUMN \"s\" TO \"t\"","ALTER TABLE \"public\".\"queued\" ADD COLUMN \"c\" integer"],"hazards":[{"code":"LOCKS_TABLE","message":"Holds an exclusive lock until the change is committed"},{"code":"REMOVES_DATA","message":"Removes all of public.queued: about 0 rows (16 kB)"},{"code":"READS_SOURCE","message":"Reads every row of public.queued"}]}],"openedAt":"2026-09-29T12:00:00.123456Z","shownAt":"2026-09-29T12:00:00.123456Z","state":"HELD","outcome":null,"request":null,"answered":{},"granted":null,"closedAt":null}],"reads":{"queue":[],"mark":"776:776:","cursor":"","bookmark":null,"reach":"","lastTaker":null,"anchor":null},"parked":{"held":{},"entries":0,"bytes":0,"largest":0,"types":[],"misfits":{}},"restoreAfter":null,"drained":{"entries":1,"changes":0,"bytes":855},"redacted":null}');
INSERT INTO _schemahold.tables VALUES ('shop/warehouse', 'mn7p7bjtf4qwldxd', '{"incoming":{"shape":{"id":"16394","name":{"schema":"public","name":"whole"},"columns":[{"id":1,"name":"k","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"logged":true,"formerly":[]},{"id":2,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":3,"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":4,"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"logged":true,"formerly":[]}],"key":[1,2],"storage":"4;r;16394:16394:;1:757:NULL:,2:757:NULL:,3:757:NULL:,4:757:NULL:;"},"treatments":["","","",""],"news":{"rewritten":[],"empty":[],"parts":[],"removal":"NONE","gap":false,"moved":false,"gone":false,"uncertain":[],"obstacles":[]}},"contract":{"table":{"schema":"public","name":"whole"},"source":"16394","sourceName":"public.whole","bindings":[{"id":1,"sourceId":1,"seen":{"sourceId":1,"name":"k","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"column":{"name":"k","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"nullable":false,"defaultValue":null},"treatment":"","suspectOf":null},"name":"k","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"wanted":{"name":"k","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"nullable":false,"defaultValue":null},"place":{"id":"' || 'public.whole'::regclass::oid || '.1","name":"k","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false},{"id":2,"sourceId":2,"seen":{"sourceId":2,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"column":{"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":false,"defaultValue":null},"treatment":"","suspectOf":null},"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"wanted":{"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":false,"defaultValue":null},"place":{"id":"' || 'public.whole'::regclass::oid || '.2","name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false},{"id":3,"sourceId":3,"seen":{"sourceId":3,"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"column":{"name":"n","type":{"dialect":"postgres","sql":"smallint","values":{"kind":"Whole","min":-32768,"max":32767},"limit":""},"nullable":true,"defaultValue":null},"treatment":"","suspectOf":null},"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"wanted":{"name":"n","type":{"dialect":"postgres","sql":"smallint","values":{"kind":"Whole","min":-32768,"max":32767},"limit":""},"nullable":true,"defaultValue":null},"place":{"id":"' || 'public.whole'::regclass::oid || '.3","name":"n","type":{"dialect":"postgres","sql":"smallint","values":{"kind":"Whole","min":-32768,"max":32767},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false},{"id":4,"sourceId":4,"seen":{"sourceId":4,"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"column":{"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"nullable":true,"defaultValue":null},"treatment":"","suspectOf":null},"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"wanted":{"name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"nullable":true,"defaultValue":null},"place":{"id":"' || 'public.whole'::regclass::oid || '.4","name":"s","type":{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false}],"key":[1,2],"lastId":4,"dismissed":[],"deletedAt":null,"safeguards":{"keptRows":false,"givenUp":[],"movesRows":null}},"holds":[{"name":"shop-whole-n-ds6vfq","finding":{"subject":"values:3","scope":"ROW","changes":[{"kind":"VALUE_DOES_NOT_FIT","column":"n","from":"integer","to":"smallint"}],"message":"values of n (integer) do not fit smallint","column":3,"lazy":true,"actions":["APPLY","RESTORE","DISCARD"],"setting":"a columns[].type that holds every value, or excludeColumns: [n]"},"options":[{"action":"APPLY","effect":"Runs the SQL, then delivers what is held.","sql":["ALTER TABLE \"public\".\"whole\" ALTER COLUMN \"n\" TYPE integer"],"hazards":[{"code":"REWRITES_TABLE","message":"Rewrites about 0 rows (8 kB) under an exclusive lock"}]},{"action":"RESTORE","effect":"Runs no DDL. Once the destination is repaired, delivers what is held.","sql":[],"hazards":[]},{"action":"DISCARD","effect":"Drops the held values and leaves the destination as it is. To end this for good, set a columns[].type that holds every value, or excludeColumns: [n].","sql":[],"hazards":[{"code":"REMOVES_DATA","message":"Drops the held values, which the source may no longer have"}]}],"openedAt":"2026-09-29T12:00:00.123456Z","shownAt":"2026-09-29T12:00:00.123456Z","state":"HELD","outcome":null,"request":null,"answered":{},"granted":null,"closedAt":null}],"reads":{"queue":[],"mark":null,"cursor":"","bookmark":null,"reach":"","lastTaker":null,"anchor":null},"parked":{"held":{"3":2},"entries":8,"bytes":1302,"largest":655,"types":[{"dialect":"postgres","sql":"text","values":{"kind":"Characters","length":null,"padded":false,"nul":false,"bytes":null},"limit":""},{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""}],"misfits":{}},"restoreAfter":null,"drained":{"entries":0,"changes":0,"bytes":0},"redacted":null}');
INSERT INTO _schemahold.tables VALUES ('shop/warehouse', 'gjr8v4bqhzp53pr2', '{"incoming":{"shape":{"id":"16403","name":{"schema":"public","name":"wide"},"columns":[{"id":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"logged":true,"formerly":[]},{"id":2,"name":"n","type":{"dialect":"postgres","sql":"bigint","values":{"kind":"Whole","min":-9223372036854775808,"max":9223372036854775807},"limit":""},"logged":true,"formerly":[]}],"key":[1],"storage":"2;r;16403:16619:;1:757:NULL:,2:783:NULL:;"},"treatments":["",""],"news":{"rewritten":[],"empty":[],"parts":[],"removal":"NONE","gap":false,"moved":false,"gone":false,"uncertain":[],"obstacles":[]}},"contract":{"table":{"schema":"public","name":"wide"},"source":"16403","sourceName":"public.wide","bindings":[{"id":1,"sourceId":1,"seen":{"sourceId":1,"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"column":{"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":false,"defaultValue":null},"treatment":"","suspectOf":null},"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"wanted":{"name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":false,"defaultValue":null},"place":{"id":"' || 'public.wide'::regclass::oid || '.1","name":"id","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false},{"id":2,"sourceId":2,"seen":{"sourceId":2,"name":"n","type":{"dialect":"postgres","sql":"bigint","values":{"kind":"Whole","min":-9223372036854775808,"max":9223372036854775807},"limit":""},"column":{"name":"n","type":{"dialect":"postgres","sql":"bigint","values":{"kind":"Whole","min":-9223372036854775808,"max":9223372036854775807},"limit":""},"nullable":true,"defaultValue":null},"treatment":"","suspectOf":null},"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"wanted":{"name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"nullable":true,"defaultValue":null},"place":{"id":"' || 'public.wide'::regclass::oid || '.2","name":"n","type":{"dialect":"postgres","sql":"integer","values":{"kind":"Whole","min":-2147483648,"max":2147483647},"limit":""},"suffix":"","legacy":false},"versions":[],"status":"LIVE","missingSince":null,"stale":false,"unfilled":false}],"key":[1],"lastId":2,"dismissed":[],"deletedAt":null,"safeguards":{"keptRows":false,"givenUp":[],"movesRows":null}},"holds":[{"name":"shop-wide-n-bmjpbb","finding":{"subject":"values:2","scope":"COLUMN","changes":[{"kind":"TYPE_WIDENED","column":"n","from":"integer","to":"bigint"}],"message":"n changed from integer to bigint, and warehouse refuses type changes","column":2,"lazy":false,"actions":["APPLY","NEW_VERSION","RESTORE","DISCARD"],"setting":"typeChanges: allow"},"options":[{"action":"APPLY","effect":"Runs the SQL, then delivers what is held.","sql":["ALTER TABLE \"public\".\"wide\" ALTER COLUMN \"n\" TYPE bigint"],"hazards":[{"code":"REWRITES_TABLE","message":"Rewrites about 1 row (8 kB) under an exclusive lock"}]},{"action":"NEW_VERSION","effect":"Sends the held and future values to a new column.","sql":["ALTER TABLE \"public\".\"wide\" ADD COLUMN \"n__v2\" bigint"],"hazards":[{"code":"LOCKS_TABLE","message":"Takes a brief exclusive lock, and rewrites nothing"},{"code":"READS_SOURCE","message":"Reads every row of public.wide"}]},{"action":"RESTORE","effect":"Runs no DDL. Once the destination is repaired, delivers what is held.","sql":[],"hazards":[]},{"action":"DISCARD","effect":"Drops the held values and leaves the destination as it is. To end this for good, set typeChanges: allow.","sql":[],"hazards":[{"code":"REMOVES_DATA","message":"Drops the held values, which the source may no longer have"}]}],"openedAt":"2026-09-29T12:00:00.123456Z","shownAt":"2026-09-29T12:00:00.123456Z","state":"HELD","outcome":null,"request":null,"answered":{},"granted":null,"closedAt":null}],"reads":{"queue":[],"mark":null,"cursor":"","bookmark":null,"reach":"","lastTaker":null,"anchor":null},"parked":{"held":{"2":1},"entries":1,"bytes":170,"largest":170,"types":[{"dialect":"postgres","sql":"bigint","values":{"kind":"Whole","min":-9223372036854775808,"max":9223372036854775807},"limit":""}],"misfits":{}},"restoreAfter":null,"drained":{"entries":3,"changes":1,"bytes":1369},"redacted":null}');
INSERT INTO public.cells VALUES (1, 1);
INSERT INTO public.cells VALUES (2, NULL);
INSERT INTO public.cells VALUES (3, NULL);
INSERT INTO public.cells VALUES (4, NULL);
INSERT INTO public.queued VALUES (1, 'one');
INSERT INTO public.queued VALUES (2, 'two');
INSERT INTO public.queued VALUES (3, 'three');
INSERT INTO public.whole VALUES ('c', 3, 3, 'fits');
INSERT INTO public.wide VALUES (1, 1);
INSERT INTO public.wide VALUES (2, NULL);
ALTER TABLE ONLY _schemahold.columns
    ADD CONSTRAINT columns_pkey PRIMARY KEY (table_id, column_id);
ALTER TABLE ONLY _schemahold.flows
    ADD CONSTRAINT flows_pkey PRIMARY KEY (flow);
ALTER TABLE ONLY _schemahold.format
    ADD CONSTRAINT format_pkey PRIMARY KEY (version);
ALTER TABLE ONLY _schemahold.held_values
    ADD CONSTRAINT held_values_pkey PRIMARY KEY (table_id, row_id, column_id);
ALTER TABLE ONLY _schemahold.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (flow, id);
ALTER TABLE ONLY _schemahold.intents
    ADD CONSTRAINT intents_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY _schemahold.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (flow);
ALTER TABLE ONLY _schemahold.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (flow, id);
ALTER TABLE ONLY _schemahold.owners
    ADD CONSTRAINT owners_pkey PRIMARY KEY (table_schema, table_name);
ALTER TABLE ONLY _schemahold.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (flow, hold, route);
ALTER TABLE ONLY _schemahold.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (flow, table_id);
ALTER TABLE ONLY _schemahold.spool
    ADD CONSTRAINT spool_pkey PRIMARY KEY (table_id, seq);
ALTER TABLE ONLY _schemahold.stale_columns
    ADD CONSTRAINT stale_columns_pkey PRIMARY KEY (flow, table_id, column_id);
ALTER TABLE ONLY _schemahold.statuses
    ADD CONSTRAINT statuses_pkey PRIMARY KEY (flow);
ALTER TABLE ONLY _schemahold.tables
    ADD CONSTRAINT tables_pkey PRIMARY KEY (flow, table_id);
ALTER TABLE ONLY public.cells
    ADD CONSTRAINT cells_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.queued
    ADD CONSTRAINT queued_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.whole
    ADD CONSTRAINT whole_pkey PRIMARY KEY (k, id);
ALTER TABLE ONLY public.wide
    ADD CONSTRAINT wide_pkey PRIMARY KEY (id);
