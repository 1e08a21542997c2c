-- Every member's list of $K, by each method, and the share of all test edges that the lists hold.

CREATE TABLE viewers AS FROM 'viewers.parquet';
CREATE TABLE followed AS SELECT viewer, entity FROM 'edges.parquet' WHERE use != 'test';
CREATE TABLE test AS SELECT viewer, entity FROM 'edges.parquet' WHERE use = 'test';

CREATE TABLE popular AS
SELECT entity, count(*) AS score FROM followed GROUP BY entity ORDER BY score DESC, entity LIMIT 20 * $K;

CREATE TABLE popular_in_segment AS
SELECT segment, entity, count(*) AS score FROM followed JOIN viewers USING (viewer)
GROUP BY segment, entity
QUALIFY row_number() OVER (PARTITION BY segment ORDER BY count(*) DESC, entity) <= 2 * $K;

-- A personal list comes first, the segment's fills it up, and the overall one fills that up. An
-- inactive member has no personal list. Nobody is offered themselves, or what they follow.
CREATE MACRO lists_from(personal, by_segment) AS TABLE
WITH offers AS (
    SELECT viewer, entity, 1 AS tier, score FROM query_table(personal)
    UNION ALL
    SELECT viewer, entity, 2, score FROM viewers JOIN popular_in_segment USING (segment) WHERE by_segment
    UNION ALL
    SELECT viewer, entity, 3, score FROM viewers, popular
), fresh AS (
    SELECT viewer, entity, min((tier, -score)) AS place
    FROM offers ANTI JOIN followed USING (viewer, entity) WHERE viewer != entity GROUP BY ALL
)
SELECT viewer, entity, row_number() OVER (PARTITION BY viewer ORDER BY place, entity) AS rank
FROM fresh QUALIFY rank <= $K;

CREATE VIEW linear AS FROM 'linear.parquet';
CREATE VIEW trees AS FROM 'trees.parquet';
CREATE VIEW nothing_personal AS FROM trees LIMIT 0;

CREATE TABLE lists AS
SELECT 'popularity' AS method, * FROM lists_from('nothing_personal', false) UNION ALL
SELECT 'linear', * FROM lists_from('linear', true) UNION ALL
SELECT 'trees', * FROM lists_from('trees', true);

COPY (FROM lists ORDER BY method, viewer, rank) TO 'lists.parquet';

SELECT method, round(count(*) / (SELECT count(*) FROM test), 4) AS recall_at_$K,
       count(*) AS hits, (SELECT count(*) FROM test) AS test_edges
FROM lists JOIN test USING (viewer, entity) GROUP BY method ORDER BY hits;
