-- Several features in one script, in the combinations that Pig's own end-to-end suite tries.
s = LOAD 'students' AS (name, age, gpa);
t = LOAD 'students' AS (name:chararray, age:int, gpa:float);
v = LOAD 'voters' AS (name, age, party, gift);
u = LOAD 'students';

-- case cogroup_of_a_group
g = GROUP s BY (name); c = COGROUP g BY group, v BY name;
r = FOREACH c GENERATE FLATTEN(group), SUM(v.gift), COUNT(v.name); DUMP r;
--> (,,0)
--> (,3.0,0)
--> (ann,10.5,1)
--> (bob,207.25,2)
--> (cy,,1)
--> (dee,,0)
--> (eve,,0)
--> (fay,0.5,1)

-- case sum_of_a_prefixed_field_after_two_flattens
c = COGROUP s BY (name, age), v BY (name, age); f = FOREACH c GENERATE FLATTEN(s), FLATTEN(v);
r = FOREACH (GROUP f BY party) GENERATE group, SUM(f.v::gift); o = ORDER r BY $1; DUMP o;
--> (green,24.5)

-- case arithmetic_on_the_key
a = FILTER t BY age IS NOT NULL;
x = FOREACH (GROUP a BY age % 10) GENERATE group % 3, AVG(a.gpa); STORE x INTO 'out1';
y = FOREACH (GROUP a BY gpa) GENERATE group AS gpa, COUNT(a); STORE y INTO 'out2';
--> out1: 0	
--> out1: 0	2.75
--> out1: 1	2.25
--> out1: 2	3.0
--> out2: 	1
--> out2: 0.75	1
--> out2: 2.25	2
--> out2: 3.0	0
--> out2: 3.5	1
--> out2: 4.0	1

-- case binary_file_cogrouped_with_text
STORE s INTO 'bin' USING BinStorage(); EXEC;
b = LOAD 'bin' USING BinStorage() AS (name, age, gpa);
c = COGROUP b BY (name, age) INNER, v BY (name, age) INNER;
r = FOREACH c GENERATE FLATTEN(b), FLATTEN(v); DUMP r; rmf bin
--> (ann,20,3.5,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)

-- case binary_file_with_no_schema_in_arithmetic
STORE t INTO 'bin' USING BinStorage();
b = LOAD 'bin' USING BinStorage();
r = FOREACH b GENERATE CONCAT((chararray)$0, '!'), $1 + 1L, $2 + 0.25f; STORE r INTO 'out'; rmf bin
--> out: 	46	3.25
--> out: ann!	10	
--> out: ann!	21	3.75
--> out: bob!	32	2.5
--> out: bob!	32	2.5
--> out: cy!	21	4.25
--> out: dee!		1.75
--> out: eve!	101	1.0

-- case binary_file_of_bags_tuples_and_maps
c = FOREACH (GROUP t BY name) GENERATE t, (7, 8, 9), ['x'#'one', 'y'#'two'];
STORE c INTO 'bin' USING BinStorage(); EXEC;
d = LOAD 'bin' USING BinStorage() AS (b:bag{r:tuple(x, y, z)}, p:tuple(a, b, c), m:map[]);
r = FOREACH d GENERATE COUNT(b), p.a, p.c, m#'y'; STORE r INTO 'out'; rmf bin
--> out: 0	7	9	two
--> out: 1	7	9	two
--> out: 1	7	9	two
--> out: 1	7	9	two
--> out: 2	7	9	two
--> out: 2	7	9	two

-- case text_file_of_bags_tuples_and_maps
c = FOREACH (GROUP t BY name) GENERATE t, (7, 8, 9), ['x'#'one', 'y'#'two'];
STORE c INTO 'text_form';
d = LOAD 'text_form' AS (b:bag{r:tuple(x, y, z)}, p:tuple(a, b, c), m:map[]);
r = FOREACH d GENERATE COUNT(b), p.a, p.c, m#'y'; STORE r INTO 'out';
--> out: 1	7	9	two
--> out: 1	7	9	two
--> out: 1	7	9	two
--> out: 1	7	9	two
--> out: 2	7	9	two
--> out: 2	7	9	two
--> text_form: {(,45,3.0)}	(7,8,9)	[x#one,y#two]
--> text_form: {(ann,9,),(ann,20,3.5)}	(7,8,9)	[x#one,y#two]
--> text_form: {(bob,31,2.25),(bob,31,2.25)}	(7,8,9)	[x#one,y#two]
--> text_form: {(cy,20,4.0)}	(7,8,9)	[x#one,y#two]
--> text_form: {(dee,,1.5)}	(7,8,9)	[x#one,y#two]
--> text_form: {(eve,100,0.75)}	(7,8,9)	[x#one,y#two]

-- case binary_file_with_a_caster
STORE s INTO 'bin' USING BinStorage(); EXEC;
b = LOAD 'bin' USING BinStorage('Utf8StorageConverter') AS (name, age:int, gpa:double);
r = FILTER b BY age > 19; DUMP r; rmf bin
--> (,45,3.0)
--> (ann,20,3.5)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (eve,100,0.75)

-- case typed_relation_joined_with_computed_positions
c = FOREACH u GENERATE $0, $1 + 10, $2 + 10.0; r = JOIN t BY $0, c BY $0; DUMP r;
--> (ann,20,3.5,ann,19,)
--> (ann,20,3.5,ann,30,13.5)
--> (ann,9,,ann,19,)
--> (ann,9,,ann,30,13.5)
--> (bob,31,2.25,bob,41,12.25)
--> (bob,31,2.25,bob,41,12.25)
--> (bob,31,2.25,bob,41,12.25)
--> (bob,31,2.25,bob,41,12.25)
--> (cy,20,4.0,cy,30,14.0)
--> (dee,,1.5,dee,,11.5)
--> (eve,100,0.75,eve,110,10.75)

-- case join_of_a_real_with_an_untyped_key
d = LOAD 'students' AS (name:chararray, age:int, gpa:double);
r = JOIN d BY gpa, s BY gpa USING 'repl'; DUMP r;
--> (,45,3.0,,45,3.0)
--> (ann,20,3.5,ann,20,3.5)
--> (bob,31,2.25,bob,31,2.25)
--> (bob,31,2.25,bob,31,2.25)
--> (bob,31,2.25,bob,31,2.25)
--> (bob,31,2.25,bob,31,2.25)
--> (cy,20,4.0,cy,20,4.0)
--> (dee,,1.5,dee,,1.5)
--> (eve,100,0.75,eve,100,0.75)

-- case join_on_sums_and_sizes
a = JOIN t BY age + 10, v BY age - 1 USING 'skewed' PARALLEL 3; STORE a INTO 'out1';
b = JOIN s BY SIZE(name), v BY SIZE(party); STORE b INTO 'out2';
--> out1: ann	20	3.5	bob	31	green	7.0
--> out1: ann	9			20	red	3.0
--> out1: ann	9		ann	20	green	10.5
--> out1: cy	20	4.0	bob	31	green	7.0
--> out2: ann	20	3.5		20	red	3.0
--> out2: ann	20	3.5	bob	52	red	200.25
--> out2: ann	9			20	red	3.0
--> out2: ann	9		bob	52	red	200.25
--> out2: bob	31	2.25		20	red	3.0
--> out2: bob	31	2.25		20	red	3.0
--> out2: bob	31	2.25	bob	52	red	200.25
--> out2: bob	31	2.25	bob	52	red	200.25
--> out2: dee		1.5		20	red	3.0
--> out2: dee		1.5	bob	52	red	200.25
--> out2: eve	100	0.75		20	red	3.0
--> out2: eve	100	0.75	bob	52	red	200.25

-- case join_with_a_column_that_is_absent
w = LOAD 'students' AS (name, age, gpa, more, most);
r = JOIN t BY (name, age) LEFT, w BY (name, more); DUMP r;
--> (,45,3.0,,,,,)
--> (ann,20,3.5,,,,,)
--> (ann,9,,,,,,)
--> (bob,31,2.25,,,,,)
--> (bob,31,2.25,,,,,)
--> (cy,20,4.0,,,,,)
--> (dee,,1.5,,,,,)
--> (eve,100,0.75,,,,,)

-- case filter_by_position_after_a_join_with_no_schemas
w = LOAD 'voters'; j = JOIN w BY $0, u BY $0; r = FILTER j BY $2 == 'green' AND $1 > 19; DUMP r;
--> (ann,20,green,10.5,ann,20,3.5)
--> (ann,20,green,10.5,ann,9,)
--> (bob,31,green,7.0,bob,31,2.25)
--> (bob,31,green,7.0,bob,31,2.25)

-- case nested_filter_projection_distinct_and_order
r = FOREACH (GROUP s BY age) {
    f = FILTER s BY (gpa == 4.0 OR gpa != 2.0) AND name > 'a'; p = f.gpa; d = DISTINCT p;
    o = ORDER d BY $0; GENERATE group, FLATTEN(o);
}
DUMP r;
--> (,1.5)
--> (100,0.75)
--> (20,3.5)
--> (20,4.0)
--> (31,2.25)

-- case nested_order_with_no_schema_beside_a_maximum
g = GROUP u BY $0;
a = FOREACH g { o = ORDER $1 BY $1; GENERATE FLATTEN(o), MAX($1.$1); }; STORE a INTO 'out1';
b = FOREACH g { o = ORDER $1 BY *; GENERATE FLATTEN(o); }; STORE b INTO 'out2';
--> out1: 	45	3.0	45.0
--> out1: ann	20	3.5	20.0
--> out1: ann	9		20.0
--> out1: bob	31	2.25	31.0
--> out1: bob	31	2.25	31.0
--> out1: cy	20	4.0	20.0
--> out1: dee		1.5	
--> out1: eve	100	0.75	100.0
--> out2: 	45	3.0
--> out2: ann	20	3.5
--> out2: ann	9	
--> out2: bob	31	2.25
--> out2: bob	31	2.25
--> out2: cy	20	4.0
--> out2: dee		1.5
--> out2: eve	100	0.75

-- case nested_expressions_of_untyped_fields
r = FOREACH s { x = age + gpa; y = x + age; GENERATE x, y; } DUMP r;
--> (,)
--> (,)
--> (100.75,200.75)
--> (23.5,43.5)
--> (24.0,44.0)
--> (33.25,64.25)
--> (33.25,64.25)
--> (48.0,93.0)

-- case flatten_of_a_plain_value
r = FOREACH s GENERATE FLATTEN(name) AS n, FLATTEN(TOBAG(age, age)) AS x; DUMP r;
--> (,45)
--> (,45)
--> (ann,20)
--> (ann,20)
--> (ann,9)
--> (ann,9)
--> (bob,31)
--> (bob,31)
--> (bob,31)
--> (bob,31)
--> (cy,20)
--> (cy,20)
--> (dee,)
--> (dee,)
--> (eve,100)
--> (eve,100)

-- case cross_with_one_bag
p = FOREACH v GENERATE party; d = DISTINCT p; g = GROUP d ALL; c = CROSS s, g;
r = FOREACH c GENERATE $0, FLATTEN($3), FLATTEN($4); DUMP r;
--> (,all,)
--> (,all,blue)
--> (,all,green)
--> (,all,red)
--> (ann,all,)
--> (ann,all,)
--> (ann,all,blue)
--> (ann,all,blue)
--> (ann,all,green)
--> (ann,all,green)
--> (ann,all,red)
--> (ann,all,red)
--> (bob,all,)
--> (bob,all,)
--> (bob,all,blue)
--> (bob,all,blue)
--> (bob,all,green)
--> (bob,all,green)
--> (bob,all,red)
--> (bob,all,red)
--> (cy,all,)
--> (cy,all,blue)
--> (cy,all,green)
--> (cy,all,red)
--> (dee,all,)
--> (dee,all,blue)
--> (dee,all,green)
--> (dee,all,red)
--> (eve,all,)
--> (eve,all,blue)
--> (eve,all,green)
--> (eve,all,red)

-- case cogroup_all_then_tokens
w = LOAD 'sorted' USING TextLoader() AS (line); c = COGROUP s ALL, w ALL;
f = FOREACH c GENERATE FLATTEN(s), FLATTEN(w);
x = FOREACH f GENERATE name, FLATTEN(TOKENIZE((chararray)line)) AS word;
y = FOREACH x GENERATE CONCAT((chararray)name, word); r = FOREACH (GROUP y ALL) GENERATE COUNT(y);
DUMP r;
--> (28)

-- case sizes_of_every_type
r = FOREACH t GENERATE SIZE(name), SIZE(age), SIZE(gpa), age % 2L, age * 250000000L, gpa / 1.2f,
    -(age + 1 + 0.2f + 25364L), (int)((int)gpa / ((int)gpa - 1)) AS n:int;
DUMP r;
--> (,1,1,1,11250000000,2.5,-25410.2,1)
--> (2,1,1,0,5000000000,3.3333333,-25385.2,1)
--> (3,,1,,,1.25,,)
--> (3,1,,1,2250000000,,-25374.2,)
--> (3,1,1,0,25000000000,0.625,-25465.2,0)
--> (3,1,1,0,5000000000,2.9166665,-25385.2,1)
--> (3,1,1,1,7750000000,1.8749999,-25396.2,2)
--> (3,1,1,1,7750000000,1.8749999,-25396.2,2)

-- case choice_between_a_difference_and_a_cast
r = FOREACH s GENERATE (name MATCHES 'b.*' ? age - 10 : (int)age), 3 * (age + gpa) / (9.1 - 2),
    ARITY(name, age), CONCAT(name, name);
DUMP r;
--> (,,2,deedee)
--> (,20.281690140845072,2,)
--> (100,42.57042253521127,2,eveeve)
--> (20,10.140845070422536,2,cycy)
--> (20,9.929577464788732,2,annann)
--> (21,14.049295774647888,2,bobbob)
--> (21,14.049295774647888,2,bobbob)
--> (9,,2,annann)

-- case limit_by_two_scalars
a = FOREACH (GROUP t ALL) GENERATE COUNT(t) AS count; b = FOREACH (GROUP u ALL) GENERATE COUNT(u) AS count;
o = ORDER u BY $0, $1; r = LIMIT o a.count / 3 + b.count / 7; DUMP r;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)

-- case sample_by_scalars
a = FOREACH (GROUP t ALL) GENERATE COUNT(t) AS count;
b = FOREACH (GROUP t ALL) GENERATE (double)COUNT(t) AS count;
x = SAMPLE t b.count / a.count; STORE x INTO 'out1'; y = SAMPLE t 3 - 2 - 1; STORE y INTO 'out2';
--> out1: 	45	3.0
--> out1: ann	20	3.5
--> out1: ann	9	
--> out1: bob	31	2.25
--> out1: bob	31	2.25
--> out1: cy	20	4.0
--> out1: dee		1.5
--> out1: eve	100	0.75

-- case nested_limit_by_a_scalar
a = FOREACH (GROUP t ALL) GENERATE COUNT(t) AS count;
r = FOREACH (GROUP t BY name) { o = ORDER t BY age; l = LIMIT o a.count / 7; GENERATE FLATTEN(l); };
DUMP r;
--> (,45,3.0)
--> (ann,9,)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case scalar_from_a_limit_in_a_split
a = FOREACH (GROUP s BY name) GENERATE group, AVG(s.age) AS mean; o = ORDER a BY mean DESC; one = LIMIT o 1;
SPLIT s INTO x IF age >= (int)one.$1, y IF age < one.$1; STORE x INTO 'out1'; STORE y INTO 'out2';
--> out1: eve	100	0.75
--> out2: 	45	3.0
--> out2: ann	20	3.5
--> out2: ann	9	
--> out2: bob	31	2.25
--> out2: bob	31	2.25
--> out2: cy	20	4.0

-- case scalar_named_as_an_input_of_a_cross
m = FOREACH (GROUP t ALL) GENERATE MAX(t.age) AS most; c = CROSS t, m;
r = FOREACH c GENERATE name, age - m.most AS gap; d = DISTINCT r; DUMP d;
--> (,-55)
--> (ann,-80)
--> (ann,-91)
--> (bob,-69)
--> (cy,-80)
--> (dee,)
--> (eve,0)

-- case positions_past_the_end_as_keys
b = FOREACH u GENERATE $0, $1 + 1, $3 + 1; r = FOREACH (GROUP b BY ($0, $2)) GENERATE FLATTEN(group), COUNT($1);
DUMP r;
--> (,,0)
--> (ann,,2)
--> (bob,,2)
--> (cy,,1)
--> (dee,,1)
--> (eve,,1)

-- case every_spelling_of_a_twice_flattened_field
c = FOREACH (GROUP t BY name) GENERATE FLATTEN(t); f = FOREACH (GROUP c BY name) GENERATE FLATTEN(c);
r = FOREACH f GENERATE name, c::t::name AS whole, t::name AS part; DUMP r;
--> (,,)
--> (ann,ann,ann)
--> (ann,ann,ann)
--> (bob,bob,bob)
--> (bob,bob,bob)
--> (cy,cy,cy)
--> (dee,dee,dee)
--> (eve,eve,eve)

-- case bags_of_bags_and_of_unequal_tuples
a = FOREACH t GENERATE TOBAG(TOBAG(age, gpa), TOBAG(name, age)), TOTUPLE(TOBAG(age, gpa), TOTUPLE(age, name)),
    TOBAG(TOTUPLE(age, age, name), TOTUPLE(gpa, age)), TOBAG(age, null, age), TOTUPLE(null, age, null);
STORE a INTO 'out';
--> out: {({(),(1.5)}),({(dee),()})}	({(),(1.5)},(,dee))	{(,,dee),(1.5,)}	{(),(),()}	(,,)
--> out: {({(100),(0.75)}),({(eve),(100)})}	({(100),(0.75)},(100,eve))	{(100,100,eve),(0.75,100)}	{(100),(),(100)}	(,100,)
--> out: {({(20),(3.5)}),({(ann),(20)})}	({(20),(3.5)},(20,ann))	{(20,20,ann),(3.5,20)}	{(20),(),(20)}	(,20,)
--> out: {({(20),(4.0)}),({(cy),(20)})}	({(20),(4.0)},(20,cy))	{(20,20,cy),(4.0,20)}	{(20),(),(20)}	(,20,)
--> out: {({(31),(2.25)}),({(bob),(31)})}	({(31),(2.25)},(31,bob))	{(31,31,bob),(2.25,31)}	{(31),(),(31)}	(,31,)
--> out: {({(31),(2.25)}),({(bob),(31)})}	({(31),(2.25)},(31,bob))	{(31,31,bob),(2.25,31)}	{(31),(),(31)}	(,31,)
--> out: {({(45),(3.0)}),({(),(45)})}	({(45),(3.0)},(45,))	{(45,45,),(3.0,45)}	{(45),(),(45)}	(,45,)
--> out: {({(9),()}),({(ann),(9)})}	({(9),()},(9,ann))	{(9,9,ann),(,9)}	{(9),(),(9)}	(,9,)

-- case schemas_of_bags_made_of_fields
a = FOREACH t GENERATE TOBAG(age, age), TOBAG((float)age, gpa); DESCRIBE a;
c = FOREACH t GENERATE FLATTEN(STRSPLIT(name)) AS (x, y); DESCRIBE c;
--> a: {{(int)},{(float)}}
--> c: {x: bytearray,y: bytearray}

-- case schema_of_a_choice_between_bags
c = COGROUP t BY name, v BY name;
r = FOREACH c GENERATE group,
    FLATTEN((NOT IsEmpty(t) ? t : (bag{tuple(chararray, int, float)}){(null, null, null)}));
DESCRIBE r; DUMP r;
--> (,,,)
--> (,,45,3.0)
--> (ann,ann,20,3.5)
--> (ann,ann,9,)
--> (bob,bob,31,2.25)
--> (bob,bob,31,2.25)
--> (cy,cy,20,4.0)
--> (dee,dee,,1.5)
--> (eve,eve,100,0.75)
--> (fay,,,)
--> r: {group: chararray,t::name: chararray,t::age: int,t::gpa: float}

-- case union_by_name_of_a_number_and_text fails
w = LOAD 'students' AS (name:chararray, age:chararray); r = UNION ONSCHEMA t, w; DUMP r;
--> exit 6

-- case union_by_name_of_a_join_and_its_input
SPLIT t INTO young IF age < 30, old OTHERWISE; w = LOAD 'voters' AS (voter, years, party, gift);
j = JOIN young BY name LEFT, w BY voter; a = UNION ONSCHEMA j, old;
x = FILTER a BY name == 'ann'; y = FILTER a BY age > 40; r = UNION ONSCHEMA x, y; DESCRIBE r; DUMP r;
--> (,45,3.0,,,,)
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,ann,20,green,10.5)
--> (eve,100,0.75,,,,)
--> r: {name: chararray,age: int,gpa: float,w::voter: bytearray,w::years: bytearray,w::party: bytearray,w::gift: bytearray}

-- case union_of_typed_and_untyped_then_grouped
a = UNION t, s; r = FOREACH (GROUP a BY name) GENERATE group, SUM(a.age), MAX(a.gpa); DUMP r;
--> (,90,3.0)
--> (ann,58,3.5)
--> (bob,124,2.25)
--> (cy,40,4.0)
--> (dee,,1.5)
--> (eve,200,0.75)

-- case union_of_unequal_widths_then_positions
a = UNION t, v; r = FOREACH a GENERATE $0, $3; DUMP r;
--> (,)
--> (,3.0)
--> (ann,)
--> (ann,)
--> (ann,10.5)
--> (bob,)
--> (bob,)
--> (bob,200.25)
--> (bob,7.0)
--> (cy,)
--> (cy,)
--> (dee,)
--> (eve,)
--> (fay,0.5)

-- case union_then_rank
a = FILTER t BY age > 30; b = FILTER t BY age < 10; c = UNION a, b;
x = RANK c BY name ASC, age DESC DENSE; STORE x INTO 'out1';
n = RANK c; y = FOREACH n GENERATE $0; STORE y INTO 'out2';
--> out1: 1		45	3.0
--> out1: 2	ann	9	
--> out1: 3	bob	31	2.25
--> out1: 3	bob	31	2.25
--> out1: 4	eve	100	0.75
--> out2: 1
--> out2: 2
--> out2: 3
--> out2: 4
--> out2: 5

-- case ranks_of_ranks_and_joined
a = RANK t BY name DENSE; b = RANK a BY age DESC; c = RANK t BY gpa DESC, age DENSE;
j = JOIN b BY $0, c BY $0; r = FOREACH j GENERATE rank_a, b::rank_t, c::rank_t, c::name; DUMP r;
--> (1,6,1,cy)
--> (2,1,2,ann)
--> (3,3,3,)
--> (3,3,3,)
--> (5,2,5,dee)
--> (5,4,5,dee)
--> (7,2,7,ann)

-- case join_streamed_then_best_of_each_group
j = JOIN t BY name LEFT, v BY name USING 'replicated';
e = STREAM j THROUGH `cat` AS (name, age, gpa, name2, age2, party, gift);
r = FOREACH (GROUP e BY name) { o = ORDER e BY age, gpa DESC, party; l = LIMIT o 1; GENERATE l, SUM(e.age); };
DUMP r;
--> ({(,45,3.0,,,,)},45.0)
--> ({(ann,20,3.5,ann,20,green,10.5)},29.0)
--> ({(bob,31,2.25,bob,31,green,7.0)},124.0)
--> ({(cy,20,4.0,cy,,,)},20.0)
--> ({(dee,,1.5,,,,)},)
--> ({(eve,100,0.75,,,,)},100.0)

-- case stream_through_awk_with_tabs
b = FOREACH u GENERATE $2, $1;
r = STREAM b THROUGH `awk 'BEGIN {FS = "\t"; OFS = "\t"} {print $2, $1}'` AS (age, gpa); DUMP r;
--> (,1.5)
--> (100,0.75)
--> (20,3.5)
--> (20,4.0)
--> (31,2.25)
--> (31,2.25)
--> (45,3.0)
--> (9,)

-- case stream_of_groups_that_stay_together
g = FOREACH (GROUP u BY $0) GENERATE FLATTEN(u); r = STREAM g THROUGH `cut -f 1 | uniq -c`; DUMP r;
--> (      1 )
--> (      1 cy)
--> (      1 dee)
--> (      1 eve)
--> (      2 ann)
--> (      2 bob)

-- case stream_that_stops_reading_then_joined
h = STREAM s THROUGH `head -1` AS (name, age, gpa); r = JOIN h BY name, v BY name; DUMP r;
--> (ann,20,3.5,ann,20,green,10.5)

-- case stream_in_a_macro_with_a_dollar
DEFINE same `sed -e 's/$/!/'` input(stdin USING PigStreaming(',')) output(stdout USING PigStreaming(',')) stderr('log' LIMIT 1);
DEFINE marked(rows) RETURNS out { $out = STREAM $rows THROUGH same AS (name, age, gpa); }
r = marked(s); DUMP r;
--> (,45,3.0!)
--> (ann,20,3.5!)
--> (ann,9,!)
--> (bob,31,2.25!)
--> (bob,31,2.25!)
--> (cy,20,4.0!)
--> (dee,,1.5!)
--> (eve,100,0.75!)

-- case macro_that_passes_its_aliases_on
DEFINE total(groups, bag_name, field) RETURNS c { b = FOREACH $groups GENERATE group, SUM($bag_name.$field); $c = ORDER b BY $1; }
DEFINE by_key(rows, key, field) RETURNS c { b = GROUP $rows BY $key; $c = total(b, $rows, $field); }
r = by_key(s, 'name', age); DUMP r;
--> (,45.0)
--> (ann,29.0)
--> (bob,62.0)
--> (cy,20.0)
--> (dee,)
--> (eve,100.0)

-- case macro_with_one_name_for_an_input_and_an_output fails
DEFINE m(rows, c) RETURNS c { $c = FILTER $rows BY age > 3; } r = m(s, '3'); DUMP r;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (eve,100,0.75)

-- case macro_that_does_not_set_an_output fails
DEFINE m(rows) RETURNS c, d { $c = FILTER $rows BY age > 3; } x, y = m(s); DUMP x;
--> exit 6

-- case macro_named_as_an_operator fails
DEFINE foreach(rows) RETURNS c { $c = FILTER $rows BY age > 3; } DUMP s;
--> exit 6

-- case parameter_that_is_a_statement -- -p "line='set default_parallel 3;'"
$line
DUMP s;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case bzip_by_its_short_suffix
STORE s INTO 'packed.bz'; EXEC; r = LOAD 'packed.bz'; DUMP r; rmf packed.bz
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case tuples_to_a_bag_and_back
w = LOAD 'complex' AS (m:[], p:(name:chararray, age:int, gpa:double), b:{r:(name:chararray, age:int, gpa:double)});
f = FILTER w BY b IS NOT NULL AND COUNT(b) > 1;
e = FOREACH f { down = ORDER b BY gpa DESC; hi = LIMIT down 1; up = ORDER b BY gpa; lo = LIMIT up 1; GENERATE FLATTEN(hi), FLATTEN(lo); };
x = FOREACH e GENERATE TOBAG(TOTUPLE(hi::name, hi::age), TOTUPLE(lo::name, lo::age)) AS two;
r = FOREACH x GENERATE BagToTuple(two), BagToString(two); DUMP r;
--> ((ann,100,eve,9),ann_100_eve_9)
--> ((cy,20,ann,20),cy_20_ann_20)

-- case nested_cross_of_filters
c = COGROUP t BY name, v BY name;
r = FOREACH c { a = FILTER t BY gpa > 2; b = FILTER v BY gift > 5; x = CROSS a, b;
    y = FOREACH x GENERATE CONCAT((chararray)gpa, (chararray)gift); GENERATE FLATTEN(y); }
DUMP r;
--> (2.25200.25)
--> (2.25200.25)
--> (2.257.0)
--> (2.257.0)
--> (3.510.5)

-- case patterns_on_positions
r = FOREACH u GENERATE TOKENIZE($1, '0') AS a, TOKENIZE(REPLACE($1, '0', ',')) AS b, STRSPLIT($0, 'n'); DUMP r;
--> (,,(dee))
--> ({(1)},{(1)},(eve))
--> ({(2)},{(2)},(a))
--> ({(2)},{(2)},(cy))
--> ({(31)},{(31)},(bob))
--> ({(31)},{(31)},(bob))
--> ({(45)},{(45)},)
--> ({(9)},{(9)},(a))

-- case correlation
d = LOAD 'students' AS (name, age:double, gpa:double); a = FILTER d BY age > 0 AND gpa > 0;
b = FOREACH a GENERATE age, gpa, gpa * gpa AS square;
r = FOREACH (GROUP b ALL) GENERATE group, COR(b.age, b.gpa), COR(b.age, b.gpa, b.square); DUMP r;
--> (all,{(var0,var1,-0.8567973569586516)},{(var0,var1,-0.8567973569586516),(var0,var2,-0.7502022703171596),(var1,var2,0.975259234624546)})

-- case covariance_with_names
d = LOAD 'students' AS (name, age:double, gpa:double); a = FILTER d BY age > 0 AND gpa > 0;
DEFINE named COV('years', 'marks');
SET pig.exec.nocombiner true;
r = FOREACH (GROUP a ALL) GENERATE FLATTEN(named(a.age, a.gpa)), COV(a.gpa, a.gpa); DUMP r;
--> (years,marks,-24.8125,{(var0,var1,1.0989583333333333)})

-- case correlation_of_a_constant
d = LOAD 'students' AS (name, age:double, gpa:double); a = FILTER d BY age > 0 AND gpa > 0;
SET pig.exec.nocombiner true;
r = FOREACH (GROUP a BY age) GENERATE group, COR(a.age, a.gpa), COV(a.age, a.gpa); DUMP r;
--> (100.0,{(var0,var1,NaN)},{(var0,var1,0.0)})
--> (20.0,{(var0,var1,NaN)},{(var0,var1,0.0)})
--> (31.0,{(var0,var1,NaN)},{(var0,var1,0.0)})
--> (45.0,{(var0,var1,NaN)},{(var0,var1,0.0)})

-- case pluck_by_pattern_and_by_exclusion
j = JOIN t BY name, v BY name; DEFINE ages PluckTuple('.*::age'); DEFINE rest PluckTuple('v::', 'false');
r = FOREACH j GENERATE FLATTEN(ages(*)), rest(*) AS others; DESCRIBE r; DUMP r;
--> (20,,(cy,20,4.0))
--> (20,20,(ann,20,3.5))
--> (31,31,(bob,31,2.25))
--> (31,31,(bob,31,2.25))
--> (31,52,(bob,31,2.25))
--> (31,52,(bob,31,2.25))
--> (9,20,(ann,9,))
--> r: {plucked::t::age: int,plucked::v::age: bytearray,others: (t::name: chararray,t::age: int,t::gpa: float)}

-- case cube_and_rollup_functions
a = FILTER t BY age > 0; r = FOREACH a GENERATE CubeDimensions(name, age) AS c, RollupDimensions(name, age) AS u;
DUMP r;
--> ({(ann,20),(ann,),(,20),(,)},{(ann,20),(ann,),(,)})
--> ({(ann,9),(ann,),(,9),(,)},{(ann,9),(ann,),(,)})
--> ({(bob,31),(bob,),(,31),(,)},{(bob,31),(bob,),(,)})
--> ({(bob,31),(bob,),(,31),(,)},{(bob,31),(bob,),(,)})
--> ({(cy,20),(cy,),(,20),(,)},{(cy,20),(cy,),(,)})
--> ({(eve,100),(eve,),(,100),(,)},{(eve,100),(eve,),(,)})
--> ({(unknown,45),(unknown,),(,45),(,)},{(unknown,45),(unknown,),(,)})

-- case functions_by_their_class_names
r = FOREACH (GROUP t BY name) GENERATE IntSum(t.age), StringMax(t.name), FloatAvg(t.gpa), Distinct(t.age), BagSize(t);
DUMP r;
--> (,dee,1.5,{()},1)
--> (100,eve,0.75,{(100)},1)
--> (20,cy,4.0,{(20)},1)
--> (29,ann,3.5,{(9),(20)},2)
--> (45,,3.0,{(45)},1)
--> (62,bob,2.25,{(31)},2)

-- case set_with_odd_values
SET job.name 'a b'; SET debug on
SET pig.splitCombination false; set job.priority high;
DUMP s;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case short_names_in_a_stored_schema
SET pig.store.schema.disambiguate false;
w = LOAD 'voters' AS (voter, years); j = JOIN t BY name, w BY voter; STORE j INTO 'out' USING PigStorage(',', '-schema');
--> out: ann,20,3.5,ann,20
--> out: ann,9,,ann,20
--> out: bob,31,2.25,bob,31
--> out: bob,31,2.25,bob,31
--> out: bob,31,2.25,bob,52
--> out: bob,31,2.25,bob,52
--> out: cy,20,4.0,cy,
--> out: name,age,gpa,voter,years

-- case declared_types_in_generate_and_flatten
a = FOREACH s GENERATE age AS age:long, (int)gpa AS gpa:double, FLATTEN((name, age)) AS (n:chararray, m:float);
DUMP a;
--> (,1.0,dee,)
--> (100,0.0,eve,100.0)
--> (20,3.0,ann,20.0)
--> (20,4.0,cy,20.0)
--> (31,2.0,bob,31.0)
--> (31,2.0,bob,31.0)
--> (45,3.0,,45.0)
--> (9,,ann,9.0)

-- case big_numbers_beside_small_ones
b = LOAD 'students' AS (name, age:biginteger, gpa:bigdecimal);
r = FOREACH b GENERATE age + 1, age * 2L, age % 7, -age, gpa - 1.5, gpa * 2, (int)gpa; o = ORDER r BY $0; DUMP o;
--> (,,,,0.0,3.0,1)
--> (10,18,2,-9,,,)
--> (101,200,2,-100,-0.75,1.50,0)
--> (21,40,6,-20,2.0,7.0,3)
--> (21,40,6,-20,2.5,8.0,4)
--> (32,62,3,-31,0.75,4.50,2)
--> (32,62,3,-31,0.75,4.50,2)
--> (46,90,3,-45,1.5,6.0,3)

-- case tokens_by_the_name_that_pig_makes_up
w = FOREACH t GENERATE FLATTEN(TOKENIZE(name)); DESCRIBE w;
r = FOREACH w GENERATE bag_of_tokenTuples_from_name::token; DUMP r;
--> ()
--> (ann)
--> (ann)
--> (bob)
--> (bob)
--> (cy)
--> (dee)
--> (eve)
--> w: {bag_of_tokenTuples_from_name::token: chararray}

-- case bloom_filter_keeps_its_keys
DEFINE build BuildBloom('Hash.JENKINS_HASH', '3', '0.0001'); a = FILTER t BY name == 'ann' OR name == 'eve';
b = FOREACH (GROUP a ALL) GENERATE build(a.name); STORE b INTO 'filter'; EXEC;
DEFINE within Bloom('filter'); n = FILTER t BY name IS NOT NULL; r = FILTER n BY within(name); DUMP r; rmf filter
--> (ann,20,3.5)
--> (ann,9,)
--> (eve,100,0.75)

-- case dates_in_the_default_zone
SET pig.datetime.default.tz '-05:30';
r = FOREACH (LIMIT t 1) GENERATE ToDate('2020-06-01T10:00:00'), ToDate('2020-06-01T10:00:00Z'), ToDate(0L),
    ToDate('2020/06/01 03', 'yyyy/MM/dd HH'), ToDate('2020/06/01 03 +0100', 'yyyy/MM/dd HH Z'),
    ToDate('2020-06-01', 'yyyy-MM-dd', '+01:00');
DUMP r;
--> (2020-06-01T10:00:00.000-05:30,2020-06-01T10:00:00.000Z,1969-12-31T18:30:00.000-05:30,2020-06-01T03:00:00.000-05:30,2020-05-31T20:30:00.000-05:30,2020-06-01T00:00:00.000+01:00)
