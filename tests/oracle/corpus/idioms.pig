-- Longer scripts, and the loose spellings that older ones are written in.

-- case store_function_without_parentheses
a = load 'students' using PigStorage as (name, age, gpa); store a into 'out' using PigStorage;
--> out: 	45	3.0
--> out: ann	20	3.5
--> out: ann	9	
--> out: bob	31	2.25
--> out: bob	31	2.25
--> out: cy	20	4.0
--> out: dee		1.5
--> out: eve	100	0.75

-- case escaped_unicode_delimiter
a = load 'control' using PigStorage('\\u0001'); store a into 'out' using PigStorage('\\u0059');
--> out: 1;café
--> out: 2;b

-- case single_field_without_parentheses
a = load 'text' as line; b = load 'numbers' as x:int; dump a; dump b;
--> ()
--> (1)
--> (1)
--> (10)
--> (2)
--> (7)
--> (9)
--> (on the mat)
--> (the cat sat)
--> (the end)

-- case filter_cogroup_group_order ordered
a = load 'students' as (name, age, gpa); b = load 'voters' as (name, age, party, gift);
c = filter a by age < 50; d = filter b by age < 50; e = cogroup c by (name, age), d by (name, age);
f = foreach e generate flatten(c), flatten(d); g = group f by party;
h = foreach g generate group, SUM(f.d::gift); i = order h by $1; store i into 'out';
--> out: green	24.5

-- case star_in_parentheses
a = load 'students' as (name, age, gpa); b = foreach a generate (*); dump b;
--> ((,45,3.0))
--> ((ann,20,3.5))
--> ((ann,9,))
--> ((bob,31,2.25))
--> ((bob,31,2.25))
--> ((cy,20,4.0))
--> ((dee,,1.5))
--> ((eve,100,0.75))

-- case star_in_functions
a = load 'students' as (name, age, gpa); g = group a by name; b = foreach a generate ARITY(*), SIZE(TOTUPLE(*)); dump b;
--> (3,3)
--> (3,3)
--> (3,3)
--> (3,3)
--> (3,3)
--> (3,3)
--> (3,3)
--> (3,3)

-- case group_by_star_with_untyped_fields
a = load 'students' as (name, age, gpa); g = group a by *; b = foreach g generate flatten(group), COUNT_STAR(a); dump b;
--> (,45,3.0,1)
--> (ann,20,3.5,1)
--> (ann,9,,1)
--> (bob,31,2.25,2)
--> (cy,20,4.0,1)
--> (dee,,1.5,1)
--> (eve,100,0.75,1)

-- case group_by_parenthesised_key
a = load 'students' as (name, age, gpa); g = group a by (name) parallel 4; b = foreach g generate flatten(group), COUNT(a.$1); dump b;
--> (,1)
--> (ann,2)
--> (bob,2)
--> (cy,1)
--> (dee,0)
--> (eve,1)

-- case group_by_arithmetic_on_positions
a = load 'students'; g = group a by $1 + $2; b = foreach g generate $0, COUNT_STAR($1); dump b;
--> (,2)
--> (100.75,1)
--> (23.5,1)
--> (24.0,1)
--> (33.25,2)
--> (48.0,1)

-- case group_all_in_parallel
a = load 'students'; g = group a all parallel 2; b = foreach g generate group, COUNT_STAR(a), flatten(a.$0); dump b;
--> (all,8,)
--> (all,8,ann)
--> (all,8,ann)
--> (all,8,bob)
--> (all,8,bob)
--> (all,8,cy)
--> (all,8,dee)
--> (all,8,eve)

-- case group_with_a_hint
a = load 'students' as (name, age); g = group a by name using 'regular'; b = foreach g generate group, MAX(a.age); dump b;
--> (,45.0)
--> (ann,20.0)
--> (bob,31.0)
--> (cy,20.0)
--> (dee,)
--> (eve,100.0)

-- case partitioner_is_accepted
a = load 'students' as (name, age);
g = group a by name partition by org.apache.hadoop.mapreduce.lib.partition.HashPartitioner parallel 2;
b = foreach g generate group, COUNT_STAR(a); dump b;
--> (,1)
--> (ann,2)
--> (bob,2)
--> (cy,1)
--> (dee,1)
--> (eve,1)

-- case merge_join
a = load 'sorted' as (name, age, gpa); b = load 'sorted' as (name, age, gpa);
c = join a by $0, b by $0 using 'merge'; store c into 'out';
--> out: ann	20	3.5	ann	20	3.5
--> out: bob	31	2.25	bob	31	2.25
--> out: bob	31	2.25	bob	45	1.5
--> out: bob	45	1.5	bob	31	2.25
--> out: bob	45	1.5	bob	45	1.5
--> out: cy	20	4.0	cy	20	4.0

-- case replicated_join_in_short
a = load 'students' as (name, age, gpa); b = load 'voters' as (name, age);
c = join a by name, b by name using 'repl'; store c into 'out';
--> out: ann	20	3.5	ann	20
--> out: ann	9		ann	20
--> out: bob	31	2.25	bob	31
--> out: bob	31	2.25	bob	31
--> out: bob	31	2.25	bob	52
--> out: bob	31	2.25	bob	52
--> out: cy	20	4.0	cy	

-- case join_on_star
a = load 'students' as (name, age); b = load 'voters' as (name, age); c = join a by *, b by *; dump c;
--> (ann,20,ann,20)
--> (bob,31,bob,31)
--> (bob,31,bob,31)

-- case join_on_a_tuple_field
a = load 'complex' as (m:map[], t:(n, a, g), b); c = load 'complex' as (m:map[], t:(n, a, g));
d = join a by t, c by t; e = foreach d generate a::t.n, c::m#'age'; dump e;
--> (ann,20)
--> (bob,31)
--> (eve,9)

-- case join_on_map_values
a = load 'complex' as (m:map[]); b = load 'voters' as (name, age:int);
c = join a by (m#'name', m#'age'), b by (name, age); d = foreach c generate name, m#'gpa'; dump d;
--> (ann,3.5)
--> (bob,2.25)

-- case replicated_join_of_three
a = load 'students'; b = load 'voters'; c = load 'sorted';
d = join a by $0, b by $0, c by $0 using 'replicated'; e = foreach d generate $0, $4, $8; dump e;
--> (ann,20,20)
--> (ann,20,20)
--> (bob,31,31)
--> (bob,31,31)
--> (bob,31,45)
--> (bob,31,45)
--> (bob,52,31)
--> (bob,52,31)
--> (bob,52,45)
--> (bob,52,45)
--> (cy,,20)

-- case cogroup_on_typed_and_untyped_keys
a = load 'students' as (name, age:int); b = load 'voters';
c = cogroup a by age, b by $1; d = foreach c generate group + 1, COUNT_STAR(a), COUNT_STAR(b); dump d;
--> (,0,1)
--> (,1,0)
--> (10,1,0)
--> (101,1,0)
--> (21,2,2)
--> (32,2,1)
--> (46,1,1)
--> (53,0,1)

-- case cogroup_by_position_of_bags
a = load 'students'; b = load 'voters'; c = cogroup a by $0 inner, b by $0 inner;
d = foreach c generate flatten($1.$2), flatten($2.($2, $3)); dump d;
--> (,green,10.5)
--> (2.25,green,7.0)
--> (2.25,green,7.0)
--> (2.25,red,200.25)
--> (2.25,red,200.25)
--> (3.5,green,10.5)
--> (4.0,,)

-- case union_of_three_without_schemas
a = load 'students'; b = load 'voters' as (n, a); c = load 'text'; d = union a, b, c;
e = foreach d generate $0, $1 + 1; dump e;
--> (,21)
--> (,46)
--> (ann,10)
--> (ann,21)
--> (ann,21)
--> (bob,32)
--> (bob,32)
--> (bob,32)
--> (bob,53)
--> (cy,)
--> (cy,21)
--> (dee,)
--> (eve,101)
--> (fay,46)
--> (on the mat,)
--> (the cat sat,)
--> (the end,)

-- case union_then_order ordered
a = load 'students' as (name, age:int); b = load 'voters' as (name, age:long); c = union a, b;
d = order c by age, name; e = limit d 6; store e into 'out';
--> out: cy	
--> out: dee	
--> out: ann	9
--> out: 	20
--> out: ann	20
--> out: ann	20

-- case union_then_join
a = load 'students' as (name, age); b = load 'sorted' as (name, age); c = union a, b; d = distinct c;
v = load 'voters' as (name, age, party); e = join d by name, v by name; dump e;
--> (ann,20,ann,20,green)
--> (ann,9,ann,20,green)
--> (bob,31,bob,31,green)
--> (bob,31,bob,52,red)
--> (bob,45,bob,31,green)
--> (bob,45,bob,52,red)
--> (cy,20,cy,,)

-- case union_onschema_of_untyped_and_typed
a = load 'students' as (name, age, gpa); b = load 'voters' as (name:chararray, age:int, party);
c = union onschema a, b; d = foreach c generate UPPER(name), age / 2, party; dump d;
--> (,10,red)
--> (,22,)
--> (ANN,10,)
--> (ANN,10,green)
--> (ANN,4,)
--> (BOB,15,)
--> (BOB,15,)
--> (BOB,15,green)
--> (BOB,26,red)
--> (CY,,)
--> (CY,10,)
--> (DEE,,)
--> (EVE,50,)
--> (FAY,22,blue)

-- case union_onschema_with_bags
a = load 'nested' as (id:int, b:{(w:chararray, k:int)}); s = load 'students' as (name, id:long);
c = union onschema a, s; dump c;
--> (,,dee)
--> (1,{(a,1),(b,2),(a,3)},)
--> (100,,eve)
--> (2,{},)
--> (20,,ann)
--> (20,,cy)
--> (3,,)
--> (31,,bob)
--> (31,,bob)
--> (4,{(,5),(c,)},)
--> (45,,)
--> (9,,ann)

-- case union_after_split
a = load 'students' as (name, age, gpa); split a into b if age < 25, c if age >= 25, d if name is null;
e = union b, c, d; f = group e by name; g = foreach f generate group, COUNT_STAR(e); dump g;
--> (,2)
--> (ann,2)
--> (bob,2)
--> (cy,1)
--> (eve,1)

-- case split_of_a_group
a = load 'students' as (name, age, gpa); g = group a by name;
split g into many if COUNT(a) > 1, one otherwise;
b = foreach many generate flatten(a); c = foreach one generate group; store b into 'b'; store c into 'c';
--> b: ann	20	3.5
--> b: ann	9	
--> b: bob	31	2.25
--> b: bob	31	2.25
--> c: 
--> c: cy
--> c: dee
--> c: eve

-- case implicit_split_into_cogroup
a = load 'students'; b = filter a by $1 > 25; c = filter a by $2 > 2.0; d = cogroup b by $0, c by $0;
e = foreach d generate flatten(group), COUNT(b), COUNT(c); dump e;
--> (,0,0)
--> (,0,0)
--> (ann,0,1)
--> (bob,2,2)
--> (cy,0,1)
--> (eve,1,0)

-- case several_stores_share_a_group
a = load 'students' as (name:chararray, age:int, gpa:float); b = filter a by age < 50; store b into 'b';
c = group b by age; d = foreach c generate group, SUM(b.gpa); store d into 'd';
e = filter d by $1 > 5; f = order e by $0; store f into 'f';
--> b: 	45	3.0
--> b: ann	20	3.5
--> b: ann	9	
--> b: bob	31	2.25
--> b: bob	31	2.25
--> b: cy	20	4.0
--> d: 20	7.5
--> d: 31	4.5
--> d: 45	3.0
--> d: 9	
--> f: 20	7.5

-- case distinct_then_count
a = load 'students'; b = foreach a generate $0, $1; c = distinct b; d = group c all;
e = foreach d generate COUNT(c), COUNT(c.$1); dump e;
--> (6,6)

-- case order_by_positions_of_a_group ordered
a = load 'students'; b = group a by $0; c = foreach b generate group, COUNT_STAR(a); d = order c by $1 desc, $0; dump d;
--> (ann,2)
--> (bob,2)
--> (,1)
--> (cy,1)
--> (dee,1)
--> (eve,1)

-- case order_of_groups ordered
a = load 'students' as (name, age:int); b = group a by (name, age); c = order b by group desc;
d = foreach c generate flatten(group); dump d;
--> (eve,100)
--> (dee,)
--> (cy,20)
--> (bob,31)
--> (ann,20)
--> (ann,9)
--> (,45)

-- case order_by_each_type ordered
a = load 'students' as (name:chararray, age:long, gpa:float); b = order a by gpa, age desc; c = order a by age desc, name desc;
store b into 'b'; store c into 'c';
--> b: ann	9	
--> b: eve	100	0.75
--> b: dee		1.5
--> b: bob	31	2.25
--> b: bob	31	2.25
--> b: 	45	3.0
--> b: ann	20	3.5
--> b: cy	20	4.0
--> c: eve	100	0.75
--> c: 	45	3.0
--> c: bob	31	2.25
--> c: bob	31	2.25
--> c: cy	20	4.0
--> c: ann	20	3.5
--> c: ann	9	
--> c: dee		1.5

-- case limit_before_group
a = load 'students' as (name, age:int); b = order a by age desc; c = limit b 4; d = group c by age;
e = foreach d generate group, COUNT_STAR(c); dump e;
--> (100,1)
--> (31,2)
--> (45,1)

-- case limit_by_a_long
a = load 'pairs'; b = limit a 100L; dump b;
--> (,3)
--> (-7,2)
--> (0,5)
--> (1,2)
--> (4,)
--> (7,-2)
--> (9,0)

-- case limit_by_an_untyped_scalar ordered
a = load 'pairs' as (x, y); b = filter a by x == 1; c = order a by x; d = limit c (int)b.y; dump d;
--> (,3)
--> (-7,2)

-- case sample_by_a_scalar
a = load 'pairs'; g = group a all; n = foreach g generate COUNT_STAR(a) as rows; b = sample a 7.0 / n.rows; dump b;
--> (,3)
--> (-7,2)
--> (0,5)
--> (1,2)
--> (4,)
--> (7,-2)
--> (9,0)

-- case scalars_from_two_relations
a = load 'students' as (name, age, gpa); g = group a all;
b = foreach g generate AVG(a.gpa) as mean; c = foreach g generate MAX(a.age) as most;
d = foreach a generate name, (gpa - b.mean) / c.most; dump d;
--> (,0.0053571428571428555)
--> (ann,)
--> (ann,0.010357142857142856)
--> (bob,-0.0021428571428571443)
--> (bob,-0.0021428571428571443)
--> (cy,0.015357142857142856)
--> (dee,-0.009642857142857144)
--> (eve,-0.017142857142857144)

-- case scalar_is_stored_too
a = load 'students' as (name, age:int); g = group a all; b = foreach g generate MIN(a.age) as least;
store b into 'b'; c = filter a by age > b.least * 4; store c into 'c';
--> b: 9
--> c: 	45
--> c: eve	100

-- case scalar_in_a_split
a = load 'students' as (name, age:int); g = group a all; b = foreach g generate AVG(a.age) as mean;
split a into c if age > b.mean, d if age <= (int)b.$0; store c into 'c'; store d into 'd';
--> c: 	45
--> c: eve	100
--> d: ann	20
--> d: ann	9
--> d: bob	31
--> d: bob	31
--> d: cy	20

-- case scalar_bag
a = load 'pairs' as (x:int, y); g = group a all; b = foreach g generate a.x as xs;
t = load 'text'; c = foreach t generate $0, SUM(b.xs); dump c;
--> (on the mat,14)
--> (the cat sat,14)
--> (the end,14)

-- case scalar_map
a = load 'complex' as (m:map[]); b = filter a by m#'name' == 'bob'; t = load 'text'; c = foreach t generate b.m#'age'; dump c;
--> (31)
--> (31)
--> (31)

-- case untyped_complex_fields
a = load 'complex' as (m:map[], t:tuple(name, age, gpa), b:bag{t:tuple(name, age, gpa)});
c = foreach a generate m#'age' + t.age, t.gpa * 2, COUNT(b), MAX(b.age), SIZE(m#'name'); dump c;
--> (18.0,,2,100.0,3)
--> (40.0,6,2,20.0,3)
--> (62.0,4,1,31.0,3)

-- case casts_of_map_values
a = load 'complex' as (m:map[]);
b = foreach a generate (chararray)m#'name', (int)m#'age', (long)m#'age' + 1, (float)m#'gpa', (double)m#'gpa'; dump b;
--> (ann,20,21,3.5,3.5)
--> (bob,31,32,2.25,2.25)
--> (eve,9,10,,)

-- case casts_after_flatten
a = load 'complex' as (m, t, b:bag{}); c = foreach a generate flatten(b); d = foreach c generate (chararray)$0, (int)$1 + 1; dump d;
--> (ann,101)
--> (ann,21)
--> (bob,32)
--> (cy,21)
--> (eve,10)

-- case cast_then_flatten
a = load 'complex'; b = foreach a generate flatten((bag{tuple(chararray, int, double)})$2) as (n, a, g);
c = filter b by a > 10; d = foreach c generate n, g / 2; dump d;
--> (ann,0.375)
--> (ann,1.75)
--> (bob,1.125)
--> (cy,2.0)

-- case cast_to_open_types
a = load 'complex'; b = foreach a generate (map[])$0, (tuple())$1, (bag{})$2; dump b;
--> ([name#ann,gpa#3.5,age#20],(ann,20,3.5),{(ann,20,3.5),(cy,20,4.0)})
--> ([name#bob,gpa#2.25,age#31],(bob,31,2.25),{(bob,31,2.25)})
--> ([name#eve,age#9],(eve,9,),{(eve,9,),(ann,100,0.75)})

-- case field_of_an_untyped_tuple
a = load 'complex' as (m, t:tuple()); b = foreach a generate t.$1 + 1, t.$0; dump b;
--> (10,eve)
--> (21,ann)
--> (32,bob)

-- case order_by_a_map_value ordered
a = load 'complex' as (m:map[]); b = foreach a generate (int)m#'age' as age, m#'name'; c = order b by age; dump c;
--> (9,eve)
--> (20,ann)
--> (31,bob)

-- case map_with_typed_values_in_a_join
a = load 'complex' as (m:map[chararray]); b = foreach a generate m#'name' as name, m; s = load 'sorted' as (name:chararray);
c = join b by name, s by name; dump c;
--> (ann,[name#ann,gpa#3.5,age#20],ann)
--> (bob,[name#bob,gpa#2.25,age#31],bob)
--> (bob,[name#bob,gpa#2.25,age#31],bob)

-- case map_of_mixed_constants
a = load 'text'; b = foreach a generate ['a'#1, 'b'#'x', 'c'#2.5, 'd'#(1, 2), 'e'#{(1)}] as m;
c = foreach b generate m#'a', m#'b', (double)m#'c' + 1, m#'d', m#'e'; dump c;
--> (1,x,3.5,(1,2),{(1)})
--> (1,x,3.5,(1,2),{(1)})
--> (1,x,3.5,(1,2),{(1)})

-- case constants_with_schemas
a = load 'text'; b = foreach a generate (1, 2.5f) as t:tuple(x:int, y:float), {(1, 'a')} as c:bag{r:tuple(n:int, s:chararray)}, ['k'#3] as m:map[];
c = foreach b generate t.x + t.y, flatten(c.s), (int)m#'k' + 1; dump c;
--> (3.5,a,4)
--> (3.5,a,4)
--> (3.5,a,4)

-- case null_constants
a = load 'students' as (name:chararray, age:int, gpa:double);
b = foreach a generate age + null, null * gpa, (age > 20 ? null : name), CONCAT(name, null), (int)null, null as nothing:chararray; dump b;
--> (,,,,,)
--> (,,,,,)
--> (,,,,,)
--> (,,,,,)
--> (,,,,,)
--> (,,ann,,,)
--> (,,ann,,,)
--> (,,cy,,,)

-- case group_by_null
a = load 'students' as (name, age); b = group a by null; c = foreach b generate group, COUNT_STAR(a); dump c;
--> (,8)

-- case cogroup_by_null
a = load 'text'; b = load 'numbers'; c = cogroup a by null, b by null; d = foreach c generate SIZE(a), SIZE(b); dump d;
--> (0,7)
--> (3,0)

-- case booleans
a = load 'flags' as (name, age:int, gpa, good:boolean); b = filter a by good == true or not good;
c = foreach b generate name, (good ? 1 : 0), (int)good, (boolean)age, (age > 20 ? TRUE : False); dump c;
--> (ann,1,1,true,false)
--> (bob,0,0,true,true)

-- case untyped_booleans
a = load 'flags' as (name, age, gpa, good); b = filter a by good == true; c = filter a by good == 'false'; dump b; dump c;
--> (ann,20,3.5,true)
--> (bob,31,2.25,false)

-- case join_on_booleans
a = load 'flags' as (name, age, gpa, good:boolean); b = load 'truths' as (t:boolean); c = join a by good, b by t; dump c;
--> (ann,20,3.5,true,true)
--> (ann,20,3.5,true,true)
--> (bob,31,2.25,false,false)

-- case aggregates_of_every_type
a = load 'students' as (name:chararray, age:long, gpa:float); g = group a all;
b = foreach g generate (long)SUM(a.age), (int)AVG(a.age), MIN(a.gpa), (chararray)MAX(a.age), SUM(a.gpa) / COUNT(a.gpa); dump b;
--> (256,36,0.75,100,2.4642857142857144)

-- case aggregate_of_a_whole_bag
a = load 'numbers' as (x:double); g = group a all; b = foreach g generate SUM(a), MAX($1); dump b;
--> (30.9,10.0)

-- case functions_by_their_class_names
a = load 'students' as (name:chararray, age:int, gpa:double); g = group a all;
b = foreach g generate IntSum(a.age), DoubleAvg(a.gpa), StringMax(a.name), IntMin(a.age), BagSize(a); dump b;
--> (256,2.4642857142857144,eve,9,8)

-- case unique_id
a = load 'students' as (name); b = foreach a generate UniqueID() as id; c = distinct b; g = group c all; d = foreach g generate COUNT(c); dump d;
--> (8)

-- case pluck_tuple
a = load 'students' as (name, age); b = load 'voters' as (name, age); c = join a by name, b by name;
define pluck PluckTuple('b::'); d = foreach c generate flatten(pluck(*)); dump d;
--> (ann,20)
--> (ann,20)
--> (bob,31)
--> (bob,31)
--> (bob,52)
--> (bob,52)
--> (cy,)

-- case nested_order_without_schema ordered-bags
a = load 'students'; g = group a by $0; b = foreach g { c = order $1 by $1 desc; generate group, c; } dump b;
--> (,{(,45,3.0)})
--> (ann,{(ann,9,),(ann,20,3.5)})
--> (bob,{(bob,31,2.25),(bob,31,2.25)})
--> (cy,{(cy,20,4.0)})
--> (dee,{(dee,,1.5)})
--> (eve,{(eve,100,0.75)})

-- case nested_order_by_star_without_schema ordered-bags
a = load 'students'; g = group a all; b = foreach g { c = order a by * desc; d = limit c 3; generate d; } dump b;
--> ({(eve,100,0.75),(dee,,1.5),(cy,20,4.0)})

-- case nested_distinct_of_positions
a = load 'students'; g = group a by $0; b = foreach g { c = distinct $1.$1; generate $0, COUNT(c), flatten(c); } dump b;
--> (,1,45)
--> (ann,2,20)
--> (ann,2,9)
--> (bob,1,31)
--> (cy,1,20)
--> (dee,0,)
--> (eve,1,100)

-- case nested_projection_alias
a = load 'students' as (name, age, gpa); g = group a by name;
b = foreach g { c = a.(age, gpa); d = filter c by age > 10 and gpa is not null; e = d.gpa; f = MAX(e); generate group, f, f + 1; } dump b;
--> (,3.0,4.0)
--> (ann,3.5,4.5)
--> (bob,2.25,3.25)
--> (cy,4.0,5.0)
--> (dee,,)
--> (eve,0.75,1.75)

-- case nested_filter_by_the_key
a = load 'students' as (name:chararray, age:int); g = group a by age;
b = foreach g { c = filter a by name matches '.*n.*' or age > 40; generate group, (IsEmpty(c) ? 'none' : 'some'); } dump b;
--> (,none)
--> (100,some)
--> (20,some)
--> (31,none)
--> (45,some)
--> (9,some)

-- case nested_flatten_of_two_results
a = load 'students' as (name, age:int, gpa); g = group a by name;
b = foreach g { c = order a by age; d = limit c 1; e = distinct a.gpa; generate flatten(d.age), flatten(e); } dump b;
--> (,1.5)
--> (100,0.75)
--> (20,4.0)
--> (31,2.25)
--> (45,3.0)
--> (9,)
--> (9,3.5)

-- case nested_block_then_filter
a = load 'students' as (name, age:int); g = group a by name;
b = foreach g { c = distinct a.age; generate group as name, COUNT(c) as n; }; c = filter b by n > 1; dump c;
--> (ann,2)

-- case nested_foreach_with_a_function
a = load 'students' as (name:chararray, age:int); g = group a by age;
b = foreach g { c = foreach a generate UPPER(name) as n, age % 2; d = order c by n; generate flatten(d); } dump b;
--> (,1)
--> (ANN,0)
--> (ANN,1)
--> (BOB,1)
--> (BOB,1)
--> (CY,0)
--> (DEE,)
--> (EVE,0)

-- case nested_foreach_star
a = load 'students' as (name, age); g = group a by age; b = foreach g { c = foreach a generate *, 1; generate c; } dump b;
--> ({(,45,1)})
--> ({(ann,9,1)})
--> ({(bob,31,1),(bob,31,1)})
--> ({(cy,20,1),(ann,20,1)})
--> ({(dee,,1)})
--> ({(eve,100,1)})

-- case nested_cross_of_three
a = load 'sorted' as (name, age); g = group a by name;
b = foreach g { x = a.age; y = a.name; z = a.age; c = cross x, y, z; generate group, COUNT(c); } dump b;
--> (ann,1)
--> (bob,8)
--> (cy,1)

-- case nested_map_lookup
a = load 'complex' as (m:map[]); g = group a all; b = foreach g { c = filter a by m#'age' > 10; d = foreach c generate m#'name'; generate d; } dump b;
--> ({(bob),(ann)})

-- case range_to_the_end_without_schema ordered
a = load 'voters'; b = order a by $2 .. desc; dump b;
--> (,20,red,3.0)
--> (bob,52,red,200.25)
--> (bob,31,green,7.0)
--> (ann,20,green,10.5)
--> (fay,45,blue,0.5)
--> (cy,,,)

-- case range_in_a_function_without_schema
a = load 'voters'; b = foreach a generate TOTUPLE($1 ..), TOBAG($0 .. $1), CONCAT($2 .. $3); dump b;
--> ((,,),{(cy),()},)
--> ((20,green,10.5),{(ann),(20)},green10.5)
--> ((20,red,3.0),{(),(20)},red3.0)
--> ((31,green,7.0),{(bob),(31)},green7.0)
--> ((45,blue,0.5),{(fay),(45)},blue0.5)
--> ((52,red,200.25),{(bob),(52)},red200.25)

-- case range_in_join_keys
a = load 'students' as (name, age, gpa); b = load 'voters' as (name, age, party); c = join a by (.. age), b by ($0 .. $1); dump c;
--> (ann,20,3.5,ann,20,green)
--> (bob,31,2.25,bob,31,green)
--> (bob,31,2.25,bob,31,green)

-- case range_in_a_nested_order ordered-bags
a = load 'voters' as (name, age:int, party, gift); g = group a all; b = foreach g { c = order a by age .. party desc; generate c.gift; } dump b;
--> ({(200.25),(0.5),(7.0),(3.0),(10.5),()})

-- case range_of_a_flattened_group
a = load 'voters' as (name, age, party, gift); g = group a by name .. age; b = foreach g generate flatten(group), flatten(a.party); dump b;
--> (,20,red)
--> (ann,20,green)
--> (bob,31,green)
--> (bob,52,red)
--> (cy,,)
--> (fay,45,blue)

-- case rank_by_star
a = load 'students' as (name:chararray, age:int); b = rank a by * desc; dump b;
--> (1,eve,100)
--> (2,dee,)
--> (3,cy,20)
--> (4,bob,31)
--> (4,bob,31)
--> (6,ann,20)
--> (7,ann,9)
--> (8,,45)

-- case rank_by_a_range
a = load 'voters' as (name:chararray, age:int, party:chararray); b = rank a by age .. party dense; dump b;
--> (1,cy,,)
--> (2,ann,20,green)
--> (3,,20,red)
--> (4,bob,31,green)
--> (5,fay,45,blue)
--> (6,bob,52,red)

-- case rank_then_join
a = load 'students' as (name:chararray, age:int); b = rank a; c = rank a by name, age; d = join b by rank_a, c by $0; dump d;
--> (1,ann,20,1,,45)
--> (2,bob,31,2,ann,9)
--> (3,cy,20,3,ann,20)
--> (4,dee,,4,bob,31)
--> (4,dee,,4,bob,31)
--> (6,ann,9,6,cy,20)
--> (7,eve,100,7,dee,)
--> (8,bob,31,8,eve,100)

-- case rank_after_union_and_filter
a = load 'students' as (name:chararray, age:int); b = load 'voters' as (name:chararray, age:int); c = union a, b;
d = rank c by age desc; e = filter d by rank_c <= 3; dump e;
--> (1,eve,100)
--> (2,bob,52)
--> (3,,45)
--> (3,fay,45)

-- case cube_of_positions
a = load 'sales' as (region, item, year, n:long); b = cube a by cube($0, $2);
c = foreach b generate flatten(group), COUNT_STAR(cube) as rows, SUM(cube.n); dump c;
--> (,,5,18)
--> (,2020,2,8)
--> (,2021,3,10)
--> (north,,3,10)
--> (north,2020,2,8)
--> (north,2021,1,2)
--> (south,,1,7)
--> (south,2021,1,7)
--> (unknown,,1,1)
--> (unknown,2021,1,1)

-- case case_of_untyped_values
a = load 'students' as (name, age); b = foreach a generate (case name when 'ann' then age when 'bob' then 1 else 0 end); dump b;
--> ()
--> (0)
--> (0)
--> (0)
--> (1)
--> (1)
--> (20)
--> (9)

-- case case_with_shared_results
a = load 'students' as (name:chararray, age:int); f = filter a by age > 0; g = group f by age;
b = foreach g generate group, flatten((case group % 2 when 0 then f else {('odd', 0)} end)); dump b;
--> (100,eve,100)
--> (20,ann,20)
--> (20,cy,20)
--> (31,odd,0)
--> (45,odd,0)
--> (9,odd,0)

-- case in_with_untyped_values
a = load 'students'; b = filter a by $1 in (20, 45) or $0 in ('eve'); dump b;
--> (,45,3.0)
--> (ann,20,3.5)
--> (cy,20,4.0)
--> (eve,100,0.75)

-- case tokenize_untyped_lines
a = load 'text' using TextLoader(); b = foreach a generate flatten(TOKENIZE($0)); c = group b by $0;
d = foreach c generate $0, COUNT($1); dump d;
--> (cat,1)
--> (end,1)
--> (mat,1)
--> (on,1)
--> (sat,1)
--> (the,3)

-- case strsplit_to_bag_flattened
a = load 'text' as (line:chararray); b = foreach a generate flatten(STRSPLITTOBAG(line, ' ')) as word;
c = filter b by word != 'the'; dump c;
--> (cat)
--> (end)
--> (mat)
--> (on)
--> (sat)

-- case tomap_then_lookup
a = load 'sorted' as (name:chararray, age:int, gpa:double); b = foreach a generate TOMAP(name, age) as m, TOMAP('g', gpa, 'n', name) as u;
c = foreach b generate m#'bob' + 1, u#'g', KEYSET(m); dump c;
--> (,3.5,{(ann)})
--> (,4.0,{(cy)})
--> (32,2.25,{(bob)})
--> (46,1.5,{(bob)})

-- case top_without_schema
a = load 'sorted'; g = group a all; b = foreach g generate flatten(TOP(1, 2, a)); dump b;
--> (cy,20,4.0)

-- case diff_of_two_fields
a = load 'pairs' as (x:int, y:int); b = filter a by x is not null and y is not null; c = foreach b generate DIFF(x, y), DIFF(x, x); dump c;
--> ({(-7),(2)},{})
--> ({(0),(5)},{})
--> ({(1),(2)},{})
--> ({(7),(-2)},{})
--> ({(9),(0)},{})

-- case alias_of_an_alias
a = load 'text'; b = a; c = b; store c into 'out';
--> out: on the mat
--> out: the cat sat
--> out: the end

-- case store_of_an_inline_relation
store (filter (load 'pairs' as (x:int, y:int)) by x > y) into 'out';
--> out: 7	-2
--> out: 9	0

-- case stream_without_schema_then_group
a = load 'students'; b = foreach a generate $2, $0; c = stream b through `cat`; d = group c by $1;
e = foreach d generate group, COUNT(c); dump e;
--> (,1)
--> (ann,1)
--> (bob,2)
--> (cy,1)
--> (dee,1)
--> (eve,1)

-- case stream_through_a_pipeline
a = load 'text'; b = stream a through `tr ' ' '\n' | sort | uniq -c | awk '{print $2 "\t" $1}'` as (word, n:int);
c = filter b by n > 1; dump c;
--> (the,3)

-- case stream_of_bags
a = load 'sorted' as (name, age); g = group a by age; b = foreach g generate group, a.age;
c = stream b through `cat` as (age:int, all_ages:{(age:int)}); d = foreach c generate SUM(all_ages); dump d;
--> (31)
--> (40)
--> (45)

-- case stream_into_a_join
a = load 'students'; b = stream a through `cut -f 1` as (name); v = load 'voters' as (name, age); c = join b by name, v by name; dump c;
--> (ann,ann,20)
--> (ann,ann,20)
--> (bob,bob,31)
--> (bob,bob,31)
--> (bob,bob,52)
--> (bob,bob,52)
--> (cy,cy,)

-- case stream_through_files
define copy `cp in.txt out.txt` input('in.txt') output('out.txt');
a = load 'text'; b = stream a through copy; dump b;
--> (on the mat)
--> (the cat sat)
--> (the end)

-- case store_load_store_in_one_batch
a = load 'students' as (name, age:int); b = filter a by age > 20; store b into 'first' using PigStorage(':');
c = load 'first' using PigStorage(':') as (name, age:int); d = group c all; e = foreach d generate SUM(c.age); store e into 'second';
--> first: :45
--> first: bob:31
--> first: bob:31
--> first: eve:100
--> second: 207

-- case nested_types_through_a_file
a = load 'students' as (name:chararray, age:int); g = group a by name; b = foreach g generate group, a.age, TOMAP('n', COUNT(a));
store b into 'first'; exec;
c = load 'first' as (name, ages:{(age:long)}, m:map[]); d = foreach c generate name, SUM(ages), (int)m#'n' * 2; dump d;
rmf first
--> (,45,0)
--> (ann,29,4)
--> (bob,62,4)
--> (cy,20,2)
--> (dee,,2)
--> (eve,100,2)

-- case binary_storage_keeps_types
a = load 'students' as (name:chararray, age:int, gpa:double); store a into 'first' using BinStorage(); exec;
b = load 'first' using BinStorage() as (name:chararray, age:int, gpa:double); c = foreach b generate name, age / 2, gpa; dump c;
rmf first
--> (,22,3.0)
--> (ann,10,3.5)
--> (ann,4,)
--> (bob,15,2.25)
--> (bob,15,2.25)
--> (cy,10,4.0)
--> (dee,,1.5)
--> (eve,50,0.75)

-- case binary_storage_of_maps
a = load 'complex' as (m:map[], t:(n, a:int, g)); store a into 'first' using BinStorage; exec;
b = load 'first' using BinStorage('Utf8StorageConverter') as (m:map[], t:(n, a:int, g)); c = foreach b generate (int)m#'age' + t.a; dump c;
rmf first
--> (18)
--> (40)
--> (62)

-- case binary_file_written_by_pig
a = load 'binary' using BinStorage(); dump a;
--> n,12345678901234567890,1.50)
--> n,12345678901234567890,1.50)
--> n,12345678901234567890,1.50)
--> n,12345678901234567890,1.50)
--> (1,{(a,1),(b,2),(a,3)},(x,10.0),[j#2.0,k#1.0],false,2020-01-31T10:20:30.456+05:30,café
--> (2,{},(y,),[],true,2020-01-31T10:20:30.456+05:30,café
--> (3,,,,true,2020-01-31T10:20:30.456+05:30,café
--> (4,{(,5),(c,)},(z,30.0),[n#,k#7.0],true,2020-01-31T10:20:30.456+05:30,café

-- case time_zone_property
set pig.datetime.default.tz '+02:00';
a = load 'dates' as (id, t:datetime); b = foreach a generate t, GetHour(t); dump b;
--> (,)
--> (1969-07-20T20:17:00.000+02:00,20)
--> (2019-12-30T00:00:00.000+02:00,0)
--> (2020-01-31T10:20:30.456Z,10)
--> (2020-02-29T23:59:59.000Z,23)

-- case compression_properties
set output.compression.enabled true;
set output.compression.codec org.apache.hadoop.io.compress.GzipCodec;
a = load 'text'; store a into 'out';
--> out: on the mat
--> out: the cat sat
--> out: the end

-- case glob_with_classes
a = load 'logs/part-[01]'; b = load 'log?/*/part*'; c = union a, b; dump c;
--> (a,1)
--> (b,2)
--> (c,3)

-- case shell_command ordered
sh echo hello
a = load 'text'; dump a;
--> hello
--> (the cat sat)
--> (on the mat)
--> (the end)
