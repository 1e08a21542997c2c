-- Page views with skewed users and search terms, and the users behind them. Every value is a hash
-- of the row's number, so the files are the same on every run. {views} and {folder} are filled in.
CREATE MACRO unit(i, salt) AS (hash(i * 64 + salt) >> 11) / 9007199254740992;
CREATE MACRO below(i, salt, bound) AS floor(unit(i, salt) * bound)::BIGINT;
CREATE MACRO skewed(i, salt, bound) AS floor(pow(bound, unit(i, salt)))::BIGINT;
CREATE MACRO word(i, salt, size) AS left(md5((i * 64 + salt)::VARCHAR), size);
CREATE MACRO info(i, salt) AS
    '[a#' || word(below(i, salt, 1000), 0, 6) || ',b#' || word(below(i, salt + 1, 1000), 1, 8)
    || ',c#' || word(i, salt, 12) || ']';

COPY (
    SELECT CASE WHEN unit(i, 0) > 0.05 THEN word(skewed(i, 1, {views} / 5), 2, 14) END,
           1 + below(i, 2, 2),
           below(i, 3, 600),
           word(skewed(i, 4, {views} / 2), 3, 12),
           below(i, 5, 4000000000),
           below(i, 6, 86400),
           below(i, 7, 200) / 16,
           info(i, 8),
           chr(123) || array_to_string(list_transform(range(1 + below(i, 10, 6)),
                                                      lambda n: '(' || info(i, 12 + 2 * n) || ')'),
                                       ',') || chr(125)
    FROM range({views}) t(i)
) TO '{folder}/views' (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '');

COPY (
    SELECT word(i, 2, 14), below(i, 30, 10000000000), word(i, 31, 24), word(below(i, 32, 2000), 4, 9),
           word(below(i, 33, 50), 5, 2), below(i, 34, 100000)
    FROM range(1, {views} // 5) t(i) WHERE unit(i, 35) < 0.8
) TO '{folder}/users' (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '');

COPY (SELECT word(i * 7, 2, 14), below(i, 36, 10000000000) FROM range(1, 500) t(i))
TO '{folder}/few_users' (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '');
