-- A made-up follow graph of $MEMBERS members, with their industries.
--
-- Activity and popularity both have long tails. A member follows the famous, the best known in
-- their industry, and the best known in their own circle within it.

CREATE MACRO draw(a, b, c) AS hash(concat_ws(':', a, b, c)) / 2 ^ 64;
CREATE MACRO by_rank(count, chance) AS floor(count ^ chance)::BIGINT - 1;

COPY (SELECT member, member % 20 AS segment FROM range($MEMBERS) members(member))
TO 'members.csv';

COPY (
    WITH wishes AS (
        SELECT member, unnest(range(ceil(60 * draw(member, 0, 0) ^ 3)::INTEGER)) AS n
        FROM range($MEMBERS) members(member)
    ), choices AS (
        SELECT member, CASE WHEN draw(member, n, 1) < 0.2 THEN 1
                            WHEN draw(member, n, 1) < 0.5 THEN 20
                            ELSE 200 END AS stride, n
        FROM wishes
    )
    SELECT DISTINCT member,
           member % stride + stride * by_rank($MEMBERS // stride, draw(member, n, 2)) AS followed
    FROM choices
    ORDER BY ALL
) TO 'edges.txt' (DELIMITER ' ', HEADER false);
