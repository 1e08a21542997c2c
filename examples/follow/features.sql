-- From edges.txt and members.csv to candidates, features and training rows.

-- Each edge has one use, so no label and no test edge shows in a feature.
CREATE TABLE edges AS
SELECT DISTINCT viewer, entity,
       CASE WHEN hash(viewer::VARCHAR || ' ' || entity) % 100 < 70 THEN 'features'
            WHEN hash(viewer::VARCHAR || ' ' || entity) % 100 < 85 THEN 'labels'
            ELSE 'test' END AS use
FROM (SELECT regexp_extract(line, '\S+')::BIGINT AS viewer,
             regexp_extract(line, '\S+\s+(\S+)', 1)::BIGINT AS entity
      FROM read_lines('edges.txt') lines(line) WHERE NOT regexp_matches(line, '^\s*(#|$)'))
WHERE viewer != entity;

CREATE TABLE graph AS SELECT viewer, entity FROM edges WHERE use = 'features';

CREATE TABLE entities AS
SELECT entity, count(*) AS followers, round(ln(count(*)), 4) AS log_followers,
       (SELECT count(*) FROM graph own WHERE own.viewer = graph.entity) AS entity_follows
FROM graph GROUP BY entity;

-- Where members.csv gives no segment, it is the best-known account that the member follows.
CREATE TABLE viewers AS
WITH activity AS (
    SELECT viewer, count(*) AS follows, round(avg(log_followers), 4) AS taste_for_fame,
           arg_max(entity, (followers, entity)) AS best_known
    FROM graph JOIN entities USING (entity) GROUP BY viewer
), members AS (
    FROM read_csv('members.csv', header = true, columns = {viewer: BIGINT, segment: VARCHAR})
)
SELECT viewer, coalesce(follows, 0) AS follows, round(ln(1 + coalesce(follows, 0)), 4) AS log_follows,
       taste_for_fame, coalesce(segment, 'like ' || best_known, 'new') AS segment,
       coalesce(follows, 0) >= 3 AS active
FROM (SELECT DISTINCT viewer FROM edges)
LEFT JOIN activity USING (viewer) LEFT JOIN members USING (viewer);

-- Accounts are similar when the same members follow them: the cosine of their followers.
CREATE TABLE neighbours AS
WITH shared AS (
    SELECT a.entity AS anchor, b.entity, count(*) AS members
    FROM graph a JOIN graph b USING (viewer)
    WHERE a.entity != b.entity GROUP BY ALL HAVING count(*) > 1
)
SELECT anchor, shared.entity, (members / sqrt(a.followers * b.followers))::DECIMAL(9, 4) AS cosine
FROM shared JOIN entities a ON a.entity = anchor JOIN entities b ON b.entity = shared.entity
QUALIFY row_number() OVER (PARTITION BY anchor ORDER BY cosine DESC, shared.entity) <= 50;

-- Candidates are similar to what an active member follows, are followed by it, or follow them.
CREATE TABLE candidates AS
WITH known AS (SELECT graph.* FROM graph JOIN viewers USING (viewer) WHERE active),
reasons AS (
    SELECT viewer, neighbours.entity, cosine, 0 AS via_followed, 0 AS follows_back
    FROM known JOIN neighbours ON anchor = known.entity
    UNION ALL
    SELECT known.viewer, next.entity, 0, 1, 0 FROM known JOIN graph next ON next.viewer = known.entity
    UNION ALL
    SELECT viewers.viewer, graph.viewer, 0, 0, 1
    FROM graph JOIN viewers ON viewers.viewer = graph.entity WHERE active
)
SELECT viewer, entity, sum(cosine)::DOUBLE AS similarity, max(cosine)::DOUBLE AS closest,
       sum(via_followed)::INTEGER AS via_followed, max(follows_back) AS follows_back
FROM reasons ANTI JOIN graph USING (viewer, entity)
WHERE viewer != entity
GROUP BY viewer, entity
QUALIFY row_number() OVER (PARTITION BY viewer ORDER BY sum(cosine) + 0.05 * sum(via_followed + follows_back) DESC, entity) <= 100;

-- The negatives are the other candidates, so training sees what scoring will.
COPY (
    SELECT (use IS NOT NULL)::INTEGER AS label, similarity, closest, via_followed, follows_back,
           follows, log_follows, taste_for_fame, followers, log_followers, entity_follows
    FROM candidates JOIN viewers USING (viewer) LEFT JOIN entities USING (entity)
    LEFT JOIN (FROM edges WHERE use = 'labels') USING (viewer, entity)
    ORDER BY viewer, entity
) TO 'training.parquet';

-- By the time of scoring, the labels' edges are followed too.
COPY (FROM candidates ANTI JOIN (FROM edges WHERE use = 'labels') USING (viewer, entity) ORDER BY ALL)
TO 'pairs.parquet';
COPY viewers TO 'viewers.parquet';
COPY entities TO 'entities.parquet';
COPY neighbours TO 'neighbours.parquet';
COPY edges TO 'edges.parquet';

-- For rerank.c: the list of the most active member, who has just followed their top candidate.
COPY (
    WITH list AS (
        FROM 'pairs.parquet' WHERE viewer = (SELECT arg_max(viewer, (follows, viewer)) FROM viewers)
    ), news AS (SELECT arg_max(entity, (similarity, entity)) AS followed FROM list)
    SELECT list.entity, coalesce(cosine, 0) AS cosine_with_new_follow, list.* EXCLUDE (viewer, entity),
           follows, log_follows, taste_for_fame, entities.* EXCLUDE (entity)
    FROM list JOIN viewers USING (viewer) JOIN entities USING (entity) CROSS JOIN news
    LEFT JOIN neighbours ON anchor = followed AND neighbours.entity = list.entity
    WHERE list.entity != followed ORDER BY 1
) TO 'one_list.tsv' (DELIMITER '\t');
