-- The first load: ${rows} rows of eight ordinary columns.
create table orders (
  id bigint primary key,
  customer integer not null,
  amount numeric(12, 2),
  status varchar(16),
  note text,
  paid boolean,
  created timestamptz,
  ref uuid
);
insert into orders
select g, g % 100000, (g % 99999) / 100.0, 'st' || g % 7, md5(g::text) || md5((g + 1)::text),
       g % 2 = 0, now() - g * interval '1 second', gen_random_uuid()
from generate_series(1, ${rows}) g;
vacuum analyze orders;
