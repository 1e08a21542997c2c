-- Each member, with how often others viewed their profile and found them in a search.
-- It is counted once, here, for all the later scripts.
members = LOAD '$input/members.tsv' AS
    (id:long, name:chararray, address:chararray, industry:chararray, private:boolean, subscribed:boolean);
all_views = LOAD '$input/views.tsv' AS (viewer:long, viewed:long);
searches = LOAD '$input/searches.tsv' AS (found:long, term:chararray);

views = FILTER all_views BY viewer != viewed;
together = COGROUP members BY id INNER, views BY viewed, searches BY found;
counts = FOREACH together GENERATE
    FLATTEN(members) AS (id, name, address, industry, private, subscribed),
    COUNT(views) AS views,
    COUNT(searches) AS appearances;

STORE counts INTO '$output/counts' USING PigStorage('\t', '-schema');
