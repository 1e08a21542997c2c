-- String functions and regular expressions.
w = LOAD 'words' AS (x:chararray);
s = LOAD 'students' AS (name:chararray, age:int, gpa:double);

-- case escapes_in_literals
a = LIMIT w 1; r = FOREACH a GENERATE 'it\'s', 'a\tb', 'back\\slash', '\u00e9', 'a;b -- c', '"'; DUMP r;
--> (it's,a	b,back\slash,é,a;b -- c,")

-- case text_order ordered
r = ORDER w BY x; DUMP r;
--> ()
--> (  padded )
--> (Pig Latin)
--> (a,,(b) c.)
--> (a,,b,,)
--> (café Ünï)
--> (hadoop)
--> (smile 😀 ok)

-- case matches_the_whole_text
r = FOREACH w GENERATE x, (x MATCHES 'had' ? 1 : 0), (x MATCHES 'had.*' ? 1 : 0), (x MATCHES 'a|hadoop' ? 1 : 0); DUMP r;
--> (  padded ,0,0,0)
--> (,,,)
--> (Pig Latin,0,0,0)
--> (a,,(b) c.,0,0,0)
--> (a,,b,,,0,0,0)
--> (café Ünï,0,0,0)
--> (hadoop,0,1,1)
--> (smile 😀 ok,0,0,0)

-- case matches_with_lookahead
r = FILTER w BY x MATCHES '(?i)(?=p)\\w+\\s\\w+'; DUMP r;
--> (Pig Latin)

-- case matches_java_classes
r = FILTER w BY x MATCHES '\\p{Lower}+' OR x MATCHES '[a-z&&[^c]]\\p{Punct}+b,*' OR x MATCHES 'caf\\u00e9 \\p{L}+'; DUMP r;
--> (a,,b,,)
--> (café Ünï)
--> (hadoop)

-- case matches_a_pattern_from_the_row
r = FILTER s BY 'ann or eve' MATCHES CONCAT('.*', name, '.*'); DUMP r;
--> (ann,20,3.5)
--> (ann,9,)
--> (eve,100,0.75)

-- case does_not_match
r = FILTER s BY NOT name MATCHES '.*e'; DUMP r;
--> (ann,20,3.5)
--> (ann,9,)
--> (bob,31,2.25)
--> (bob,31,2.25)
--> (cy,20,4.0)

-- case malformed_pattern_fails
r = FOREACH w GENERATE REGEX_EXTRACT(x, '(a', 1); STORE r INTO 'out';
--> exit 2

-- case regex_extract
r = FOREACH w GENERATE REGEX_EXTRACT(x, '(a)(d)?', 0), REGEX_EXTRACT(x, '(a)(d)?', 2), REGEX_EXTRACT(x, '(a)', 3); DUMP r;
--> (,,)
--> (,,)
--> (a,,)
--> (a,,)
--> (a,,)
--> (a,,)
--> (ad,d,)
--> (ad,d,)

-- case regex_extract_whole
DEFINE Whole REGEX_EXTRACT('true'); r = FOREACH w GENERATE Whole(x, '(\\w+) .*', 1); DUMP r;
--> ()
--> ()
--> ()
--> ()
--> ()
--> ()
--> (Pig)
--> (smile)

-- case regex_extract_all
r = FOREACH w GENERATE REGEX_EXTRACT_ALL(x, '(\\S+) (\\S+)( ok)?'); DUMP r;
--> ((Pig,Latin,))
--> ((a,,(b),c.,))
--> ((café,Ünï,))
--> ((smile,😀, ok))
--> ()
--> ()
--> ()
--> ()

-- case regex_extract_all_flattened
f = FILTER w BY x MATCHES '\\S+ \\S+';
r = FOREACH f GENERATE FLATTEN(REGEX_EXTRACT_ALL(x, '(\\S+) (\\S+)')) AS (a:chararray, b:chararray);
q = FOREACH r GENERATE UPPER(b), a; DUMP q;
--> (C.,a,,(b))
--> (LATIN,Pig)
--> (ÜNÏ,café)

-- case regex_search ordered-bags
r = FOREACH w GENERATE REGEX_SEARCH(x, '([aeiou]+)'); DUMP r;
--> ()
--> ({(a),(e)})
--> ({(a),(oo)})
--> ({(a)})
--> ({(a)})
--> ({(a)})
--> ({(i),(a),(i)})
--> ({(i),(e),(o)})

-- case replace_takes_a_pattern
r = FOREACH w GENERATE REPLACE(x, '.', '-'), REPLACE(x, '\\.|,', ''), REPLACE(x, '^\\s+|\\s+\$', '_'); DUMP r;
--> (,,)
--> (------,ab,a,,b,,)
--> (------,hadoop,hadoop)
--> (--------,café Ünï,café Ünï)
--> (---------,  padded ,_padded_)
--> (---------,Pig Latin,Pig Latin)
--> (---------,a(b) c,a,,(b) c.)
--> (----------,smile 😀 ok,smile 😀 ok)

-- case replace_with_groups
r = FOREACH w GENERATE REPLACE(x, '(\\w)(\\w)', '$2$1'), REPLACE(x, 'a', '$3'); DUMP r;
--> (  apddde ,)
--> (,)
--> (a,,(b) c.,)
--> (a,,b,,,)
--> (acfé Ünï,)
--> (ahodpo,)
--> (iPg aLitn,)
--> (mslie 😀 ko,smile 😀 ok)

-- case replace_empty_matches
f = FILTER w BY NOT x MATCHES 'smile.*'; r = FOREACH f GENERATE REPLACE(x, 'o*', '_'); DUMP r;
--> (_ _ _p_a_d_d_e_d_ _)
--> (_P_i_g_ _L_a_t_i_n_)
--> (_a_,_,_(_b_)_ _c_._)
--> (_a_,_,_b_,_,_)
--> (_c_a_f_é_ _Ü_n_ï_)
--> (_h_a_d__p_)

-- case replace_with_a_malformed_pattern
r = FOREACH w GENERATE x, REPLACE(x, '(', ''); DUMP r;
--> (  padded ,)
--> (,)
--> (Pig Latin,)
--> (a,,(b) c.,)
--> (a,,b,,,)
--> (café Ünï,)
--> (hadoop,)
--> (smile 😀 ok,)

-- case strsplit
r = FOREACH w GENERATE STRSPLIT(x), STRSPLIT(x, ','); DUMP r;
--> ((,,padded),(  padded ))
--> ((Pig,Latin),(Pig Latin))
--> ((a,,(b),c.),(a,,(b) c.))
--> ((a,,b,,),(a,,b))
--> ((café,Ünï),(café Ünï))
--> ((hadoop),(hadoop))
--> ((smile,😀,ok),(smile 😀 ok))
--> (,)

-- case strsplit_with_limits
r = FOREACH w GENERATE STRSPLIT(x, ',', 2), STRSPLIT(x, ',', -1), STRSPLIT(x, '[a-z]'); DUMP r;
--> ((  padded ),(  padded ),(  ,,,,,, ))
--> ((Pig Latin),(Pig Latin),(P,, L))
--> ((a,,(b) c.),(a,,(b) c.),(,,,(,) ,.))
--> ((a,,b,,),(a,,b,,),(,,,,,,))
--> ((café Ünï),(café Ünï),(,,,é Ü,ï))
--> ((hadoop),(hadoop),())
--> ((smile 😀 ok),(smile 😀 ok),(,,,,, 😀 ))
--> (,,)

-- case strsplit_into_characters
r = FOREACH s GENERATE STRSPLIT(name, ''), SIZE(STRSPLIT(name, '.')); DUMP r;
--> ((a,n,n),0)
--> ((a,n,n),0)
--> ((b,o,b),0)
--> ((b,o,b),0)
--> ((c,y),0)
--> ((d,e,e),0)
--> ((e,v,e),0)
--> (,)

-- case strsplit_fields
f = FILTER w BY x MATCHES '\\S+ .*'; a = FOREACH f GENERATE STRSPLIT(x, ' ') AS t; r = FOREACH a GENERATE t.$1, t.$0; DUMP r;
--> (Latin,Pig)
--> (c.,a,,(b))
--> (Ünï,café)
--> (😀,smile)

-- case strsplit_flattened
f = FILTER w BY x IS NOT NULL; r = FOREACH f GENERATE FLATTEN(STRSPLIT(x, ' ')); DUMP r;
--> (,,padded)
--> (Pig,Latin)
--> (a,,(b),c.)
--> (a,,b,,)
--> (café,Ünï)
--> (hadoop)
--> (smile,😀,ok)

-- case strsplit_to_bag ordered-bags
r = FOREACH w GENERATE STRSPLITTOBAG(x, ',', 3), STRSPLITTOBAG(x); DUMP r;
--> (,)
--> ({(  padded )},{(),(),(padded)})
--> ({(Pig Latin)},{(Pig),(Latin)})
--> ({(a),(),((b) c.)},{(a,,(b)),(c.)})
--> ({(a),(),(b,,)},{(a,,b,,)})
--> ({(café Ünï)},{(café),(Ünï)})
--> ({(hadoop)},{(hadoop)})
--> ({(smile 😀 ok)},{(smile),(😀),(ok)})

-- case substring
r = FOREACH w GENERATE SUBSTRING(x, 1, 3), SUBSTRING(x, 3, 100), SUBSTRING(x, -1, 2), SUBSTRING(x, 7, 8), SUBSTRING(x, 3, 2); DUMP r;
--> ( p,added ,,d,)
--> (,,,(b) c.,,c,)
--> (,,,,)
--> (,,,b,,,,,)
--> (ad,oop,,,)
--> (af,é Ünï,,ï,)
--> (ig, Latin,,i,)
--> (mi,le 😀 ok,,?,)

-- case index_of
r = FOREACH w GENERATE INDEXOF(x, 'o'), INDEXOF(x, 'o', 4), INDEXOF(x, '', 50), LAST_INDEX_OF(x, 'o'), LAST_INDEX_OF(x, ',,'); DUMP r;
--> (,,,,)
--> (-1,-1,6,-1,4)
--> (-1,-1,8,-1,-1)
--> (-1,-1,9,-1,-1)
--> (-1,-1,9,-1,-1)
--> (-1,-1,9,-1,1)
--> (3,4,6,4,-1)
--> (9,9,11,9,-1)

-- case size_counts_utf16_units
b = LOAD 'words' AS (x); r = FOREACH b GENERATE SIZE(x), SIZE((chararray)x); DUMP r;
--> (,)
--> (11,8)
--> (13,11)
--> (6,6)
--> (6,6)
--> (9,9)
--> (9,9)
--> (9,9)

-- case tokenize ordered-bags
r = FOREACH w GENERATE TOKENIZE(x), TOKENIZE(x, 'aé') AS b; DUMP r;
--> (,)
--> ({(Pig),(Latin)},{(Pig L),(tin)})
--> ({(a),(b),(c.)},{(,,(b) c.)})
--> ({(a),(b)},{(,,b,,)})
--> ({(café),(Ünï)},{(c),(f),( Ünï)})
--> ({(hadoop)},{(h),(doop)})
--> ({(padded)},{(  p),(dded )})
--> ({(smile),(😀),(ok)},{(smile 😀 ok)})

-- case word_count ordered
t = LOAD 'text' USING TextLoader() AS (line:chararray); words = FOREACH t GENERATE FLATTEN(TOKENIZE(line)) AS word;
g = GROUP words BY word; c = FOREACH g GENERATE COUNT(words), group; r = ORDER c BY $0 DESC, $1; DUMP r;
--> (3,the)
--> (1,cat)
--> (1,end)
--> (1,mat)
--> (1,on)
--> (1,sat)

-- case concat_of_null_is_null
r = FOREACH s GENERATE CONCAT(name, '!'), CONCAT(name, '-', (chararray)age, '-', name); DUMP r;
--> (,)
--> (ann!,ann-20-ann)
--> (ann!,ann-9-ann)
--> (bob!,bob-31-bob)
--> (bob!,bob-31-bob)
--> (cy!,cy-20-cy)
--> (dee!,)
--> (eve!,eve-100-eve)

-- case letter_case
r = FOREACH w GENERATE UPPER(x), LOWER(x), UCFIRST(x), LCFIRST(x); DUMP r;
--> (  PADDED ,  padded ,  padded ,  padded )
--> (,,,)
--> (A,,(B) C.,a,,(b) c.,A,,(b) c.,a,,(b) c.)
--> (A,,B,,,a,,b,,,A,,b,,,a,,b,,)
--> (CAFÉ ÜNÏ,café ünï,Café Ünï,café Ünï)
--> (HADOOP,hadoop,Hadoop,hadoop)
--> (PIG LATIN,pig latin,Pig Latin,pig Latin)
--> (SMILE 😀 OK,smile 😀 ok,Smile 😀 ok,smile 😀 ok)

-- case special_letter_case
a = FILTER s BY age == 9; r = FOREACH a GENERATE UPPER(CONCAT(name, 'ß')), LOWER(CONCAT(name, ' ΟΔΟΣ ΣΑ')); DUMP r;
--> (ANNSS,ann οδος σα)

-- case trim
r = FOREACH w GENERATE TRIM(CONCAT('\t', x)), LTRIM(x), RTRIM(x), RTRIM(CONCAT(x, '\t ')); DUMP r;
--> (,,,)
--> (Pig Latin,Pig Latin,Pig Latin,Pig Latin	)
--> (a,,(b) c.,a,,(b) c.,a,,(b) c.,a,,(b) c.	)
--> (a,,b,,,a,,b,,,a,,b,,,a,,b,,	)
--> (café Ünï,café Ünï,café Ünï,café Ünï	)
--> (hadoop,hadoop,hadoop,hadoop	)
--> (padded,padded ,  padded,  padded 	)
--> (smile 😀 ok,smile 😀 ok,smile 😀 ok,smile 😀 ok	)

-- case starts_and_ends
r = FOREACH w GENERATE STARTSWITH(x, 'a,'), ENDSWITH(x, 'ok'), STARTSWITH(x, ''); DUMP r;
--> (,,)
--> (false,false,true)
--> (false,false,true)
--> (false,false,true)
--> (false,false,true)
--> (false,true,true)
--> (true,false,true)
--> (true,false,true)

-- case equals_ignoring_case
f = FILTER w BY x IS NOT NULL; r = FILTER f BY EqualsIgnoreCase(x, 'CAFÉ üNÏ') OR EqualsIgnoreCase(x, 'pig latin'); DUMP r;
--> (Pig Latin)
--> (café Ünï)

-- case sprintf
r = FOREACH s GENERATE SPRINTF('%s|%5s|%-5S|%.2s|%d%%|%04d|%+,d|%x|%b', name, name, name, name, age, age, age * 1000, age, age); DUMP r;
--> ()
--> ()
--> (ann|  ann|ANN  |an|20%|0020|+20,000|14|true)
--> (ann|  ann|ANN  |an|9%|0009|+9,000|9|true)
--> (bob|  bob|BOB  |bo|31%|0031|+31,000|1f|true)
--> (bob|  bob|BOB  |bo|31%|0031|+31,000|1f|true)
--> (cy|   cy|CY   |cy|20%|0020|+20,000|14|true)
--> (eve|  eve|EVE  |ev|100%|0100|+100,000|64|true)

-- case sprintf_of_reals
d = LOAD 'reals' AS (x:double); r = FOREACH d GENERATE SPRINTF('%f|%1$.2f|%1$,.0f|%1$010.1f|%<e|%1$.1E|%<g|%<s', x); DUMP r;
--> ()
--> (-0.000000|-0.00|-0|-0000000.0|-0.000000e+00|-0.0E+00|-0.00000|-0.0)
--> (-2.500000|-2.50|-3|-0000002.5|-2.500000e+00|-2.5E+00|-2.50000|-2.5)
--> (0.000100|0.00|0|00000000.0|1.000000e-04|1.0E-04|0.000100000|1.0E-4)
--> (0.001000|0.00|0|00000000.0|1.000000e-03|1.0E-03|0.00100000|0.001)
--> (0.100000|0.10|0|00000000.1|1.000000e-01|1.0E-01|0.100000|0.1)
--> (0.125000|0.13|0|00000000.1|1.250000e-01|1.3E-01|0.125000|0.125)
--> (10000000.000000|10000000.00|10,000,000|10000000.0|1.000000e+07|1.0E+07|1.00000e+07|1.0E7)
--> (123456789.125000|123456789.13|123,456,789|123456789.1|1.234568e+08|1.2E+08|1.23457e+08|1.23456789125E8)
--> (2.500000|2.50|3|00000002.5|2.500000e+00|2.5E+00|2.50000|2.5)
--> (9999999.000000|9999999.00|9,999,999|09999999.0|9.999999e+06|1.0E+07|1.00000e+07|9999999.0)

-- case sprintf_of_the_wrong_type_fails
r = FOREACH s GENERATE SPRINTF('%d', gpa); STORE r INTO 'out';
--> exit 2

-- case full_name_of_a_function
r = FOREACH s GENERATE org.apache.pig.builtin.UPPER(name); DUMP r;
--> ()
--> (ANN)
--> (ANN)
--> (BOB)
--> (BOB)
--> (CY)
--> (DEE)
--> (EVE)

-- case function_given_a_name
DEFINE shout UPPER(); DEFINE size_of org.apache.pig.builtin.SIZE; r = FOREACH s GENERATE shout(name), size_of(name); DUMP r;
--> (,)
--> (ANN,3)
--> (ANN,3)
--> (BOB,3)
--> (BOB,3)
--> (CY,2)
--> (DEE,3)
--> (EVE,3)

-- case wrong_argument_is_refused
r = FOREACH s GENERATE UPPER(age); STORE r INTO 'out';
--> exit 6

-- case name_of_the_tokens
r = FOREACH w GENERATE TOKENIZE(x); DESCRIBE r;
--> r: {bag_of_tokenTuples_from_x: {tuple_of_tokens: (token: chararray)}}
