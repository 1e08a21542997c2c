-- Queries after PigMix's. Each begins with these statements; queries.sql has the same in SQL.
views = LOAD '$data/views' AS (user:chararray, action:int, seconds:int, term:chararray, address:long,
    time:int, revenue:double, info:map[chararray], links:{(link:map[chararray])});
users = LOAD '$data/users' AS (name:chararray, phone:long, street:chararray, city:chararray,
    state:chararray, zip:int);
few_users = LOAD '$data/few_users' AS (name:chararray, phone:long);

-- query nested data
a = FOREACH views GENERATE action, info, FLATTEN(links) AS link;
b = FOREACH a GENERATE (action == 1 ? info#'a' : link#'b') AS page;
c = GROUP b BY page;
d = FOREACH c GENERATE group, COUNT(b);
STORE d INTO 'out';

-- query join with a small table
a = FOREACH views GENERATE user, revenue;
b = JOIN a BY user, few_users BY name USING 'replicated';
STORE b INTO 'out';

-- query skewed join, then group
a = FOREACH views GENERATE user, revenue;
b = FOREACH users GENERATE name, city;
c = JOIN b BY name, a BY user;
d = GROUP c BY city;
e = FOREACH d GENERATE group, SUM(c.revenue);
STORE e INTO 'out';

-- query wide outer join
a = FOREACH views GENERATE user .. revenue;
b = JOIN a BY user LEFT, users BY name;
STORE b INTO 'out';

-- query anti-join
a = FOREACH views GENERATE user;
b = FOREACH users GENERATE name;
c = COGROUP b BY name, a BY user;
d = FILTER c BY COUNT(a) == 0;
e = FOREACH d GENERATE group;
STORE e INTO 'out';

-- query distinct within groups
a = FOREACH views GENERATE user, term;
b = GROUP a BY user;
c = FOREACH b { terms = DISTINCT a.term; GENERATE group, COUNT(terms); };
STORE c INTO 'out';

-- query filters within groups
a = FOREACH views GENERATE user, time;
b = GROUP a BY user;
c = FOREACH b {
    morning = FILTER a BY time < 43200;
    afternoon = FILTER a BY time >= 43200;
    GENERATE group, COUNT_STAR(morning), COUNT_STAR(afternoon);
};
STORE c INTO 'out';

-- query top three of each group
a = FOREACH views GENERATE user, revenue;
b = GROUP a BY user;
c = FOREACH b { sorted = ORDER a BY revenue DESC; best = LIMIT sorted 3; GENERATE FLATTEN(best); };
STORE c INTO 'out';

-- query group by a wide key
a = GROUP views BY (user, term, address, time);
b = FOREACH a GENERATE FLATTEN(group), SUM(views.seconds);
STORE b INTO 'out';

-- query group all
a = GROUP views ALL;
b = FOREACH a GENERATE SUM(views.seconds), AVG(views.revenue);
STORE b INTO 'out';

-- query sort
a = FOREACH views GENERATE user .. revenue;
b = ORDER a BY term, revenue DESC, seconds;
STORE b INTO 'out';

-- query distinct and union
a = FOREACH views GENERATE user;
b = FOREACH users GENERATE name;
c = UNION a, b;
d = DISTINCT c;
STORE d INTO 'out';

-- query three stores
a = FOREACH views GENERATE user, action, seconds, term, revenue;
SPLIT a INTO known IF user IS NOT NULL, unknown IF user IS NULL;
b = GROUP known BY user;
c = FOREACH b GENERATE group, MAX(known.revenue);
STORE c INTO 'out_users';
d = GROUP unknown BY term;
e = FOREACH d GENERATE group, SUM(unknown.seconds);
STORE e INTO 'out_terms';
f = GROUP known BY action;
g = FOREACH f GENERATE group, COUNT(known);
STORE g INTO 'out_actions';
