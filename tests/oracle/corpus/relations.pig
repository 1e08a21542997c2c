-- JOIN, CROSS, UNION, DISTINCT, ORDER, LIMIT, RANK and projection.
s = LOAD 'students' AS (name:chararray, age:int, gpa:double);
v = LOAD 'voters' AS (name:chararray, age:int, party:chararray, gift:float);
p = LOAD 'pairs' AS (a:int, b:int);

-- case join_skips_null_keys
r = JOIN s BY name, v BY name; DESCRIBE r; DUMP r;
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,52,red,200.25)
--> (bob,31,2.25,bob,52,red,200.25)
--> (cy,20,4.0,cy,,,)
--> r: {s::name: chararray,s::age: int,s::gpa: double,v::name: chararray,v::age: int,v::party: chararray,v::gift: float}

-- case join_on_two_keys
r = JOIN s BY (name, age), v BY (name, age); DUMP r;
--> (ann,20,3.5,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)

-- case join_on_expressions
r = JOIN s BY age / 10, p BY a + 1; DUMP r;
--> (ann,20,3.5,1,2)
--> (cy,20,4.0,1,2)
--> (eve,100,0.75,9,0)

-- case join_widens_keys
r = JOIN s BY gpa, p BY b; DUMP r;
--> (,45,3.0,,3)

-- case join_of_three
t = FOREACH s GENERATE name, gpa * 2 AS twice; r = JOIN s BY name, v BY name, t BY name; DUMP r;
--> (ann,20,3.5,ann,20,green,10.5,ann,)
--> (ann,20,3.5,ann,20,green,10.5,ann,7.0)
--> (ann,9,,ann,20,green,10.5,ann,)
--> (ann,9,,ann,20,green,10.5,ann,7.0)
--> (bob,31,2.25,bob,31,green,7.0,bob,4.5)
--> (bob,31,2.25,bob,31,green,7.0,bob,4.5)
--> (bob,31,2.25,bob,31,green,7.0,bob,4.5)
--> (bob,31,2.25,bob,31,green,7.0,bob,4.5)
--> (bob,31,2.25,bob,52,red,200.25,bob,4.5)
--> (bob,31,2.25,bob,52,red,200.25,bob,4.5)
--> (bob,31,2.25,bob,52,red,200.25,bob,4.5)
--> (bob,31,2.25,bob,52,red,200.25,bob,4.5)
--> (cy,20,4.0,cy,,,,cy,8.0)

-- case left_join
r = JOIN s BY name LEFT OUTER, v BY name; DUMP r;
--> (,45,3.0,,,,)
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,52,red,200.25)
--> (bob,31,2.25,bob,52,red,200.25)
--> (cy,20,4.0,cy,,,)
--> (dee,,1.5,,,,)
--> (eve,100,0.75,,,,)

-- case right_join
r = JOIN s BY name RIGHT, v BY name; DUMP r;
--> (,,,,20,red,3.0)
--> (,,,fay,45,blue,0.5)
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,52,red,200.25)
--> (bob,31,2.25,bob,52,red,200.25)
--> (cy,20,4.0,cy,,,)

-- case full_join
r = JOIN s BY (name, age) FULL OUTER, v BY (name, age); DUMP r;
--> (,,,,20,red,3.0)
--> (,,,bob,52,red,200.25)
--> (,,,cy,,,)
--> (,,,fay,45,blue,0.5)
--> (,45,3.0,,,,)
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,,,,)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (cy,20,4.0,,,,)
--> (dee,,1.5,,,,)
--> (eve,100,0.75,,,,)

-- case left_join_then_null_filter
j = JOIN s BY name LEFT, v BY name; f = FILTER j BY v::name IS NULL; r = FOREACH f GENERATE s::name, gpa; DUMP r;
--> (,3.0)
--> (dee,1.5)
--> (eve,0.75)

-- case replicated_join
r = JOIN s BY age LEFT, v BY age USING 'replicated'; DUMP r;
--> (,45,3.0,fay,45,blue,0.5)
--> (ann,20,3.5,,20,red,3.0)
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,,,,)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (cy,20,4.0,,20,red,3.0)
--> (cy,20,4.0,ann,20,green,10.5)
--> (dee,,1.5,,,,)
--> (eve,100,0.75,,,,)

-- case skewed_join
r = JOIN s BY age, v BY age USING 'skewed' PARALLEL 2; DUMP r;
--> (,45,3.0,fay,45,blue,0.5)
--> (ann,20,3.5,,20,red,3.0)
--> (ann,20,3.5,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (cy,20,4.0,,20,red,3.0)
--> (cy,20,4.0,ann,20,green,10.5)

-- case hash_join
r = JOIN s BY $0, v BY $0 USING 'hash'; DUMP r;
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,52,red,200.25)
--> (bob,31,2.25,bob,52,red,200.25)
--> (cy,20,4.0,cy,,,)

-- case join_of_a_join
j = JOIN s BY name, v BY name; k = JOIN j BY s::age, v BY age; DESCRIBE k;
r = FOREACH k GENERATE j::s::name, j::v::party, gpa, $9; DUMP r;
--> (ann,green,3.5,green)
--> (ann,green,3.5,red)
--> (bob,green,2.25,green)
--> (bob,green,2.25,green)
--> (bob,red,2.25,green)
--> (bob,red,2.25,green)
--> (cy,,4.0,green)
--> (cy,,4.0,red)
--> k: {j::s::name: chararray,j::s::age: int,j::s::gpa: double,j::v::name: chararray,j::v::age: int,j::v::party: chararray,j::v::gift: float,v::name: chararray,v::age: int,v::party: chararray,v::gift: float}

-- case ambiguous_name_is_refused
j = JOIN s BY name, v BY name; r = FOREACH j GENERATE age; STORE r INTO 'out';
--> exit 6

-- case join_then_group
j = JOIN s BY name, v BY name; g = GROUP j BY party; r = FOREACH g GENERATE group, AVG(j.gpa), MAX(j.v::age); DUMP r;
--> (,4.0,)
--> (green,2.6666666666666665,31)
--> (red,2.25,52)

-- case join_of_unlike_keys_is_refused
r = JOIN s BY name, v BY age; STORE r INTO 'out';
--> exit 6

-- case join_with_nothing
e = LOAD 'empty' AS (name:chararray, x:int); r = JOIN s BY name LEFT, e BY name; DUMP r;
--> (,45,3.0,,)
--> (ann,20,3.5,,)
--> (ann,9,,,)
--> (bob,31,2.25,,)
--> (bob,31,2.25,,)
--> (cy,20,4.0,,)
--> (dee,,1.5,,)
--> (eve,100,0.75,,)

-- case cross
a = FILTER p BY a > 5; b = FILTER s BY age == 20; r = CROSS a, b; DESCRIBE r; DUMP r;
--> (7,-2,ann,20,3.5)
--> (7,-2,cy,20,4.0)
--> (9,0,ann,20,3.5)
--> (9,0,cy,20,4.0)
--> r: {a::a: int,a::b: int,b::name: chararray,b::age: int,b::gpa: double}

-- case cross_of_three
a = FILTER p BY a > 5; b = FILTER s BY age == 20; c = FILTER v BY gift < 5; x = CROSS a, b, c;
r = FOREACH x GENERATE $0, b::name, party; DUMP r;
--> (7,ann,blue)
--> (7,ann,red)
--> (7,cy,blue)
--> (7,cy,red)
--> (9,ann,blue)
--> (9,ann,red)
--> (9,cy,blue)
--> (9,cy,red)

-- case union_keeps_duplicates
q = FILTER p BY a > 0; r = UNION p, q; DUMP r;
--> (,3)
--> (-7,2)
--> (0,5)
--> (1,2)
--> (1,2)
--> (4,)
--> (4,)
--> (7,-2)
--> (7,-2)
--> (9,0)
--> (9,0)

-- case union_widens_by_position
a = FOREACH s GENERATE name AS x, age AS y; b = FOREACH v GENERATE party, gift; r = UNION a, b; DESCRIBE r; DUMP r;
--> (,)
--> (,45.0)
--> (ann,20.0)
--> (ann,9.0)
--> (blue,0.5)
--> (bob,31.0)
--> (bob,31.0)
--> (cy,20.0)
--> (dee,)
--> (eve,100.0)
--> (green,10.5)
--> (green,7.0)
--> (red,200.25)
--> (red,3.0)
--> r: {x: chararray,y: float}

-- case union_with_untyped
u = LOAD 'pairs' AS (x, y); a = UNION p, u; r = FOREACH a GENERATE $0 / 2; DESCRIBE a; DUMP r;
--> ()
--> ()
--> (-3)
--> (-3)
--> (0)
--> (0)
--> (0)
--> (0)
--> (2)
--> (2)
--> (3)
--> (3)
--> (4)
--> (4)
--> a: {a: int,b: int}

-- case union_of_unequal_widths
r = UNION s, p; DESCRIBE r; DUMP r;
--> (,3)
--> (,45,3.0)
--> (-7,2)
--> (0,5)
--> (1,2)
--> (4,)
--> (7,-2)
--> (9,0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)
--> Schema for r unknown.

-- case union_of_long_and_text
a = FOREACH s GENERATE name; b = FOREACH p GENERATE (long)a; r = UNION a, b; STORE r INTO 'out';
--> exit 6

-- case union_onschema
r = UNION ONSCHEMA s, v; DESCRIBE r; DUMP r;
--> (,20,,red,3.0)
--> (,45,3.0,,)
--> (ann,20,,green,10.5)
--> (ann,20,3.5,,)
--> (ann,9,,,)
--> (bob,31,,green,7.0)
--> (bob,31,2.25,,)
--> (bob,31,2.25,,)
--> (bob,52,,red,200.25)
--> (cy,,,,)
--> (cy,20,4.0,,)
--> (dee,,1.5,,)
--> (eve,100,0.75,,)
--> (fay,45,,blue,0.5)
--> r: {name: chararray,age: int,gpa: double,party: chararray,gift: float}

-- case union_onschema_widens
a = FOREACH v GENERATE gift AS age, name; r = UNION ONSCHEMA s, a, p; DESCRIBE r; DUMP r;
--> (,,,,3)
--> (,,,-7,2)
--> (,,,0,5)
--> (,,,1,2)
--> (,,,4,)
--> (,,,7,-2)
--> (,,,9,0)
--> (,3.0,,,)
--> (,45.0,3.0,,)
--> (ann,10.5,,,)
--> (ann,20.0,3.5,,)
--> (ann,9.0,,,)
--> (bob,200.25,,,)
--> (bob,31.0,2.25,,)
--> (bob,31.0,2.25,,)
--> (bob,7.0,,,)
--> (cy,,,,)
--> (cy,20.0,4.0,,)
--> (dee,,1.5,,)
--> (eve,100.0,0.75,,)
--> (fay,0.5,,,)
--> r: {name: chararray,age: float,gpa: double,a: int,b: int}

-- case union_onschema_matches_qualified_names
j = JOIN s BY age, p BY a; r = UNION ONSCHEMA j, s; DESCRIBE r; DUMP r;
--> (,45,3.0,,)
--> (ann,20,3.5,,)
--> (ann,9,,,)
--> (ann,9,,9,0)
--> (bob,31,2.25,,)
--> (bob,31,2.25,,)
--> (cy,20,4.0,,)
--> (dee,,1.5,,)
--> (eve,100,0.75,,)
--> r: {name: chararray,age: int,gpa: double,p::a: int,p::b: int}

-- case union_then_group
a = FOREACH s GENERATE name, 1 AS n; b = FOREACH v GENERATE name, 10 AS n; u = UNION a, b;
g = GROUP u BY name; r = FOREACH g GENERATE group, SUM(u.n); DUMP r;
--> (,11)
--> (ann,12)
--> (bob,22)
--> (cy,11)
--> (dee,1)
--> (eve,1)
--> (fay,10)

-- case distinct
r = DISTINCT s; DUMP r;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case distinct_nulls
a = FOREACH v GENERATE (age > 30 ? null : party); r = DISTINCT a PARALLEL 2; DUMP r;
--> ()
--> (green)
--> (red)

-- case distinct_tuples
a = FOREACH s GENERATE (name, age / 100); r = DISTINCT a; DUMP r;
--> ((,0))
--> ((ann,0))
--> ((bob,0))
--> ((cy,0))
--> ((dee,))
--> ((eve,1))

-- case null_sorts_first ordered
r = ORDER s BY age, name; DUMP r;
--> (dee,,1.5)
--> (ann,9,)
--> (ann,20,3.5)
--> (cy,20,4.0)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (,45,3.0)
--> (eve,100,0.75)

-- case null_sorts_last_descending ordered
r = ORDER s BY gpa DESC; DUMP r;
--> (cy,20,4.0)
--> (ann,20,3.5)
--> (,45,3.0)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (dee,,1.5)
--> (eve,100,0.75)
--> (ann,9,)

-- case order_in_two_directions ordered
r = ORDER s BY name DESC, age ASC; DUMP r;
--> (eve,100,0.75)
--> (dee,,1.5)
--> (cy,20,4.0)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (ann,9,)
--> (ann,20,3.5)
--> (,45,3.0)

-- case order_by_star ordered
r = ORDER p BY * DESC; DUMP r;
--> (9,0)
--> (7,-2)
--> (4,)
--> (1,2)
--> (0,5)
--> (-7,2)
--> (,3)

-- case order_by_a_range ordered
r = ORDER v BY age .. gift; DUMP r;
--> (cy,,,)
--> (ann,20,green,10.5)
--> (,20,red,3.0)
--> (bob,31,green,7.0)
--> (fay,45,blue,0.5)
--> (bob,52,red,200.25)

-- case order_by_a_tuple ordered
a = FOREACH p GENERATE (b, a) AS t; r = ORDER a BY t; DUMP r;
--> ((,4))
--> ((-2,7))
--> ((0,9))
--> ((2,-7))
--> ((2,1))
--> ((3,))
--> ((5,0))

-- case order_reaches_the_store ordered
r = ORDER s BY age DESC, name PARALLEL 2; STORE r INTO 'out';
--> out: eve	100	0.75
--> out: 	45	3.0
--> out: bob	31	2.25
--> out: bob	31	2.25
--> out: ann	20	3.5
--> out: cy	20	4.0
--> out: ann	9	
--> out: dee		1.5

-- case order_survives_foreach_and_filter ordered
o = ORDER p BY a; f = FILTER o BY b != 5; r = FOREACH f GENERATE b, a; DUMP r;
--> (3,)
--> (2,-7)
--> (2,1)
--> (-2,7)
--> (0,9)

-- case limit_after_order ordered
o = ORDER s BY gpa DESC; r = LIMIT o 3; DUMP r;
--> (cy,20,4.0)
--> (ann,20,3.5)
--> (,45,3.0)

-- case limit_beyond_the_end
r = LIMIT p 100; DUMP r;
--> (,3)
--> (-7,2)
--> (0,5)
--> (1,2)
--> (4,)
--> (7,-2)
--> (9,0)

-- case limit_of_zero
r = LIMIT p 0; DUMP r; DESCRIBE r;
--> r: {a: int,b: int}

-- case limit_then_filter
o = ORDER p BY a; l = LIMIT o 4; r = FILTER l BY b > 2; DUMP r;
--> (,3)
--> (0,5)

-- case limit_of_a_limit
a = LIMIT s 5; b = LIMIT a 3; g = GROUP b ALL; r = FOREACH g GENERATE COUNT_STAR(b); DUMP r;
--> (3)

-- case rank_numbers_rows
r = RANK s; DESCRIBE r; DUMP r;
--> (1,ann,20,3.5)
--> (2,bob,31,2.25)
--> (3,cy,20,4.0)
--> (4,dee,,1.5)
--> (5,,45,3.0)
--> (6,ann,9,)
--> (7,eve,100,0.75)
--> (8,bob,31,2.25)
--> r: {rank_s: long,name: chararray,age: int,gpa: double}

-- case rank_with_ties
r = RANK s BY age; DUMP r;
--> (1,dee,,1.5)
--> (2,ann,9,)
--> (3,ann,20,3.5)
--> (3,cy,20,4.0)
--> (5,bob,31,2.25)
--> (5,bob,31,2.25)
--> (7,,45,3.0)
--> (8,eve,100,0.75)

-- case rank_dense
r = RANK s BY age DESC DENSE; DUMP r;
--> (1,eve,100,0.75)
--> (2,,45,3.0)
--> (3,bob,31,2.25)
--> (3,bob,31,2.25)
--> (4,ann,20,3.5)
--> (4,cy,20,4.0)
--> (5,ann,9,)
--> (6,dee,,1.5)

-- case rank_by_two
a = RANK s BY name DESC, gpa ASC; r = FOREACH a GENERATE rank_s, $1; DUMP r;
--> (1,eve)
--> (2,dee)
--> (3,cy)
--> (4,bob)
--> (4,bob)
--> (6,ann)
--> (7,ann)
--> (8,)

-- case rank_after_order
o = ORDER p BY a DESC; r = RANK o; DUMP r;
--> (1,9,0)
--> (2,7,-2)
--> (3,4,)
--> (4,1,2)
--> (5,0,5)
--> (6,-7,2)
--> (7,,3)

-- case rank_of_a_rank
a = RANK p; r = RANK a BY b; DESCRIBE r; DUMP r;
--> (1,7,4,)
--> (2,3,7,-2)
--> (3,5,9,0)
--> (4,1,1,2)
--> (4,2,-7,2)
--> (6,6,,3)
--> (7,4,0,5)
--> r: {rank_a: long,rank_p: long,a: int,b: int}

-- case ranges
r = FOREACH v GENERATE $3 .., age .. party, .. name; DESCRIBE r; DUMP r;
--> (,,,cy)
--> (0.5,45,blue,fay)
--> (10.5,20,green,ann)
--> (200.25,52,red,bob)
--> (3.0,20,red,)
--> (7.0,31,green,bob)
--> r: {gift: float,age: int,party: chararray,name: chararray}

-- case range_in_a_call
r = FOREACH v GENERATE TOTUPLE(age ..), TOBAG($0 .. $0), TOTUPLE(*); DUMP r;
--> ((,,),{(cy)},(cy,,,))
--> ((20,green,10.5),{(ann)},(ann,20,green,10.5))
--> ((20,red,3.0),{()},(,20,red,3.0))
--> ((31,green,7.0),{(bob)},(bob,31,green,7.0))
--> ((45,blue,0.5),{(fay)},(fay,45,blue,0.5))
--> ((52,red,200.25),{(bob)},(bob,52,red,200.25))

-- case star_and_more
r = FOREACH p GENERATE *, a + b AS total; DESCRIBE r; DUMP r;
--> (,3,)
--> (-7,2,-5)
--> (0,5,5)
--> (1,2,3)
--> (4,,)
--> (7,-2,5)
--> (9,0,9)
--> r: {a: int,b: int,total: int}

-- case star_renamed
r = FOREACH p GENERATE * AS (x, y); DESCRIBE r; DUMP r;
--> (,3)
--> (-7,2)
--> (0,5)
--> (1,2)
--> (4,)
--> (7,-2)
--> (9,0)
--> r: {x: int,y: int}

-- case position_past_the_schema_is_refused
r = FOREACH p GENERATE $2; STORE r INTO 'out';
--> exit 6

-- case repeated_name_is_refused
r = FOREACH p GENERATE a, b AS a; STORE r INTO 'out';
--> exit 6
