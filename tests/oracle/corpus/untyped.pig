-- Fields with no type, and relations with no schema.
n = LOAD 'numbers' AS (x);
s = LOAD 'students' AS (name, age, gpa);
raw = LOAD 'students';

-- case compared_with_int
r = FILTER n BY x > 2; DUMP r;
--> (007)
--> (10)
--> (9)

-- case compared_with_double
r = FILTER n BY x > 2.0; DUMP r;
--> (007)
--> (10)
--> (2.9)
--> (9)

-- case compared_with_text
r = FILTER n BY x > '2'; DUMP r;
--> (2.9)
--> (9)

-- case takes_the_other_type_at_each_use
r = FOREACH n GENERATE x + 1, x + 1L, x + 1.0f, x + 1.0; DUMP r;
--> (,,,)
--> (10,10,10.0,10.0)
--> (11,11,11.0,11.0)
--> (2,2,2.0,2.0)
--> (2,2,2.0,2.0)
--> (3,3,3.9,3.9)
--> (8,8,8.0,8.0)

-- case two_in_arithmetic_are_doubles
p = LOAD 'pairs' AS (a, b);
r = FOREACH p GENERATE a + b, a - b, a * b, a / b; DUMP r;
--> (,,,)
--> (,,,)
--> (-5.0,-9.0,-14.0,-3.5)
--> (3.0,-1.0,2.0,0.5)
--> (5.0,-5.0,0.0,0.0)
--> (5.0,9.0,-14.0,-3.5)
--> (9.0,9.0,0.0,)

-- case two_compare_as_bytes
r = FILTER s BY age > gpa; DUMP r;
--> (,45,3.0)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (eve,100,0.75)

-- case negated
r = FOREACH n GENERATE -x; DUMP r;
--> ()
--> (-1.0)
--> (-1.0)
--> (-10.0)
--> (-2.9)
--> (-7.0)
--> (-9.0)

-- case modulo_an_int
r = FOREACH s GENERATE age % 7; DUMP r;
--> ()
--> (2)
--> (2)
--> (3)
--> (3)
--> (3)
--> (6)
--> (6)

-- case sort_as_bytes ordered
r = ORDER n BY x; DUMP r;
--> ()
--> (007)
--> (1)
--> (1.0)
--> (10)
--> (2.9)
--> (9)

-- case group_as_bytes
g = GROUP n BY x; r = FOREACH g GENERATE group, COUNT_STAR(n); DUMP r;
--> (,1)
--> (007,1)
--> (1,1)
--> (1.0,1)
--> (10,1)
--> (2.9,1)
--> (9,1)

-- case join_as_bytes
m = LOAD 'numbers' AS (y); r = JOIN n BY x, m BY y; DUMP r;
--> (007,007)
--> (1,1)
--> (1.0,1.0)
--> (10,10)
--> (2.9,2.9)
--> (9,9)

-- case join_casts_to_a_typed_key
m = LOAD 'numbers' AS (y:double); r = JOIN n BY x, m BY y; DUMP r;
--> (007,7.0)
--> (1,1.0)
--> (1,1.0)
--> (1.0,1.0)
--> (1.0,1.0)
--> (10,10.0)
--> (2.9,2.9)
--> (9,9.0)

-- case aggregates_are_doubles
g = GROUP n ALL; r = FOREACH g GENERATE SUM(n.x), AVG(n.x), MIN(n.x), MAX(n.x); DUMP r;
--> (30.9,5.1499999999999995,1.0,10.0)

-- case sum_of_words_fails
g = GROUP s ALL; r = FOREACH g GENERATE SUM(s.name); STORE r INTO 'out';
--> exit 2

-- case written_back_unchanged
STORE n INTO 'out';
--> out: 
--> out: 007
--> out: 1
--> out: 1.0
--> out: 10
--> out: 2.9
--> out: 9

-- case ragged_rows
r = LOAD 'ragged'; DUMP r;
--> (1)
--> (1,a)
--> (2,b,c)
--> (3,,d,e)

-- case position_past_the_end
a = LOAD 'ragged'; r = FOREACH a GENERATE $0, $2, $9; DUMP r;
--> (1,,)
--> (1,,)
--> (2,c,)
--> (3,d,)

-- case schema_pads_and_cuts
r = LOAD 'ragged' AS (a, b); DUMP r;
--> (1,)
--> (1,a)
--> (2,b)
--> (3,)

-- case star_without_schema
a = LOAD 'ragged'; r = FOREACH a GENERATE 'x', *, $0; DUMP r;
--> (x,1,1)
--> (x,1,a,1)
--> (x,2,b,c,2)
--> (x,3,,d,e,3)

-- case filter_without_schema
r = FILTER raw BY $1 >= 20 AND $0 != 'bob'; DUMP r;
--> (ann,20,3.5)
--> (cy,20,4.0)
--> (eve,100,0.75)

-- case group_without_schema
r = GROUP raw BY $0; DUMP r;
--> (,{(,45,3.0)})
--> (ann,{(ann,9,),(ann,20,3.5)})
--> (bob,{(bob,31,2.25),(bob,31,2.25)})
--> (cy,{(cy,20,4.0)})
--> (dee,{(dee,,1.5)})
--> (eve,{(eve,100,0.75)})

-- case aggregate_without_schema
g = GROUP raw BY $0; r = FOREACH g GENERATE $0, COUNT($1), SUM(raw.$1), MAX($1.$2); DUMP r;
--> (,0,45.0,3.0)
--> (ann,2,29.0,3.5)
--> (bob,2,62.0,2.25)
--> (cy,1,20.0,4.0)
--> (dee,1,,1.5)
--> (eve,1,100.0,0.75)

-- case group_by_two_without_schema
g = GROUP raw BY ($0, $1); r = FOREACH g GENERATE FLATTEN(group), COUNT_STAR(raw); DUMP r;
--> (,45,1)
--> (ann,20,1)
--> (ann,9,1)
--> (bob,31,2)
--> (cy,20,1)
--> (dee,,1)
--> (eve,100,1)

-- case group_by_positions_without_schema
a = LOAD 'voters'; g = GROUP a BY ($0, $3); r = FOREACH g GENERATE group, a.$2; DUMP r;
--> ((,3.0),{(red)})
--> ((ann,10.5),{(green)})
--> ((bob,200.25),{(red)})
--> ((bob,7.0),{(green)})
--> ((cy,),{()})
--> ((fay,0.5),{(blue)})

-- case join_without_schema
v = LOAD 'voters'; r = JOIN raw BY $0, v BY $0; DUMP r;
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,52,red,200.25)
--> (bob,31,2.25,bob,52,red,200.25)
--> (cy,20,4.0,cy,,,)

-- case positions_after_join_without_schema
v = LOAD 'voters'; j = JOIN raw BY $0, v BY $0; r = FOREACH j GENERATE $0, $2, $5; DUMP r;
--> (ann,,green)
--> (ann,3.5,green)
--> (bob,2.25,green)
--> (bob,2.25,green)
--> (bob,2.25,red)
--> (bob,2.25,red)
--> (cy,4.0,)

-- case join_one_side_without_schema
v = LOAD 'voters'; r = JOIN s BY name LEFT, raw BY $0; STORE r INTO 'out';
--> exit 6

-- case outer_join_keeps_side_without_schema
r = JOIN raw BY $0 LEFT, n BY x; DUMP r;
--> (,45,3.0,)
--> (ann,20,3.5,)
--> (ann,9,,)
--> (bob,31,2.25,)
--> (bob,31,2.25,)
--> (cy,20,4.0,)
--> (dee,,1.5,)
--> (eve,100,0.75,)

-- case flatten_group_without_schema
g = GROUP raw BY $0; r = FOREACH g GENERATE group, FLATTEN(raw); DUMP r;
--> (,,45,3.0)
--> (ann,ann,20,3.5)
--> (ann,ann,9,)
--> (bob,bob,31,2.25)
--> (bob,bob,31,2.25)
--> (cy,cy,20,4.0)
--> (dee,dee,,1.5)
--> (eve,eve,100,0.75)

-- case cogroup_flatten_without_schema
v = LOAD 'voters'; g = COGROUP raw BY $0, v BY $0;
r = FOREACH g GENERATE FLATTEN(raw), FLATTEN(v); DUMP r;
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,52,red,200.25)
--> (bob,31,2.25,bob,52,red,200.25)
--> (cy,20,4.0,cy,,,)

-- case order_without_schema ordered
r = ORDER raw BY $1 DESC, $0; DUMP r;
--> (ann,9,)
--> (,45,3.0)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (ann,20,3.5)
--> (cy,20,4.0)
--> (eve,100,0.75)
--> (dee,,1.5)

-- case order_by_star_without_schema ordered
r = ORDER raw BY *; DUMP r;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case distinct_without_schema
r = DISTINCT raw; DUMP r;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case union_without_schema
v = LOAD 'voters'; r = UNION raw, v; DUMP r;
--> (,20,red,3.0)
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,20,green,10.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (bob,31,green,7.0)
--> (bob,52,red,200.25)
--> (cy,,,)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)
--> (fay,45,blue,0.5)

-- case cross_without_schema
a = LOAD 'ragged'; b = LOAD 'text'; r = CROSS a, b; DUMP r;
--> (1,a,on the mat)
--> (1,a,the cat sat)
--> (1,a,the end)
--> (1,on the mat)
--> (1,the cat sat)
--> (1,the end)
--> (2,b,c,on the mat)
--> (2,b,c,the cat sat)
--> (2,b,c,the end)
--> (3,,d,e,on the mat)
--> (3,,d,e,the cat sat)
--> (3,,d,e,the end)

-- case split_without_schema
SPLIT raw INTO a IF $1 < 25, b IF $0 MATCHES '.*e.*'; STORE a INTO 'a'; STORE b INTO 'b';
--> a: ann	20	3.5
--> a: ann	9	
--> a: cy	20	4.0
--> b: dee		1.5
--> b: eve	100	0.75

-- case nested_without_schema
g = GROUP raw BY $0;
r = FOREACH g { f = FILTER raw BY $1 > 10; p = f.$2; d = DISTINCT p; GENERATE group, d; };
DUMP r;
--> (,{(3.0)})
--> (ann,{(3.5)})
--> (bob,{(2.25)})
--> (cy,{(4.0)})
--> (dee,{})
--> (eve,{(0.75)})

-- case names_given_later
a = FOREACH raw GENERATE $0 AS name, (int)$1 AS age; r = FILTER a BY age > 20; DESCRIBE r; DUMP r;
--> (,45)
--> (bob,31)
--> (bob,31)
--> (eve,100)
--> r: {name: bytearray,age: int}

-- case in_functions
r = FOREACH s GENERATE UPPER(name), SIZE(name), CONCAT(name, age), CONCAT(name, '!'), ABS(gpa), ROUND(gpa), SQRT(age);
DUMP r;
--> (,,,,3.0,3,6.708203932499369)
--> (ANN,3,ann20,ann!,3.5,4,4.47213595499958)
--> (ANN,3,ann9,ann!,,,3.0)
--> (BOB,3,bob31,bob!,2.25,2,5.5677643628300215)
--> (BOB,3,bob31,bob!,2.25,2,5.5677643628300215)
--> (CY,2,cy20,cy!,4.0,4,4.47213595499958)
--> (DEE,3,,dee!,1.5,2,)
--> (EVE,3,eve100,eve!,0.75,1,10.0)

-- case in_bincond
r = FOREACH s GENERATE (age > 20 ? name : 'young'), (gpa IS NULL ? 0 : age); DUMP r;
--> (,)
--> (,45)
--> (bob,31)
--> (bob,31)
--> (eve,100)
--> (young,0)
--> (young,20)
--> (young,20)

-- case as_map
a = LOAD 'nested'; r = FOREACH a GENERATE $3#'k'; DUMP r;
--> ()
--> ()
--> (1)
--> (7)

-- case rank_without_schema
r = RANK raw BY $1; DUMP r;
--> (1,dee,,1.5)
--> (2,eve,100,0.75)
--> (3,ann,20,3.5)
--> (3,cy,20,4.0)
--> (5,bob,31,2.25)
--> (5,bob,31,2.25)
--> (7,,45,3.0)
--> (8,ann,9,)

-- case range_without_schema
a = LOAD 'voters'; r = FOREACH a GENERATE $2 .., .. $1; DUMP r;
--> (,,cy,)
--> (blue,0.5,fay,45)
--> (green,10.5,ann,20)
--> (green,7.0,bob,31)
--> (red,200.25,bob,52)
--> (red,3.0,,20)

-- case describe_without_schema
DESCRIBE raw; DESCRIBE s;
--> Schema for raw unknown.
--> s: {name: bytearray,age: bytearray,gpa: bytearray}
