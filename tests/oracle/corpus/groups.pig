-- GROUP, COGROUP, the aggregates, CUBE and scalars.
s = LOAD 'students' AS (name:chararray, age:int, gpa:double);
v = LOAD 'voters' AS (name:chararray, age:int, party:chararray, gift:float);

-- case null_keys_are_one_group
r = GROUP v BY gift * 0; DUMP r;
--> (,{(cy,,,)})
--> (0.0,{(,20,red,3.0),(fay,45,blue,0.5),(bob,31,green,7.0),(bob,52,red,200.25),(ann,20,green,10.5)})

-- case schema
a = GROUP s BY name; b = GROUP s BY (name, age); c = GROUP s ALL; d = COGROUP s BY name, v BY name;
DESCRIBE a; DESCRIBE b; DESCRIBE c; DESCRIBE d;
--> a: {group: chararray,s: {(name: chararray,age: int,gpa: double)}}
--> b: {group: (name: chararray,age: int),s: {(name: chararray,age: int,gpa: double)}}
--> c: {group: chararray,s: {(name: chararray,age: int,gpa: double)}}
--> d: {group: chararray,s: {(name: chararray,age: int,gpa: double)},v: {(name: chararray,age: int,party: chararray,gift: float)}}

-- case compound_key
r = GROUP s BY (name, age); DUMP r;
--> ((,45),{(,45,3.0)})
--> ((ann,20),{(ann,20,3.5)})
--> ((ann,9),{(ann,9,)})
--> ((bob,31),{(bob,31,2.25),(bob,31,2.25)})
--> ((cy,20),{(cy,20,4.0)})
--> ((dee,),{(dee,,1.5)})
--> ((eve,100),{(eve,100,0.75)})

-- case fields_of_a_compound_key
g = GROUP s BY (name, age); r = FOREACH g GENERATE group.name, group.$1, COUNT_STAR(s); DUMP r;
--> (,45,1)
--> (ann,20,1)
--> (ann,9,1)
--> (bob,31,2)
--> (cy,20,1)
--> (dee,,1)
--> (eve,100,1)

-- case key_is_an_expression
g = GROUP s BY (age / 10, UPPER(name)); r = FOREACH g GENERATE FLATTEN(group) AS (decade, who), MAX(s.gpa); DUMP r;
--> (,DEE,1.5)
--> (0,ANN,)
--> (10,EVE,0.75)
--> (2,ANN,3.5)
--> (2,CY,4.0)
--> (3,BOB,2.25)
--> (4,,3.0)

-- case key_is_a_constant
g = GROUP s BY 1; r = FOREACH g GENERATE group, COUNT(s); DUMP r;
--> (1,7)

-- case key_is_star
g = GROUP s BY *; r = FOREACH g GENERATE group, COUNT_STAR(s); DUMP r;
--> ((,45,3.0),1)
--> ((ann,20,3.5),1)
--> ((ann,9,),1)
--> ((bob,31,2.25),2)
--> ((cy,20,4.0),1)
--> ((dee,,1.5),1)
--> ((eve,100,0.75),1)

-- case key_is_a_tuple_field
a = LOAD 'nested' AS (id:int, b, t:(p:chararray, q:int)); g = GROUP a BY t;
r = FOREACH g GENERATE group, a.id; DUMP r;
--> ((),{(3)})
--> ((x,10),{(1)})
--> ((y,),{(2)})
--> ((z,30),{(4)})

-- case key_is_a_range
g = GROUP v BY (name .. age); r = FOREACH g GENERATE group, SUM(v.gift); DUMP r;
--> ((,20),3.0)
--> ((ann,20),10.5)
--> ((bob,31),7.0)
--> ((bob,52),200.25)
--> ((cy,),)
--> ((fay,45),0.5)

-- case all
r = GROUP s ALL; DUMP r;
--> (all,{(bob,31,2.25),(eve,100,0.75),(ann,9,),(,45,3.0),(dee,,1.5),(cy,20,4.0),(bob,31,2.25),(ann,20,3.5)})

-- case all_of_nothing_gives_no_row
e = FILTER s BY age > 1000; g = GROUP e ALL; r = FOREACH g GENERATE COUNT(e); DUMP r; DESCRIBE r;
--> r: {long}

-- case count_skips_a_null_first_field
g = GROUP s ALL; r = FOREACH g GENERATE COUNT(s), COUNT_STAR(s), SIZE(s), COUNT(s.age), COUNT(s.(gpa, name)); DUMP r;
--> (7,8,8,7,7)

-- case aggregates_of_ints
g = GROUP s BY name; r = FOREACH g GENERATE group, SUM(s.age), AVG(s.age), MIN(s.age), MAX(s.age); DESCRIBE r; DUMP r;
--> (,45,45.0,45,45)
--> (ann,29,14.5,9,20)
--> (bob,62,31.0,31,31)
--> (cy,20,20.0,20,20)
--> (dee,,,,)
--> (eve,100,100.0,100,100)
--> r: {group: chararray,long,double,int,int}

-- case aggregates_of_floats
g = GROUP v BY party; r = FOREACH g GENERATE group, SUM(v.gift), AVG(v.gift), MIN(v.gift), MAX(v.gift); DESCRIBE r; DUMP r;
--> (,,,,)
--> (blue,0.5,0.5,0.5,0.5)
--> (green,17.5,8.75,7.0,10.5)
--> (red,203.25,101.625,3.0,200.25)
--> r: {group: chararray,double,double,float,float}

-- case aggregates_of_text
g = GROUP s BY age; r = FOREACH g GENERATE group, MIN(s.name), MAX(s.name); DUMP r;
--> (,dee,dee)
--> (100,eve,eve)
--> (20,ann,cy)
--> (31,bob,bob)
--> (45,,)
--> (9,ann,ann)

-- case sum_of_text_is_refused
g = GROUP s ALL; r = FOREACH g GENERATE SUM(s.name); STORE r INTO 'out';
--> exit 6

-- case aggregates_in_expressions
g = GROUP s BY name;
r = FOREACH g GENERATE group, SUM(s.age) / COUNT_STAR(s), (MAX(s.gpa) > 3 ? 'high' : 'low'), ROUND(AVG(s.gpa)); DUMP r;
--> (,45,low,3)
--> (ann,14,high,4)
--> (bob,31,low,2)
--> (cy,20,high,4)
--> (dee,,low,2)
--> (eve,100,low,1)

-- case aggregate_beside_the_bag
g = GROUP s BY name; r = FOREACH g GENERATE group, COUNT(s), s.age; DUMP r;
--> (,0,{(45)})
--> (ann,2,{(9),(20)})
--> (bob,2,{(31),(31)})
--> (cy,1,{(20)})
--> (dee,1,{()})
--> (eve,1,{(100)})

-- case aggregate_beside_flatten
g = GROUP s BY name; r = FOREACH g GENERATE FLATTEN(s), COUNT_STAR(s) AS n; DUMP r;
--> (,45,3.0,1)
--> (ann,20,3.5,2)
--> (ann,9,,2)
--> (bob,31,2.25,2)
--> (bob,31,2.25,2)
--> (cy,20,4.0,1)
--> (dee,,1.5,1)
--> (eve,100,0.75,1)

-- case filter_on_an_aggregate
g = GROUP s BY name; f = FILTER g BY COUNT(s) > 1; r = FOREACH f GENERATE group, SUM(s.age); DUMP r;
--> (ann,29)
--> (bob,62)

-- case filter_on_the_key
g = GROUP s BY (name, age); f = FILTER g BY group.age == 20; r = FOREACH f GENERATE FLATTEN(s); DUMP r;
--> (ann,20,3.5)
--> (cy,20,4.0)

-- case group_of_groups
g = GROUP s BY name; c = FOREACH g GENERATE group AS name, COUNT_STAR(s) AS n; h = GROUP c BY n;
r = FOREACH h GENERATE group, c.name; DUMP r;
--> (1,{(),(eve),(dee),(cy)})
--> (2,{(bob),(ann)})

-- case bags_within_bags
g = GROUP s BY name; r = GROUP g BY SIZE(group); DUMP r;
--> (,{(,{(,45,3.0)})})
--> (2,{(cy,{(cy,20,4.0)})})
--> (3,{(eve,{(eve,100,0.75)}),(dee,{(dee,,1.5)}),(bob,{(bob,31,2.25),(bob,31,2.25)}),(ann,{(ann,9,),(ann,20,3.5)})})

-- case two_readers
g = GROUP s BY name; a = FOREACH g GENERATE group, COUNT(s); b = FOREACH g GENERATE group, MAX(s.gpa);
STORE a INTO 'a'; STORE b INTO 'b';
--> a: 	0
--> a: ann	2
--> a: bob	2
--> a: cy	1
--> a: dee	1
--> a: eve	1
--> b: 	3.0
--> b: ann	3.5
--> b: bob	2.25
--> b: cy	4.0
--> b: dee	1.5
--> b: eve	0.75

-- case ordered_by_a_count ordered
g = GROUP s BY name PARALLEL 3; c = FOREACH g GENERATE group, COUNT(s) AS n; r = ORDER c BY n DESC, group; DUMP r;
--> (ann,2)
--> (bob,2)
--> (cy,1)
--> (dee,1)
--> (eve,1)
--> (,0)

-- case inline
r = FOREACH (GROUP (FILTER s BY age > 10) BY age) GENERATE group, COUNT($1); DUMP r;
--> (100,1)
--> (20,2)
--> (31,2)
--> (45,0)

-- case cogroup_keeps_nulls_apart
r = COGROUP s BY name, v BY name; DUMP r;
--> (,{(,45,3.0)},{})
--> (,{},{(,20,red,3.0)})
--> (ann,{(ann,9,),(ann,20,3.5)},{(ann,20,green,10.5)})
--> (bob,{(bob,31,2.25),(bob,31,2.25)},{(bob,31,green,7.0),(bob,52,red,200.25)})
--> (cy,{(cy,20,4.0)},{(cy,,,)})
--> (dee,{(dee,,1.5)},{})
--> (eve,{(eve,100,0.75)},{})
--> (fay,{},{(fay,45,blue,0.5)})

-- case cogroup_keeps_compound_nulls_apart
a = FOREACH s GENERATE name, age; r = COGROUP s BY (name, age), a BY (name, age); DUMP r;
--> ((,45),{(,45,3.0)},{})
--> ((,45),{},{(,45)})
--> ((ann,20),{(ann,20,3.5)},{(ann,20)})
--> ((ann,9),{(ann,9,)},{(ann,9)})
--> ((bob,31),{(bob,31,2.25),(bob,31,2.25)},{(bob,31),(bob,31)})
--> ((cy,20),{(cy,20,4.0)},{(cy,20)})
--> ((dee,),{(dee,,1.5)},{})
--> ((dee,),{},{(dee,)})
--> ((eve,100),{(eve,100,0.75)},{(eve,100)})

-- case cogroup_aggregates_of_empty_bags
g = COGROUP s BY name, v BY name;
r = FOREACH g GENERATE group, COUNT(s), COUNT_STAR(v), SUM(s.age), AVG(v.gift), MIN(v.party); DUMP r;
--> (,0,0,45,,)
--> (,0,1,,3.0,red)
--> (ann,2,1,29,10.5,green)
--> (bob,2,2,62,103.625,green)
--> (cy,1,1,20,,)
--> (dee,1,0,,,)
--> (eve,1,0,100,,)
--> (fay,0,1,,0.5,blue)

-- case cogroup_inner
r = COGROUP s BY name INNER, v BY name OUTER; DUMP r;
--> (,{(,45,3.0)},{})
--> (ann,{(ann,9,),(ann,20,3.5)},{(ann,20,green,10.5)})
--> (bob,{(bob,31,2.25),(bob,31,2.25)},{(bob,31,green,7.0),(bob,52,red,200.25)})
--> (cy,{(cy,20,4.0)},{(cy,,,)})
--> (dee,{(dee,,1.5)},{})
--> (eve,{(eve,100,0.75)},{})

-- case cogroup_of_three
t = FILTER s BY age == 20; g = COGROUP s BY age, v BY age, t BY age;
r = FOREACH g GENERATE group, COUNT_STAR(s), COUNT_STAR(v), COUNT_STAR(t); DUMP r;
--> (,0,1,0)
--> (,1,0,0)
--> (100,1,0,0)
--> (20,2,2,2)
--> (31,2,1,0)
--> (45,1,1,0)
--> (52,0,1,0)
--> (9,1,0,0)

-- case cogroup_all
g = COGROUP s ALL, v ALL; r = FOREACH g GENERATE group, COUNT(s), COUNT(v); DUMP r;
--> (all,7,5)

-- case cogroup_widens_keys
g = COGROUP s BY gpa, v BY gift; r = FOREACH g GENERATE group, s.name, v.party; DUMP r;
--> (,{(ann)},{})
--> (,{},{()})
--> (0.5,{},{(blue)})
--> (0.75,{(eve)},{})
--> (1.5,{(dee)},{})
--> (10.5,{},{(green)})
--> (2.25,{(bob),(bob)},{})
--> (200.25,{},{(red)})
--> (3.0,{()},{(red)})
--> (3.5,{(ann)},{})
--> (4.0,{(cy)},{})
--> (7.0,{},{(green)})

-- case cogroup_flattened_is_a_join
g = COGROUP s BY name, v BY name; r = FOREACH g GENERATE FLATTEN(s), FLATTEN(v); DESCRIBE r; DUMP r;
--> (ann,20,3.5,ann,20,green,10.5)
--> (ann,9,,ann,20,green,10.5)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,31,green,7.0)
--> (bob,31,2.25,bob,52,red,200.25)
--> (bob,31,2.25,bob,52,red,200.25)
--> (cy,20,4.0,cy,,,)
--> r: {s::name: chararray,s::age: int,s::gpa: double,v::name: chararray,v::age: int,v::party: chararray,v::gift: float}

-- case anti_join
g = COGROUP s BY name, v BY name; f = FILTER g BY IsEmpty(v); r = FOREACH f GENERATE FLATTEN(s); DUMP r;
--> (,45,3.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case outer_join_by_hand
g = COGROUP s BY name, v BY name;
r = FOREACH g GENERATE FLATTEN(s), FLATTEN((IsEmpty(v) ? null : v.party)); DUMP r;
--> (,45,3.0,)
--> (ann,20,3.5,green)
--> (ann,9,,green)
--> (bob,31,2.25,green)
--> (bob,31,2.25,green)
--> (bob,31,2.25,red)
--> (bob,31,2.25,red)
--> (cy,20,4.0,)
--> (dee,,1.5,)
--> (eve,100,0.75,)

-- case cogroup_of_unlike_keys_is_refused
r = COGROUP s BY name, v BY age; STORE r INTO 'out';
--> exit 6

-- case cube
a = LOAD 'sales' AS (region:chararray, item:chararray, year:int, n:int);
c = CUBE a BY CUBE(region, item); r = FOREACH c GENERATE FLATTEN(group), SUM(cube.n), COUNT_STAR(cube); DUMP r;
--> (,,18,5)
--> (,ink,3,1)
--> (,pen,15,4)
--> (north,,10,3)
--> (north,ink,3,1)
--> (north,pen,7,2)
--> (south,,7,1)
--> (south,pen,7,1)
--> (unknown,,1,1)
--> (unknown,pen,1,1)

-- case rollup
a = LOAD 'sales' AS (region:chararray, item:chararray, year:chararray, n:int);
c = CUBE a BY ROLLUP(region, item, year); r = FOREACH c GENERATE FLATTEN(group), SUM(cube.n); DUMP r;
--> (,,,18)
--> (north,,,10)
--> (north,ink,,3)
--> (north,ink,2020,3)
--> (north,pen,,7)
--> (north,pen,2020,5)
--> (north,pen,2021,2)
--> (south,,,7)
--> (south,pen,,7)
--> (south,pen,2021,7)
--> (unknown,,,1)
--> (unknown,pen,,1)
--> (unknown,pen,2021,1)

-- case cube_with_rollup
a = LOAD 'sales' AS (region:chararray, item:chararray, year:int, n:int);
c = CUBE a BY CUBE(item), ROLLUP(year, region); r = FOREACH c GENERATE group, MAX(cube.n); DUMP r;
--> ((,,),7)
--> ((,2020,),5)
--> ((,2020,north),5)
--> ((,2021,),7)
--> ((,2021,north),2)
--> ((,2021,south),7)
--> ((,2021,unknown),1)
--> ((ink,,),3)
--> ((ink,2020,),3)
--> ((ink,2020,north),3)
--> ((pen,,),7)
--> ((pen,2020,),5)
--> ((pen,2020,north),5)
--> ((pen,2021,),7)
--> ((pen,2021,north),2)
--> ((pen,2021,south),7)
--> ((pen,2021,unknown),1)

-- case cube_bags
a = LOAD 'sales' AS (region:chararray, item:chararray, year:int, n:int);
r = CUBE a BY ROLLUP(item); DESCRIBE r; DUMP r;
--> (,{(,north,2021,2),(,,2021,1),(,south,2021,7),(,north,2020,3),(,north,2020,5)})
--> (ink,{(ink,north,2020,3)})
--> (pen,{(pen,north,2021,2),(pen,,2021,1),(pen,south,2021,7),(pen,north,2020,5)})
--> r: {group: chararray,cube: {(item: chararray,region: chararray,year: int,n: int)}}

-- case scalar
g = GROUP s ALL; t = FOREACH g GENERATE SUM(s.age) AS total, MAX(s.gpa) AS best;
r = FOREACH s GENERATE name, (double)age / t.total, t.$1 - gpa; DUMP r;
--> (,0.17578125,1.0)
--> (ann,0.03515625,)
--> (ann,0.078125,0.5)
--> (bob,0.12109375,1.75)
--> (bob,0.12109375,1.75)
--> (cy,0.078125,0.0)
--> (dee,,2.5)
--> (eve,0.390625,3.25)

-- case scalar_in_a_filter
g = GROUP v ALL; t = FOREACH g GENERATE AVG(v.age) AS mean; r = FILTER s BY age > t.mean; DUMP r;
--> (,45,3.0)
--> (eve,100,0.75)

-- case scalar_of_no_rows_is_null
t = FILTER v BY age > 1000; r = FOREACH s GENERATE name, t.age; DUMP r;
--> (,)
--> (ann,)
--> (ann,)
--> (bob,)
--> (bob,)
--> (cy,)
--> (dee,)
--> (eve,)

-- case scalar_of_two_rows_fails fails
r = FOREACH s GENERATE name, v.age; STORE r INTO 'out';
--> exit 3

-- case scalar_without_schema
a = LOAD 'pairs'; t = FILTER a BY $0 == 9; r = FOREACH s GENERATE name, age + (int)t.$0; DUMP r;
--> (,54)
--> (ann,18)
--> (ann,29)
--> (bob,40)
--> (bob,40)
--> (cy,29)
--> (dee,)
--> (eve,109)

-- case scalar_as_a_limit ordered
g = GROUP v ALL; t = FOREACH g GENERATE COUNT(v) AS n; o = ORDER s BY age, name; r = LIMIT o t.n / 2; DUMP r;
--> (dee,,1.5)
--> (ann,9,)

-- case scalar_as_a_key
g = GROUP v ALL; t = FOREACH g GENERATE MIN(v.age) AS least; h = GROUP s BY age / t.least;
r = FOREACH h GENERATE group, COUNT_STAR(s); DUMP r;
--> (,1)
--> (0,1)
--> (1,4)
--> (2,1)
--> (5,1)

-- case scalar_in_a_nested_block
g = GROUP v ALL; t = FOREACH g GENERATE MIN(v.age) AS least; h = GROUP s BY name;
r = FOREACH h { f = FILTER s BY age >= t.least; GENERATE group, COUNT(f); }; DUMP r;
--> (,0)
--> (ann,1)
--> (bob,2)
--> (cy,1)
--> (dee,0)
--> (eve,1)
