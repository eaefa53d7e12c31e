-- The rows of orders.sql, in MySQL.
set sql_log_bin = 0, cte_max_recursion_depth = 1000;
create table thousand (n int primary key);
insert into thousand with recursive s (n) as (select 1 union all select n + 1 from s where n < 1000) select n from s;
create table orders (
  id bigint primary key,
  customer int not null,
  amount decimal(12, 2),
  status varchar(16),
  note text,
  paid boolean,
  created timestamp(6) null,
  ref char(36)
);
insert into orders
select g, g % 100000, (g % 99999) / 100.0, concat('st', g % 7), concat(md5(g), md5(g + 1)),
       g % 2 = 0, now(6) - interval g second, uuid()
from (select (a.n - 1) * 1000000 + (b.n - 1) * 1000 + c.n as g
      from thousand a, thousand b, thousand c where a.n <= ceil(${rows} / 1000000)) series
where g <= ${rows} order by g;
analyze table orders;
