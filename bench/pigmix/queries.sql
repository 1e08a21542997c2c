-- The queries of queries.pig, written by hand with DuckDB's own functions alone. TSV stands for the
-- options that write tab-separated lines.
CREATE MACRO tsv(path, types) AS TABLE
    FROM read_csv(path, delim = '\t', quote = '', header = false, auto_detect = false, columns = types);
CREATE VIEW views AS FROM tsv('$data/views', {
    'user': 'VARCHAR', action: 'INT', seconds: 'INT', term: 'VARCHAR', address: 'BIGINT',
    time: 'INT', revenue: 'DOUBLE', info: 'VARCHAR', links: 'VARCHAR'});
CREATE VIEW users AS FROM tsv('$data/users', {
    name: 'VARCHAR', phone: 'BIGINT', street: 'VARCHAR', city: 'VARCHAR', state: 'VARCHAR', zip: 'INT'});
CREATE VIEW few_users AS FROM tsv('$data/few_users', {name: 'VARCHAR', phone: 'BIGINT'});
SET preserve_insertion_order = false;

-- query nested data
COPY (
    SELECT split_part(CASE action WHEN 1 THEN split_part(info, 'a#', 2)
                                  ELSE split_part(link, 'b#', 2) END, ',', 1) AS page, count(*)
    FROM (SELECT action, info, unnest(string_split(links, '),(')) AS link FROM views)
    GROUP BY page
) TO 'out' (TSV);

-- query join with a small table
COPY (SELECT v.user, revenue, name, phone FROM views v JOIN few_users ON v.user = name) TO 'out' (TSV);

-- query skewed join, then group
COPY (SELECT city, sum(revenue) FROM views v JOIN users ON v.user = name GROUP BY city) TO 'out' (TSV);

-- query wide outer join
COPY (SELECT * EXCLUDE (info, links) FROM views v LEFT JOIN users ON v.user = name) TO 'out' (TSV);

-- query anti-join
COPY (SELECT DISTINCT name FROM users ANTI JOIN views v ON v.user = name
      UNION ALL (SELECT NULL FROM views v WHERE v.user IS NULL LIMIT 1)) TO 'out' (TSV);

-- query distinct within groups
COPY (SELECT v.user, count(DISTINCT term) FROM views v GROUP BY v.user) TO 'out' (TSV);

-- query filters within groups
COPY (SELECT v.user, count(*) FILTER (time < 43200), count(*) FILTER (time >= 43200)
      FROM views v GROUP BY v.user) TO 'out' (TSV);

-- query top three of each group
COPY (SELECT v.user, unnest(max(revenue, 3)) FROM views v GROUP BY v.user) TO 'out' (TSV);

-- query group by a wide key
COPY (SELECT v.user, term, address, time, sum(seconds) FROM views v GROUP BY ALL) TO 'out' (TSV);

-- query group all
COPY (SELECT sum(seconds), avg(revenue) FROM views) TO 'out' (TSV);

-- query sort
SET preserve_insertion_order = true;
COPY (SELECT * EXCLUDE (info, links) FROM views ORDER BY term, revenue DESC, seconds) TO 'out' (TSV);

-- query distinct and union
COPY (SELECT v.user FROM views v UNION SELECT name FROM users) TO 'out' (TSV);

-- query three stores
CREATE TABLE a AS SELECT v.user, action, seconds, term, revenue FROM views v;
COPY (SELECT a.user, max(revenue) FROM a WHERE a.user IS NOT NULL GROUP BY 1) TO 'out_users' (TSV);
COPY (SELECT term, sum(seconds) FROM a WHERE a.user IS NULL GROUP BY 1) TO 'out_terms' (TSV);
COPY (SELECT action, count(*) FROM a WHERE a.user IS NOT NULL GROUP BY 1) TO 'out_actions' (TSV);
