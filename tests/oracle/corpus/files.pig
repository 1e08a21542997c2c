-- Loaders, store functions, STREAM and the file commands.
s = LOAD 'students' AS (name:chararray, age:int, gpa:double);

-- case null_is_stored_as_nothing
STORE s INTO 'out' USING PigStorage(',');
--> out: ,45,3.0
--> out: ann,20,3.5
--> out: ann,9,
--> out: bob,31,2.25
--> out: bob,31,2.25
--> out: cy,20,4.0
--> out: dee,,1.5
--> out: eve,100,0.75

-- case quotes_mean_nothing
r = LOAD 'quoted.csv' USING PigStorage(','); DUMP r;
--> (1,"a,b",x)
--> (2,"say ""hi""",)
--> (3,plain,z)
--> (4,"""","")

-- case control_character_as_delimiter
a = LOAD 'control' USING PigStorage('\u0001') AS (n:int, x:chararray); DUMP a; STORE a INTO 'out' USING PigStorage('\\x3b');
--> (1,café)
--> (2,b)
--> out: 1;café
--> out: 2;b

-- case line_ends
r = LOAD 'line_ends' AS (x:chararray, n:int); DUMP r;
--> (a,1)
--> (b,2)
--> (c,3)

-- case empty_file
r = LOAD 'empty' AS (x); STORE r INTO 'out'; DESCRIBE r;
--> r: {x: bytearray}

-- case folder
r = LOAD 'logs' AS (x, n); DUMP r;
--> (a,1)
--> (b,2)
--> (c,3)

-- case glob
r = LOAD 'logs/part-*' AS (x, n); DUMP r;
--> (a,1)
--> (b,2)

-- case glob_with_braces
r = LOAD 'logs/{part-0,day2}' AS (x, n); DUMP r;
--> (a,1)
--> (c,3)

-- case several_paths
r = LOAD 'logs/part-1,text'; DUMP r;
--> (b,2)
--> (on the mat)
--> (the cat sat)
--> (the end)

-- case missing_input_fails
r = LOAD 'absent'; STORE r INTO 'out';
--> exit 2

-- case one_of_two_jobs_fails
r = LOAD 'absent'; STORE r INTO 'a'; STORE s INTO 'b';
--> b: 	45	3.0
--> b: ann	20	3.5
--> b: ann	9	
--> b: bob	31	2.25
--> b: bob	31	2.25
--> b: cy	20	4.0
--> b: dee		1.5
--> b: eve	100	0.75
--> exit 3

-- case tag_file
r = LOAD 'logs/part-*' USING PigStorage('\t', '-tagFile') AS (file, x, n); DUMP r;
--> (part-0,a,1)
--> (part-1,b,2)

-- case text_loader
r = LOAD 'ragged' USING TextLoader(); DUMP r;
--> (1	a)
--> (1)
--> (2	b	c)
--> (3		d	e)

-- case stored_then_loaded
e = FOREACH s GENERATE name, '' AS blank, gpa; STORE e INTO 'first';
a = LOAD 'first' AS (name, blank, gpa:int); r = FOREACH a GENERATE name, (blank IS NULL ? 'null' : 'text'), gpa; STORE r INTO 'second';
--> first: 		3.0
--> first: ann		
--> first: ann		3.5
--> first: bob		2.25
--> first: bob		2.25
--> first: cy		4.0
--> first: dee		1.5
--> first: eve		0.75
--> second: 	null	3
--> second: ann	null	
--> second: ann	null	3
--> second: bob	null	2
--> second: bob	null	2
--> second: cy	null	4
--> second: dee	null	1
--> second: eve	null	0

-- case existing_output_is_refused
STORE s INTO 'logs';
--> exit 6

-- case same_output_twice_is_refused fails
STORE s INTO 'out'; t = FILTER s BY age > 1; STORE t INTO 'out';
--> exit 2

-- case overwrite
STORE s INTO 'out'; EXEC;
t = FILTER s BY age == 9; STORE t INTO 'out' USING PigStorage(',', '-overwrite true');
--> out: ann,9,

-- case output_in_a_new_parent
STORE s INTO 'out/2020/01';
--> out/2020/01: 	45	3.0
--> out/2020/01: ann	20	3.5
--> out/2020/01: ann	9	
--> out/2020/01: bob	31	2.25
--> out/2020/01: bob	31	2.25
--> out/2020/01: cy	20	4.0
--> out/2020/01: dee		1.5
--> out/2020/01: eve	100	0.75

-- case gzip
STORE s INTO 'out.gz'; EXEC;
r = LOAD 'out.gz' AS (name); DUMP r;
--> ()
--> (ann)
--> (ann)
--> (bob)
--> (bob)
--> (cy)
--> (dee)
--> (eve)
--> out.gz: 	45	3.0
--> out.gz: ann	20	3.5
--> out.gz: ann	9	
--> out.gz: bob	31	2.25
--> out.gz: bob	31	2.25
--> out.gz: cy	20	4.0
--> out.gz: dee		1.5
--> out.gz: eve	100	0.75

-- case bzip2
STORE s INTO 'out.bz2'; EXEC;
r = LOAD 'out.bz2' AS (name); DUMP r;
--> ()
--> (ann)
--> (ann)
--> (bob)
--> (bob)
--> (cy)
--> (dee)
--> (eve)
--> out.bz2: 	45	3.0
--> out.bz2: ann	20	3.5
--> out.bz2: ann	9	
--> out.bz2: bob	31	2.25
--> out.bz2: bob	31	2.25
--> out.bz2: cy	20	4.0
--> out.bz2: dee		1.5
--> out.bz2: eve	100	0.75

-- case schema_file
STORE s INTO 'out' USING PigStorage(',', '-schema'); EXEC;
r = LOAD 'out' USING PigStorage(','); DESCRIBE r; t = FOREACH r GENERATE name, age / 2; DUMP t;
--> (,22)
--> (ann,10)
--> (ann,4)
--> (bob,15)
--> (bob,15)
--> (cy,10)
--> (dee,)
--> (eve,50)
--> out: ,45,3.0
--> out: ann,20,3.5
--> out: ann,9,
--> out: bob,31,2.25
--> out: bob,31,2.25
--> out: cy,20,4.0
--> out: dee,,1.5
--> out: eve,100,0.75
--> out: name,age,gpa
--> r: {name: chararray,age: int,gpa: double}

-- case schema_file_of_nested_types
n = LOAD 'nested' AS (id:int, b:{(w:chararray, k:int)}, t:(p:chararray, q:int), m:map[int]);
STORE n INTO 'out' USING PigStorage('\t', '-schema'); EXEC;
a = LOAD 'out'; r = FOREACH a GENERATE SUM(b.k), t.q / 4, m#'k' / 2; DUMP r;
--> (,,)
--> (,,)
--> (5,7,3)
--> (6,2,0)
--> out: 1	{(a,1),(b,2),(a,3)}	(x,10)	[j#2,k#1]
--> out: 2	{}	(y,)	[]
--> out: 3			
--> out: 4	{(,5),(c,)}	(z,30)	[k#7,n#]
--> out: id	b	t	m

-- case schema_file_ignored
STORE s INTO 'out' USING PigStorage('\t', '-schema'); EXEC;
r = LOAD 'out' USING PigStorage('\t', '-noschema'); DESCRIBE r;
--> Schema for r unknown.
--> out: 	45	3.0
--> out: ann	20	3.5
--> out: ann	9	
--> out: bob	31	2.25
--> out: bob	31	2.25
--> out: cy	20	4.0
--> out: dee		1.5
--> out: eve	100	0.75
--> out: name	age	gpa

-- case binary_storage_round_trip
g = GROUP s BY name; STORE g INTO 'out' USING BinStorage(); EXEC;
a = LOAD 'out' USING BinStorage(); r = FOREACH a GENERATE $0, $1; DUMP r;
rmf out;
--> (,{(,45,3.0)})
--> (ann,{(ann,9,),(ann,20,3.5)})
--> (bob,{(bob,31,2.25),(bob,31,2.25)})
--> (cy,{(cy,20,4.0)})
--> (dee,{(dee,,1.5)})
--> (eve,{(eve,100,0.75)})

-- case json_loader
r = LOAD 'flat.json' USING JsonLoader('a:chararray, n:int'); DUMP r;
--> (,)
--> (x,1)
--> (yé,)

-- case json_loader_goes_by_position
r = LOAD 'flat.json' USING JsonLoader('x:chararray, y:long'); DESCRIBE r; DUMP r;
--> (,)
--> (x,1)
--> (yé,)
--> r: {x: chararray,y: long}

-- case json_loader_of_nested_types
r = LOAD 'nested.json' USING JsonLoader('id:int, w:{(x:chararray)}, t:(p:double, q:boolean), b:{(u:int, v:chararray)}, m:[chararray]');
f = FILTER r BY id == 1; DUMP f;
--> (1,{(a),(b)},(1.5,true),{(1,x),(2,)},[n#3,k#v])

-- case json_storage
STORE s INTO 'out' USING JsonStorage();
--> out: name	age	gpa
--> out: {"name":"ann","age":20,"gpa":3.5}
--> out: {"name":"ann","age":9,"gpa":null}
--> out: {"name":"bob","age":31,"gpa":2.25}
--> out: {"name":"bob","age":31,"gpa":2.25}
--> out: {"name":"cy","age":20,"gpa":4.0}
--> out: {"name":"dee","age":null,"gpa":1.5}
--> out: {"name":"eve","age":100,"gpa":0.75}
--> out: {"name":null,"age":45,"gpa":3.0}

-- case json_storage_of_nested_types
n = LOAD 'nested' AS (id:int, b:{(w:chararray, k:int)}, t:(p:chararray, q:int), m:map[int]);
STORE n INTO 'out' USING JsonStorage();
--> out: id	b	t	m
--> out: {"id":1,"b":[{"w":"a","k":1},{"w":"b","k":2},{"w":"a","k":3}],"t":{"p":"x","q":10},"m":{"j":"2","k":"1"}}
--> out: {"id":2,"b":[],"t":{"p":"y","q":null},"m":{}}
--> out: {"id":3,"b":null,"t":null,"m":null}
--> out: {"id":4,"b":[{"w":"","k":5},{"w":"c","k":null}],"t":{"p":"z","q":30},"m":{"k":"7","n":null}}

-- case json_storage_escapes
w = LOAD 'words' AS (x:chararray); f = FILTER w BY NOT x MATCHES 'smile.*';
r = FOREACH f GENERATE CONCAT(x, '"\\\t\u0001') AS y, SQRT(-1.0) AS nan, ToDate(0L) AS t; STORE r INTO 'out' USING JsonStorage();
--> out: y	nan	t
--> out: {"y":"  padded \"\\\t\u0001","nan":"NaN","t":"1970-01-01T00:00:00.000Z"}
--> out: {"y":"Pig Latin\"\\\t\u0001","nan":"NaN","t":"1970-01-01T00:00:00.000Z"}
--> out: {"y":"a,,(b) c.\"\\\t\u0001","nan":"NaN","t":"1970-01-01T00:00:00.000Z"}
--> out: {"y":"a,,b,,\"\\\t\u0001","nan":"NaN","t":"1970-01-01T00:00:00.000Z"}
--> out: {"y":"café Ünï\"\\\t\u0001","nan":"NaN","t":"1970-01-01T00:00:00.000Z"}
--> out: {"y":"hadoop\"\\\t\u0001","nan":"NaN","t":"1970-01-01T00:00:00.000Z"}

-- case json_round_trip
STORE s INTO 'out' USING JsonStorage(); EXEC;
r = LOAD 'out' USING JsonLoader(); DESCRIBE r; DUMP r;
--> (,45,3.0)
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)
--> (dee,,1.5)
--> (eve,100,0.75)
--> out: name	age	gpa
--> out: {"name":"ann","age":20,"gpa":3.5}
--> out: {"name":"ann","age":9,"gpa":null}
--> out: {"name":"bob","age":31,"gpa":2.25}
--> out: {"name":"bob","age":31,"gpa":2.25}
--> out: {"name":"cy","age":20,"gpa":4.0}
--> out: {"name":"dee","age":null,"gpa":1.5}
--> out: {"name":"eve","age":100,"gpa":0.75}
--> out: {"name":null,"age":45,"gpa":3.0}
--> r: {name: chararray,age: int,gpa: double}

-- case csv_loader
r = LOAD 'quoted.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage() AS (n:int, x:chararray, y:chararray); DUMP r;
--> (1,a,b,x)
--> (2,say "hi",)
--> (3,plain,z)
--> (4,",)

-- case csv_loader_of_several_lines
a = LOAD 'multiline.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage(',', 'YES_MULTILINE', 'NOCHANGE', 'SKIP_INPUT_HEADER') AS (n:int, x:chararray);
r = FOREACH a GENERATE n, REPLACE(x, '\\n', '/'); DUMP r;
--> (1,two/lines)
--> (2,/hi)
--> (3,one)

-- case csv_storage
r = FOREACH s GENERATE CONCAT(name, ',"'), (age, 1), gpa; STORE r INTO 'out' USING org.apache.pig.piggybank.storage.CSVExcelStorage();
--> out: "ann,""","(20,1)",3.5
--> out: "ann,""","(9,1)",
--> out: "bob,""","(31,1)",2.25
--> out: "bob,""","(31,1)",2.25
--> out: "cy,""","(20,1)",4.0
--> out: "dee,""","(,1)",1.5
--> out: "eve,""","(100,1)",0.75
--> out: ,"(45,1)",3.0

-- case csv_storage_with_a_header ordered
r = FILTER s BY age == 20; STORE r INTO 'out' USING org.apache.pig.piggybank.storage.CSVExcelStorage(';', 'YES_MULTILINE', 'UNIX', 'WRITE_OUTPUT_HEADER');
STORE r INTO 'windows' USING org.apache.pig.piggybank.storage.CSVExcelStorage(',', 'NO_MULTILINE', 'WINDOWS');
--> out: name;age;gpa
--> out: ann;20;3.5
--> out: cy;20;4.0
--> windows: ann,20,3.5\r
--> windows: cy,20,4.0\r

-- case store_function_given_a_name
DEFINE Commas PigStorage(','); a = LOAD 'quoted.csv' USING Commas; STORE a INTO 'out' USING Commas;
--> out: 1,"a,b",x
--> out: 2,"say ""hi""",
--> out: 3,plain,z
--> out: 4,"""",""

-- case stream
r = STREAM s THROUGH `cut -f 1,3`; DUMP r;
--> (,3.0)
--> (ann,)
--> (ann,3.5)
--> (bob,2.25)
--> (bob,2.25)
--> (cy,4.0)
--> (dee,1.5)
--> (eve,0.75)

-- case stream_with_a_schema
a = STREAM s THROUGH `tr a-z A-Z` AS (name:chararray, age:int); r = FOREACH a GENERATE name, age + 1; DUMP r;
--> (,46)
--> (ANN,10)
--> (ANN,21)
--> (BOB,32)
--> (BOB,32)
--> (CY,21)
--> (DEE,)
--> (EVE,101)

-- case stream_twice
DEFINE first `cut -d , -f 1` INPUT(stdin USING PigStreaming(',')) OUTPUT(stdout USING PigStreaming(','));
a = STREAM s THROUGH first; r = STREAM a THROUGH `sed s/e/3/g`; DUMP r;
--> ()
--> (3v3)
--> (ann)
--> (ann)
--> (bob)
--> (bob)
--> (cy)
--> (d33)

-- case stream_after_order ordered
o = ORDER s BY name; n = FOREACH o GENERATE name; r = STREAM n THROUGH `uniq`; DUMP r;
--> ()
--> (ann)
--> (bob)
--> (cy)
--> (dee)
--> (eve)

-- case stream_that_fails
r = STREAM s THROUGH `false`; STORE r INTO 'out';
--> exit 2

-- case rmf
rmf out;
STORE s INTO 'out'; EXEC;
rmf out;
t = FILTER s BY age == 9; STORE t INTO 'out';
--> out: ann	9	

-- case fs_commands
STORE s INTO 'a';
fs -mkdir b;
fs -mv a b/c;
r = LOAD 'b/c' AS (name); DUMP r;
--> ()
--> (ann)
--> (ann)
--> (bob)
--> (bob)
--> (cy)
--> (dee)
--> (eve)
--> b/c: 	45	3.0
--> b/c: ann	20	3.5
--> b/c: ann	9	
--> b/c: bob	31	2.25
--> b/c: bob	31	2.25
--> b/c: cy	20	4.0
--> b/c: dee		1.5
--> b/c: eve	100	0.75

-- case mv_and_cp
STORE s INTO 'a';
cp a b;
mv a c;
--> b: 	45	3.0
--> b: ann	20	3.5
--> b: ann	9	
--> b: bob	31	2.25
--> b: bob	31	2.25
--> b: cy	20	4.0
--> b: dee		1.5
--> b: eve	100	0.75
--> c: 	45	3.0
--> c: ann	20	3.5
--> c: ann	9	
--> c: bob	31	2.25
--> c: bob	31	2.25
--> c: cy	20	4.0
--> c: dee		1.5
--> c: eve	100	0.75

-- case cat ordered
cat text;
--> the cat sat
--> on the mat
--> the end
