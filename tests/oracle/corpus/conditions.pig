-- FILTER, SPLIT, ?:, CASE and IN, with their treatment of null.
s = LOAD 'students' AS (name:chararray, age:int, gpa:double);

-- case comparisons
r = FOREACH s GENERATE age, (age < 20 ? 1 : 0), (age <= 20 ? 1 : 0), (age == 20 ? 1 : 0), (age != 20 ? 1 : 0), (age >= 31 ? 1 : 0); DUMP r;
--> (,,,,,)
--> (100,0,0,0,1,1)
--> (20,0,1,1,0,0)
--> (20,0,1,1,0,0)
--> (31,0,0,0,1,1)
--> (31,0,0,0,1,1)
--> (45,0,0,0,1,1)
--> (9,1,1,0,1,0)

-- case word_operators
r = FILTER s BY name gt 'ann' AND name lte 'dee' AND name neq 'cy' OR name eq 'eve'; DUMP r;
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case not_of_null
r = FILTER s BY NOT (age > 20); DUMP r;
--> (ann,20,3.5)
--> (ann,9,)
--> (cy,20,4.0)

-- case or_with_null
r = FILTER s BY age > 40 OR gpa < 2; DUMP r;
--> (,45,3.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case not_and_with_null
r = FILTER s BY NOT (age > 10 AND gpa > 3); DUMP r;
--> (,45,3.0)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case and_binds_tighter
r = FILTER s BY name == 'eve' OR age == 20 AND gpa > 3.5; DUMP r;
--> (cy,20,4.0)
--> (eve,100,0.75)

-- case is_null
r = FILTER s BY name IS NULL OR NOT gpa IS NOT NULL; DUMP r;
--> (,45,3.0)
--> (ann,9,)

-- case equal_to_null
r = FILTER s BY name == null; q = FILTER s BY 1 == 1; DUMP r; DUMP q;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case constant_condition
r = FILTER s BY true; q = FILTER s BY false; DUMP r; DUMP q;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case bincond_of_null_is_null
r = FOREACH s GENERATE age, (age > 20 ? 'old' : 'young'); DUMP r;
--> (,)
--> (100,old)
--> (20,young)
--> (20,young)
--> (31,old)
--> (31,old)
--> (45,old)
--> (9,young)

-- case bincond_widens
r = FOREACH s GENERATE (age > 20 ? age : gpa), (age > 20 ? null : 1L); DUMP r;
--> (,)
--> (,1)
--> (100.0,)
--> (3.5,1)
--> (31.0,)
--> (31.0,)
--> (4.0,1)
--> (45.0,)

-- case bincond_nested
r = FOREACH s GENERATE (age IS NULL ? -1 : (age < 20 ? 0 : (age < 40 ? 1 : 2))); DUMP r;
--> (-1)
--> (0)
--> (1)
--> (1)
--> (1)
--> (1)
--> (2)
--> (2)

-- case bincond_of_tuples
r = FOREACH s GENERATE (age > 20 ? (name, age) : ('none', 0)); DUMP r;
--> ((,45))
--> ((bob,31))
--> ((bob,31))
--> ((eve,100))
--> ((none,0))
--> ((none,0))
--> ((none,0))
--> ()

-- case bincond_of_bags
r = FOREACH s GENERATE name, FLATTEN((age > 20 ? {(1), (2)} : {(3)})); DUMP r;
--> (,1)
--> (,2)
--> (ann,3)
--> (ann,3)
--> (bob,1)
--> (bob,1)
--> (bob,2)
--> (bob,2)
--> (cy,3)
--> (dee,)
--> (eve,1)
--> (eve,2)

-- case bincond_of_unlike_types_is_refused
r = FOREACH s GENERATE (age > 20 ? name : age); STORE r INTO 'out';
--> exit 6

-- case case_of_conditions
r = FOREACH s GENERATE (CASE WHEN age < 20 THEN 'a' WHEN gpa > 3 THEN 'b' ELSE 'c' END); DUMP r;
--> ()
--> (a)
--> (b)
--> (b)
--> (c)
--> (c)
--> (c)
--> (c)

-- case case_of_values
r = FOREACH s GENERATE (CASE age % 3 WHEN 0 THEN 'zero' WHEN 1 THEN 'one' END) AS m; DUMP r;
--> ()
--> ()
--> ()
--> (one)
--> (one)
--> (one)
--> (zero)
--> (zero)

-- case in_list
r = FILTER s BY age IN (20, 9, 7); DUMP r;
--> (ann,20,3.5)
--> (ann,9,)
--> (cy,20,4.0)

-- case not_in_list
r = FILTER s BY NOT name IN ('ann', 'bob'); DUMP r;
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case split_branches_overlap
SPLIT s INTO a IF age > 10, b IF age > 40; STORE a INTO 'a'; STORE b INTO 'b';
--> a: 	45	3.0
--> a: ann	20	3.5
--> a: bob	31	2.25
--> a: bob	31	2.25
--> a: cy	20	4.0
--> a: eve	100	0.75
--> b: 	45	3.0
--> b: eve	100	0.75

-- case otherwise_loses_nulls
SPLIT s INTO a IF age > 30, b OTHERWISE; STORE a INTO 'a'; STORE b INTO 'b';
--> a: 	45	3.0
--> a: bob	31	2.25
--> a: bob	31	2.25
--> a: eve	100	0.75
--> b: ann	20	3.5
--> b: ann	9	
--> b: cy	20	4.0

-- case otherwise_all_keeps_nulls
SPLIT s INTO a IF age > 30, c IF gpa > 3.7, b OTHERWISE ALL; STORE b INTO 'b';
--> b: ann	20	3.5
--> b: ann	9	
--> b: dee		1.5

-- case split_then_join
SPLIT s INTO a IF age < 15, b IF age >= 15; r = JOIN a BY name, b BY name; DUMP r;
--> (ann,9,,ann,20,3.5)

-- case random_split_is_exact -- -t All
u = FOREACH s GENERATE *, RANDOM() AS u; a = FILTER u BY u < 0.5; b = FILTER u BY u >= 0.5;
both = UNION a, b; r = FOREACH both GENERATE name, age; STORE r INTO 'out';
--> out: 	45
--> out: ann	20
--> out: bob	31
--> out: bob	31
--> out: dee	
--> out: dee	
--> out: eve	100

-- case random_is_a_fraction
u = FOREACH s GENERATE name, RANDOM() AS u; f = FILTER u BY u >= 0 AND u < 1;
r = FOREACH f GENERATE name; DUMP r;
--> ()
--> (ann)
--> (ann)
--> (bob)
--> (bob)
--> (cy)
--> (dee)
--> (eve)

-- case sample_of_all_and_none
a = SAMPLE s 1.0; b = SAMPLE s 0.0; DUMP a; DUMP b;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case tuple_equality
r = FILTER s BY (name, age) == ('bob', 31); DUMP r;
--> (bob,31,2.25)
--> (bob,31,2.25)

-- case map_equality
a = LOAD 'nested' AS (id, b, t, m:map[int]); f = FILTER a BY m == ['j'#2, 'k'#1];
r = FOREACH f GENERATE id; DUMP r;
--> (1)

-- case assert_that_holds
f = FILTER s BY age IS NOT NULL; ASSERT f BY age > 0, 'ages are positive'; STORE f INTO 'out';
--> out: 	45	3.0
--> out: ann	20	3.5
--> out: ann	9	
--> out: bob	31	2.25
--> out: bob	31	2.25
--> out: cy	20	4.0
--> out: eve	100	0.75

-- case assert_that_fails
f = FILTER s BY age IS NOT NULL; ASSERT f BY age > 10, 'too young'; STORE f INTO 'out';
--> exit 2

-- case and_guards_what_would_fail
p = LOAD 'pairs' AS (a:int, b:int); r = FILTER p BY ABS(b * 2.0) + 1 > 1 AND a % b == 1; DUMP r;
--> (1,2)
--> (7,-2)

-- case or_guards_what_would_fail
p = LOAD 'pairs' AS (a:int, b:int); r = FOREACH p GENERATE (b == 0 OR a % b == 1 ? 'y' : 'n'); DUMP r;
--> ()
--> ()
--> (n)
--> (n)
--> (y)
--> (y)
--> (y)

-- case filter_guards_a_later_one
a = LOAD 'malformed' AS (x:chararray); b = FILTER a BY x MATCHES '[+]?[0-9]'; c = FOREACH b GENERATE ToDate(REPLACE(x, '[+]', '')) AS t;
r = FILTER c BY GetYear(t) > 0; DUMP r;
--> (0001-01-01T00:00:00.000Z)

-- case is_empty_guarded_by_is_null
a = LOAD 'nested' AS (id:int, b:{(w, k)}); r = FILTER a BY b IS NULL OR IsEmpty(b); DUMP r;
--> (2,{})
--> (3,)
