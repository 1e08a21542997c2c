-- Tuples, bags and maps, FLATTEN, and nested FOREACH.
s = LOAD 'students' AS (name:chararray, age:int, gpa:double);
n = LOAD 'nested' AS (id:int, b:{(w:chararray, k:int)}, t:(p:chararray, q:int), m:map[int]);

-- case load
DESCRIBE n; DUMP n; STORE n INTO 'out' USING PigStorage('|');
--> (1,{(a,1),(b,2),(a,3)},(x,10),[j#2,k#1])
--> (2,{},(y,),[])
--> (3,,,)
--> (4,{(,5),(c,)},(z,30),[n#,k#7])
--> n: {id: int,b: {(w: chararray,k: int)},t: (p: chararray,q: int),m: map[int]}
--> out: 1|{(a,1),(b,2),(a,3)}|(x,10)|[j#2,k#1]
--> out: 2|{}|(y,)|[]
--> out: 3|||
--> out: 4|{(,5),(c,)}|(z,30)|[k#7,n#]

-- case long_spelling_of_types
r = LOAD 'nested' AS (id:long, b:bag{pair:tuple(w, k:double)}, t:tuple(p, q:float), m:[]); DESCRIBE r; DUMP r;
--> (1,{(a,1.0),(b,2.0),(a,3.0)},(x,10.0),[j#2,k#1])
--> (2,{},(y,),[])
--> (3,,,)
--> (4,{(,5.0),(c,)},(z,30.0),[n#,k#7])
--> r: {id: long,b: {pair: (w: bytearray,k: double)},t: (p: bytearray,q: float),m: map[]}

-- case without_inner_schemas
r = LOAD 'nested' AS (id, b:bag{}, t:tuple(), m:map[]); DESCRIBE r; DUMP r;
--> (1,{(a,1),(b,2),(a,3)},(x,10),[j#2,k#1])
--> (2,{},(y,),[])
--> (3,,,)
--> (4,{(,5),(c,)},(z,30),[n#,k#7])
--> r: {id: bytearray,b: {()},t: (),m: map[]}

-- case deep
a = LOAD 'deep' AS (id:int, t:(u:(x:int, y:int), b:{(z:int, m:[int])}), mt:[(x:int, y:int)], mb:[{(x:int)}], mm:[[int]]);
r = FOREACH a GENERATE t.u.y, t.b.z, mt#'q'.x, SUM(mb#'r'), mm#'m'#'n' + 1; STORE a INTO 'out'; DUMP r;
--> (2,{(3),(5)},3,3,6)
--> out: 1	((1,2),{(3,[a#4]),(5,[b#6])})	[p#(1,2),q#(3,4)]	[r#{(1),(2)},s#{}]	[m#[n#5]]

-- case malformed_text
r = LOAD 'broken' AS (t:(x:int, y:int), b:{(x:int)}, m:[int]); DUMP r;
--> ((1,),{(1),(2)},[a#2])
--> ((1,2),{()},[a#])
--> (,,)
--> (,,)
--> (,{},)

-- case cast_from_bytes
a = LOAD 'nested';
r = FOREACH a GENERATE (bag{tuple(chararray, double)})$1, (tuple(chararray, long))$2, (map[double])$3; DUMP r;
--> (,,)
--> ({(,5.0),(c,)},(z,30),[n#,k#7.0])
--> ({(a,1.0),(b,2.0),(a,3.0)},(x,10),[j#2.0,k#1.0])
--> ({},(y,),[])

-- case cast_between_schemas
r = FOREACH n GENERATE (bag{tuple(chararray, float)})b, (tuple(chararray, chararray))t, (map[double])m; DUMP r;
--> (,,)
--> ({(,5.0),(c,)},(z,30),[n#,k#7.0])
--> ({(a,1.0),(b,2.0),(a,3.0)},(x,10),[j#2.0,k#1.0])
--> ({},(y,),[])

-- case tuple_fields
r = FOREACH n GENERATE t.p, t.$1 + 1, t.(q, p); DUMP r;
--> (,,(,))
--> (x,11,(10,x))
--> (y,,(,y))
--> (z,31,(30,z))

-- case bag_projection
r = FOREACH n GENERATE b.w, b.($1, $0); DESCRIBE r; DUMP r;
--> (,)
--> ({(),(c)},{(5,),(,c)})
--> ({(a),(b),(a)},{(1,a),(2,b),(3,a)})
--> ({},{})
--> r: {{(w: chararray)},{(k: int,w: chararray)}}

-- case map_lookup
r = FOREACH n GENERATE m#'k', m#'n', m#'absent', m#'k' * 2; DUMP r;
--> (,,,)
--> (,,,)
--> (1,,,2)
--> (7,,,14)

-- case untyped_map_lookup
a = LOAD 'nested' AS (id, b, t, m:map[]); f = FILTER a BY m#'k' > 0;
r = FOREACH f GENERATE m#'k' + 1, m#'k' * m#'k', (chararray)m#'j'; DUMP r;
--> (2,1.0,2)
--> (8,49.0,)

-- case group_by_a_map_value
g = GROUP n BY m#'k'; r = FOREACH g GENERATE group, COUNT(n); DUMP r;
--> (,2)
--> (1,1)
--> (7,1)

-- case constants
a = FILTER n BY id == 1; r = FOREACH a GENERATE (1, 'a', 2.5), {(1, 2), (3, 4)}, ['k'#1, 'j'#2], {}, ((1), {(2)}); DUMP r;
--> ((1,a,2.5),{(1,2),(3,4)},[j#2,k#1],{},((1),{(2)}))

-- case constructors
a = FILTER s BY name IS NOT NULL; r = FOREACH a GENERATE (name, age), {(name), ('x')}, {age, 1}, [name, gpa]; DUMP r;
--> ((ann,20),{(ann),(x)},{(20),(1)},[ann#3.5])
--> ((ann,9),{(ann),(x)},{(9),(1)},[ann#])
--> ((bob,31),{(bob),(x)},{(31),(1)},[bob#2.25])
--> ((bob,31),{(bob),(x)},{(31),(1)},[bob#2.25])
--> ((cy,20),{(cy),(x)},{(20),(1)},[cy#4.0])
--> ((dee,),{(dee),(x)},{(),(1)},[dee#1.5])
--> ((eve,100),{(eve),(x)},{(100),(1)},[eve#0.75])

-- case constructor_functions
a = FILTER s BY name IS NOT NULL;
r = FOREACH a GENERATE TOTUPLE(name, TOTUPLE(age)), TOBAG(age, age + 1), TOMAP(name, age, 'gpa', gpa); DUMP r;
--> ((ann,(20)),{(20),(21)},[ann#20,gpa#3.5])
--> ((ann,(9)),{(9),(10)},[ann#9,gpa#])
--> ((bob,(31)),{(31),(32)},[bob#31,gpa#2.25])
--> ((bob,(31)),{(31),(32)},[bob#31,gpa#2.25])
--> ((cy,(20)),{(20),(21)},[gpa#4.0,cy#20])
--> ((dee,()),{(),()},[dee#,gpa#1.5])
--> ((eve,(100)),{(100),(101)},[eve#100,gpa#0.75])

-- case bag_of_mixed_types
r = FOREACH s GENERATE FLATTEN(TOBAG(name, age, gpa)); DUMP r;
--> ()
--> ()
--> ()
--> (0.75)
--> (1.5)
--> (100)
--> (2.25)
--> (2.25)
--> (20)
--> (20)
--> (3.0)
--> (3.5)
--> (31)
--> (31)
--> (4.0)
--> (45)
--> (9)
--> (ann)
--> (ann)
--> (bob)
--> (bob)
--> (cy)
--> (dee)
--> (eve)

-- case map_of_a_bag
r = FOREACH n GENERATE id, b; f = FILTER r BY id < 3; m = FOREACH f GENERATE TOMAP(b); DUMP m;
--> ([])
--> ([a#3,b#2])

-- case flatten_drops_empty_keeps_null
r = FOREACH n GENERATE id, FLATTEN(b); DESCRIBE r; DUMP r;
--> (1,a,1)
--> (1,a,3)
--> (1,b,2)
--> (3,)
--> (4,,5)
--> (4,c,)
--> r: {id: int,b::w: chararray,b::k: int}

-- case flatten_tuple
r = FOREACH n GENERATE FLATTEN(t), id; DESCRIBE r; DUMP r;
--> (,3)
--> (x,10,1)
--> (y,,2)
--> (z,30,4)
--> r: {t::p: chararray,t::q: int,id: int}

-- case flatten_map
r = FOREACH n GENERATE id, FLATTEN(m); DUMP r;
--> (1,j,2)
--> (1,k,1)
--> (3,)
--> (4,k,7)
--> (4,n,)

-- case flatten_renamed
a = FILTER n BY b IS NOT NULL; f = FOREACH a GENERATE FLATTEN(b) AS (x:chararray, y:long), FLATTEN(t) AS (u, v);
r = FOREACH f GENERATE x, y + v; DESCRIBE f; DUMP r;
--> (,35)
--> (a,11)
--> (a,13)
--> (b,12)
--> (c,)
--> f: {x: chararray,y: int,u: chararray,v: int}

-- case two_flattens_cross
a = FILTER n BY id == 1; r = FOREACH a GENERATE FLATTEN(b.k), FLATTEN({(3), (4)}); DUMP r;
--> (1,3)
--> (1,4)
--> (2,3)
--> (2,4)
--> (3,3)
--> (3,4)

-- case flatten_of_a_plain_value
r = FOREACH s GENERATE FLATTEN(name), FLATTEN(age + 1); DUMP r;
--> (,46)
--> (ann,10)
--> (ann,21)
--> (bob,32)
--> (bob,32)
--> (cy,21)
--> (dee,)
--> (eve,101)

-- case flatten_without_inner_schema
a = LOAD 'nested' AS (id:int, b:bag{}, t:tuple()); f = FILTER a BY id != 3;
r = FOREACH f GENERATE FLATTEN(b), FLATTEN(t); DUMP r;
--> (,5,z,30)
--> (a,1,x,10)
--> (a,3,x,10)
--> (b,2,x,10)
--> (c,,z,30)

-- case qualified_after_flatten
a = FILTER n BY id != 3; f = FOREACH a GENERATE id, FLATTEN(b); r = FILTER f BY b::k > 1 AND w != 'b'; DUMP r;
--> (1,a,3)
--> (4,,5)

-- case aggregates_of_a_field
r = FOREACH n GENERATE id, COUNT(b), SUM(b.k), AVG(b.k), MIN(b.w), MAX(b.k); DUMP r;
--> (1,3,6,2.0,a,3)
--> (2,0,,,,)
--> (3,,,,,)
--> (4,2,5,5.0,,5)

-- case size
r = FOREACH n GENERATE SIZE(id), SIZE(b), SIZE(t), SIZE(m); DUMP r;
--> (1,,,)
--> (1,0,2,0)
--> (1,2,2,2)
--> (1,3,2,2)

-- case is_empty
a = FILTER n BY b IS NOT NULL; r = FOREACH a GENERATE id, IsEmpty(b), IsEmpty(m); DUMP r;
--> (1,false,false)
--> (2,true,true)
--> (4,false,false)

-- case is_empty_of_null_fails
r = FILTER n BY IsEmpty(b); STORE r INTO 'out';
--> exit 2

-- case bag_to_string
r = FOREACH n GENERATE BagToString(b), BagToString(b.w, ', '); DUMP r;
--> (,)
--> (,)
--> (5_c_null,c)
--> (a_1_b_2_a_3,a, b, a)

-- case bag_to_tuple
r = FOREACH n GENERATE BagToTuple(b); DUMP r;
--> (())
--> ((,5,c,))
--> ((a,1,b,2,a,3))
--> ()

-- case keys_and_values
r = FOREACH n GENERATE KEYSET(m), VALUELIST(m), VALUESET(m); DUMP r;
--> (,,)
--> ({(j),(k)},{(2),(1)},{(2),(1)})
--> ({(k),(n)},{(7),()},{(7),()})
--> ({},{},{})

-- case inverse_map
a = FILTER s BY age > 0; r = FOREACH a GENERATE INVERSEMAP(TOMAP('a', age, 'b', 20, 'c', 31)); DUMP r;
--> ([100#{(a)},20#{(b)},31#{(c)}])
--> ([20#{(a),(b)},31#{(c)}])
--> ([20#{(a),(b)},31#{(c)}])
--> ([31#{(a),(c)},20#{(b)}])
--> ([31#{(a),(c)},20#{(b)}])
--> ([45#{(a)},20#{(b)},31#{(c)}])
--> ([9#{(a)},20#{(b)},31#{(c)}])

-- case map_order ordered-bags
a = FILTER n BY id == 1; m = FOREACH a GENERATE TOMAP('zebra', 1, 'apple', 2, 'mango', 3, 'kiwi', 4, 'é', 5) AS m;
STORE m INTO 'out' USING JsonStorage();
--> out: m
--> out: {"m":{"zebra":"1","apple":"2","kiwi":"4","é":"5","mango":"3"}}

-- case top
a = FILTER s BY gpa IS NOT NULL; g = GROUP a ALL; r = FOREACH g GENERATE FLATTEN(TOP(3, 2, a)); DUMP r;
--> (,45,3.0)
--> (ann,20,3.5)
--> (cy,20,4.0)

-- case top_ascending
DEFINE Bottom TOP('ASC'); a = FILTER s BY age IS NOT NULL; g = GROUP a BY name;
r = FOREACH g GENERATE Bottom(1, 1, a); DUMP r;
--> ({(,45,3.0)})
--> ({(ann,9,)})
--> ({(bob,31,2.25)})
--> ({(cy,20,4.0)})
--> ({(eve,100,0.75)})

-- case diff
v = LOAD 'voters' AS (name:chararray, age:int); g = COGROUP s BY name, v BY name;
r = FOREACH g GENERATE group, DIFF(s.age, v.age); DUMP r;
--> (,{(20)})
--> (,{(45)})
--> (ann,{(9)})
--> (bob,{(52)})
--> (cy,{(20),()})
--> (dee,{()})
--> (eve,{(100)})
--> (fay,{(45)})

-- case subtract
v = LOAD 'voters' AS (name:chararray, age:int); g = COGROUP s BY name, v BY name;
r = FOREACH g GENERATE group, SUBTRACT(v.age, s.age); DUMP r;
--> (,{(20)})
--> (,{})
--> (ann,{})
--> (bob,{(52)})
--> (cy,{()})
--> (dee,{})
--> (eve,{})
--> (fay,{(45)})

-- case block_with_expressions
r = FOREACH s { twice = age * 2; more = twice + 1; GENERATE name, more, (twice > 50 ? twice : 0) AS big; }
DUMP r;
--> (,91,90)
--> (ann,19,0)
--> (ann,41,0)
--> (bob,63,62)
--> (bob,63,62)
--> (cy,41,0)
--> (dee,,)
--> (eve,201,200)

-- case block_filter
g = GROUP s BY name; r = FOREACH g { old = FILTER s BY age >= 20; GENERATE group, old, COUNT(old); }; DUMP r;
--> (,{(,45,3.0)},0)
--> (ann,{(ann,20,3.5)},1)
--> (bob,{(bob,31,2.25),(bob,31,2.25)},2)
--> (cy,{(cy,20,4.0)},1)
--> (dee,{},0)
--> (eve,{(eve,100,0.75)},1)

-- case block_filter_of_a_loaded_bag
r = FOREACH n { f = FILTER b BY k > 1; GENERATE id, f; }; DUMP r;
--> (1,{(b,2),(a,3)})
--> (2,{})
--> (3,{})
--> (4,{(,5)})

-- case block_filters_into_aggregates
g = GROUP s ALL;
r = FOREACH g { a = FILTER s BY age < 25; b = FILTER s BY age > 500; GENERATE SUM(a.gpa), COUNT(a), SUM(b.gpa), COUNT(b); }; DUMP r;
--> (7.5,3,,0)

-- case block_distinct
g = GROUP s BY name; r = FOREACH g { d = DISTINCT s; ages = DISTINCT s.age; GENERATE group, d, COUNT(ages); }; DUMP r;
--> (,{(,45,3.0)},1)
--> (ann,{(ann,9,),(ann,20,3.5)},2)
--> (bob,{(bob,31,2.25)},1)
--> (cy,{(cy,20,4.0)},1)
--> (dee,{(dee,,1.5)},0)
--> (eve,{(eve,100,0.75)},1)

-- case block_count_distinct
g = GROUP s ALL; r = FOREACH g { a = s.age; d = DISTINCT a; GENERATE COUNT(d), COUNT_STAR(d), SUM(d), AVG(d.age); }; DUMP r;
--> (5,6,205,41.0)

-- case block_order ordered-bags
g = GROUP s ALL; r = FOREACH g { o = ORDER s BY age DESC, name; GENERATE o; }; DUMP r;
--> ({(eve,100,0.75),(,45,3.0),(bob,31,2.25),(bob,31,2.25),(ann,20,3.5),(cy,20,4.0),(ann,9,),(dee,,1.5)})

-- case block_order_by_star ordered-bags
g = GROUP s ALL; r = FOREACH g { o = ORDER s BY *; GENERATE o.gpa; }; DUMP r;
--> ({(3.0),(),(3.5),(2.25),(2.25),(4.0),(1.5),(0.75)})

-- case block_top_per_group
g = GROUP s BY age; r = FOREACH g { o = ORDER s BY gpa DESC; l = LIMIT o 1; GENERATE group, FLATTEN(l); }; DUMP r;
--> (,dee,,1.5)
--> (100,eve,100,0.75)
--> (20,cy,20,4.0)
--> (31,bob,31,2.25)
--> (45,,45,3.0)
--> (9,ann,9,)

-- case block_top_as_a_bag ordered-bags
g = GROUP s BY age / 30; r = FOREACH g { o = ORDER s BY gpa; l = LIMIT o 2; GENERATE group, l.gpa, COUNT_STAR(s); }; DUMP r;
--> (,{(1.5)},1)
--> (0,{(),(3.5)},3)
--> (1,{(2.25),(2.25)},3)
--> (3,{(0.75)},1)

-- case block_top_then_aggregate
g = GROUP s ALL; r = FOREACH g { o = ORDER s BY age DESC; l = LIMIT o 3; GENERATE SUM(l.age), BagToString(l.age); }; DUMP r;
--> (176,100_45_31)

-- case block_limit
g = GROUP s BY name; r = FOREACH g { l = LIMIT s 1; GENERATE group, COUNT_STAR(l); }; DUMP r;
--> (,1)
--> (ann,1)
--> (bob,1)
--> (cy,1)
--> (dee,1)
--> (eve,1)

-- case block_chain ordered-bags
g = GROUP s ALL;
r = FOREACH g { f = FILTER s BY age < 50; p = f.(age, name); d = DISTINCT p; o = ORDER d BY age DESC, name; l = LIMIT o 4; GENERATE l; };
DUMP r;
--> ({(45,),(31,bob),(20,ann),(20,cy)})

-- case block_foreach
g = GROUP s BY name; r = FOREACH g { x = FOREACH s GENERATE age * 2 AS twice, gpa; GENERATE group, x, SUM(x.twice); }; DUMP r;
--> (,{(90,3.0)},90)
--> (ann,{(18,),(40,3.5)},58)
--> (bob,{(62,2.25),(62,2.25)},124)
--> (cy,{(40,4.0)},40)
--> (dee,{(,1.5)},)
--> (eve,{(200,0.75)},200)

-- case block_foreach_flattens
t = LOAD 'text' AS (line:chararray); g = GROUP t ALL;
r = FOREACH g { w = FOREACH t GENERATE FLATTEN(TOKENIZE(line)); d = DISTINCT w; GENERATE COUNT(w), COUNT(d); }; DUMP r;
--> (8,6)

-- case block_cross
v = LOAD 'voters' AS (name:chararray, age:int); g = COGROUP s BY name, v BY name;
r = FOREACH g { x = CROSS s, v; GENERATE group, x; }; DUMP r;
--> (,{})
--> (,{})
--> (ann,{(ann,9,,ann,20),(ann,20,3.5,ann,20)})
--> (bob,{(bob,31,2.25,bob,31),(bob,31,2.25,bob,31),(bob,31,2.25,bob,52),(bob,31,2.25,bob,52)})
--> (cy,{(cy,20,4.0,cy,)})
--> (dee,{})
--> (eve,{})
--> (fay,{})

-- case block_cross_filtered
v = LOAD 'voters' AS (name:chararray, age:int); g = COGROUP s BY name, v BY name;
r = FOREACH g { x = CROSS s, v; f = FILTER x BY s::age < v::age; GENERATE FLATTEN(f); }; DUMP r;
--> (ann,9,,ann,20)
--> (bob,31,2.25,bob,52)
--> (bob,31,2.25,bob,52)

-- case block_on_a_loaded_bag ordered-bags
a = FILTER n BY b IS NOT NULL; r = FOREACH a { o = ORDER b BY k DESC; w = DISTINCT b.w; GENERATE id, o, SIZE(w); }; DUMP r;
--> (1,{(a,3),(b,2),(a,1)},2)
--> (2,{},0)
--> (4,{(,5),(c,)},2)

-- case block_redefines_an_alias
g = GROUP s BY name; r = FOREACH g { x = FILTER s BY age > 10; x = DISTINCT x; GENERATE group, x; }; DUMP r;
--> (,{(,45,3.0)})
--> (ann,{(ann,20,3.5)})
--> (bob,{(bob,31,2.25)})
--> (cy,{(cy,20,4.0)})
--> (dee,{})
--> (eve,{(eve,100,0.75)})

-- case join_carries_bags
g = GROUP s BY age / 10; r = JOIN g BY group, n BY id; DUMP r;
--> (2,{(cy,20,4.0),(ann,20,3.5)},2,{},(y,),[])
--> (3,{(bob,31,2.25),(bob,31,2.25)},3,,,)
--> (4,{(,45,3.0)},4,{(,5),(c,)},(z,30),[n#,k#7])

-- case union_of_bags
a = FOREACH n GENERATE b; g = GROUP s BY name; c = FOREACH g GENERATE s.(name, age); r = UNION a, c; DUMP r;
--> ()
--> ({(,45)})
--> ({(,5),(c,)})
--> ({(a,1),(b,2),(a,3)})
--> ({(ann,9),(ann,20)})
--> ({(bob,31),(bob,31)})
--> ({(cy,20)})
--> ({(dee,)})
--> ({(eve,100)})
--> ({})

-- case dump_of_a_map_in_a_map
a = LOAD 'deep' AS (id, t, mt, mb, mm:[[int]]); r = FOREACH a GENERATE mm; DUMP r;
--> ([m#{n=5}])
