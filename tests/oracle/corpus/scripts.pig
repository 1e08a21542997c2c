-- Names, comments, parameters, macros, SET, EXEC and RUN.
s = LOAD 'students' AS (name:chararray, age:int, gpa:double);

-- case keywords_in_any_case
a = filter s by age is not null; b = Group a bY name; r = foreach b generate group, COUNT(a); dump r;
--> (,0)
--> (ann,2)
--> (bob,2)
--> (cy,1)
--> (eve,1)

-- case names_are_case_sensitive
S = FOREACH s GENERATE age AS x, gpa AS X; r = FOREACH S GENERATE X, x; DUMP r;
--> (,9)
--> (0.75,100)
--> (1.5,)
--> (2.25,31)
--> (2.25,31)
--> (3.0,45)
--> (3.5,20)
--> (4.0,20)

-- case functions_are_case_sensitive
r = FOREACH s GENERATE upper(name); STORE r INTO 'out';
--> exit 6

-- case names_that_sql_reserves
select = FOREACH s GENERATE name AS table, age AS where; r = FILTER select BY where > 40; DUMP r;
--> (,45)
--> (eve,100)

-- case alias_redefined
s = FILTER s BY age > 10; t = s; s = FOREACH s GENERATE name; DUMP s; DUMP t;
--> ()
--> (,45,3.0)
--> (ann)
--> (ann,20,3.5)
--> (bob)
--> (bob)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy)
--> (cy,20,4.0)
--> (eve)
--> (eve,100,0.75)

-- case previous_relation
a = FILTER s BY age > 40; b = FOREACH @ GENERATE name; DUMP @;
--> ()
--> (eve)

-- case comments
/* a block; with 'quotes'
   on two lines */ r = FOREACH s GENERATE name, -- a remark
    '--not one' /* nor; this */; DUMP r;
--> (,--not one)
--> (ann,--not one)
--> (ann,--not one)
--> (bob,--not one)
--> (bob,--not one)
--> (cy,--not one)
--> (dee,--not one)
--> (eve,--not one)

-- case unknown_alias_is_refused
r = FILTER t BY age > 1; STORE r INTO 'out';
--> exit 6

-- case unknown_field_is_refused
r = FILTER s BY height > 1; STORE r INTO 'out';
--> exit 6

-- case syntax_error_stops_everything
STORE s INTO 'out'; r = FILTER s age > 1;
--> exit 6

-- case nothing_runs_without_output
r = LOAD 'absent'; t = FOREACH s GENERATE age % 0; DESCRIBE t;
--> t: {int}

-- case parameter -- -p least=40
r = FILTER s BY age > $least; DUMP r;
--> (,45,3.0)
--> (eve,100,0.75)

-- case parameter_within_quotes -- -param who=an
r = FILTER s BY name == '${who}n'; STORE r INTO 'out_$who';
--> out_an: ann	20	3.5
--> out_an: ann	9	

-- case parameter_file -- -param_file parameters
r = FILTER s BY age > $least AND name == '$who'; DUMP r;
--> (bob,31,2.25)
--> (bob,31,2.25)

-- case parameter_beats_file -- -m parameters -p least=50
r = FILTER s BY age > $least; DUMP r;
--> (eve,100,0.75)

-- case last_parameter_wins -- -p least=1 -p least=50
r = FILTER s BY age > $least; DUMP r;
--> (eve,100,0.75)

-- case parameter_beats_default -- -p least=50
%default least 1
%default most 200
r = FILTER s BY age > $least AND age < $most; DUMP r;
--> (eve,100,0.75)

-- case declare_beats_parameter -- -p least=1
%declare least 50
r = FILTER s BY age > $least; DUMP r;
--> (eve,100,0.75)

-- case declare_from_another
%declare first 'a';
%declare who '${first}nn';
r = FILTER s BY name == '$who' AND $1 > 10; DUMP r;
--> (ann,20,3.5)

-- case declare_from_a_command
%declare who `echo eve`;
r = FILTER s BY name == '$who'; DUMP r;
--> (eve,100,0.75)

-- case escaped_dollar
a = FILTER s BY age == 9; r = FOREACH a GENERATE '\$cost'; DUMP r;
--> ($cost)

-- case undefined_parameter_is_refused
r = FILTER s BY age > $least; STORE r INTO 'out';
--> exit 5

-- case macro
DEFINE older(rows, least) RETURNS kept { $kept = FILTER $rows BY age > $least; };
r = older(s, 30); DUMP r;
--> (,45,3.0)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (eve,100,0.75)

-- case macro_used_twice
DEFINE column(rows, field) RETURNS c { t = FOREACH $rows GENERATE $field; $c = DISTINCT t; };
t = FILTER s BY age > 25; a = column(s, 'age'); b = column(t, name); DUMP a; DUMP b; DUMP t;
--> ()
--> ()
--> ()
--> (100)
--> (20)
--> (31)
--> (45)
--> (9)
--> (bob)
--> (bob)
--> (bob)
--> (eve)
--> (eve)

-- case macro_with_two_results
DEFINE halves(rows, at) RETURNS low, high { $low = FILTER $rows BY gpa < $at; $high = FILTER $rows BY gpa >= $at; };
a, b = halves(s, 2.5); STORE a INTO 'a'; STORE b INTO 'b';
--> a: bob	31	2.25
--> a: bob	31	2.25
--> a: dee		1.5
--> a: eve	100	0.75
--> b: 	45	3.0
--> b: ann	20	3.5
--> b: cy	20	4.0

-- case macro_with_no_result
DEFINE save(rows, place) RETURNS void { STORE $rows INTO '$place'; };
save(s, 'out');
--> out: 	45	3.0
--> out: ann	20	3.5
--> out: ann	9	
--> out: bob	31	2.25
--> out: bob	31	2.25
--> out: cy	20	4.0
--> out: dee		1.5
--> out: eve	100	0.75

-- case macro_within_a_macro
DEFINE adults(rows) RETURNS a { $a = FILTER $rows BY age >= 18; };
DEFINE names(rows) RETURNS n { t = adults($rows); $n = FOREACH t GENERATE name; };
r = names(s); DUMP r;
--> ()
--> (ann)
--> (bob)
--> (bob)
--> (cy)
--> (eve)

-- case recursive_macro_is_refused
DEFINE again(rows) RETURNS a { $a = again($rows); };
r = again(s); STORE r INTO 'out';
--> exit 6

-- case import
IMPORT 'macros.pig';
r = count_by(s, age); DUMP r;
--> (,1)
--> (100,1)
--> (20,2)
--> (31,2)
--> (45,1)
--> (9,1)

-- case set
SET default_parallel 2;
SET job.name 'a name';
set pig.maxCombinedSplitSize 1000000
r = DISTINCT s; DUMP r;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)

-- case run_shares_aliases
RUN -param least=40 older.pig;
DUMP older;
--> (,45,3.0)
--> (eve,100,0.75)

-- case exec_of_a_script
EXEC -param least=40 whole.pig;
r = LOAD 'inner'; DUMP r;
--> (,45)
--> (eve,100)
--> inner: 	45
--> inner: eve	100

-- case without_multiquery -- -M
a = FILTER s BY age > 40; STORE a INTO 'a'; STORE s INTO 'b';
--> a: 	45	3.0
--> a: eve	100	0.75
--> b: 	45	3.0
--> b: ann	20	3.5
--> b: ann	9	
--> b: bob	31	2.25
--> b: bob	31	2.25
--> b: cy	20	4.0
--> b: dee		1.5
--> b: eve	100	0.75

-- case check_finds_a_mistake -- -c
STORE s INTO 'out'; r = FILTER s BY height > 1;
--> exit 6

-- case dumps_in_order ordered
a = FILTER s BY age == 9; b = FILTER s BY age == 100; DUMP b; DESCRIBE a; DUMP a;
--> (eve,100,0.75)
--> a: {name: chararray,age: int,gpa: double}
--> (ann,9,)
