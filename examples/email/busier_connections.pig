-- For each member, up to four connections who had more views. A private member is never shown.
counts = LOAD '$output/counts';
connections = LOAD '$input/connections.tsv' AS (member:long, others:{(other:long)});

own = FOREACH counts GENERATE id, views AS own_views;
visible = FILTER counts BY NOT private;
shown = FOREACH visible GENERATE id AS shown_id, views;

pairs = FOREACH connections GENERATE member, FLATTEN(others) AS other;
with_own = JOIN pairs BY member, own BY id;
with_both = JOIN with_own BY other, shown BY shown_id;
ahead = FILTER with_both BY views > own_views;
candidates = FOREACH ahead GENERATE member AS member, other AS other, views AS views;

by_member = GROUP candidates BY member;
busier = FOREACH by_member {
    sorted = ORDER candidates BY views DESC, other;
    best = LIMIT sorted 4;
    GENERATE group AS member, best.(other, views) AS busier;
};

STORE busier INTO '$output/busier' USING PigStorage('\t', '-schema');
