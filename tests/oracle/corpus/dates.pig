-- The datetime type and its functions. The default time zone is UTC.
d = LOAD 'dates' AS (id:int, t:datetime);
z = LOAD 'zoned' AS (t:datetime);

-- case load
DUMP d;
--> (1,2020-01-31T10:20:30.456Z)
--> (2,2019-12-30T00:00:00.000Z)
--> (3,2020-02-29T23:59:59.000Z)
--> (4,1969-07-20T20:17:00.000Z)
--> (5,)

-- case offsets_are_kept
r = FOREACH z GENERATE t, GetHour(t), GetDay(t), ToUnixTime(t), ToString(t, 'HH:mm ZZ'), AddDuration(t, 'P1M'); DUMP r;
--> (2020-01-31T10:20:30.456+05:30,10,31,1580446230,10:20 +05:30,2020-02-29T10:20:30.456+05:30)
--> (2020-06-01T00:00:00.000-08:00,0,1,1590998400,00:00 -08:00,2020-07-01T00:00:00.000-08:00)

-- case malformed_text_is_null
r = LOAD 'words' AS (t:datetime); DUMP r;
--> ()
--> ()
--> ()
--> ()
--> ()
--> ()
--> ()
--> ()

-- case fields
r = FOREACH d GENERATE GetYear(t), GetMonth(t), GetDay(t), GetHour(t), GetMinute(t), GetSecond(t), GetMilliSecond(t); DUMP r;
--> (,,,,,,)
--> (1969,7,20,20,17,0,0)
--> (2019,12,30,0,0,0,0)
--> (2020,1,31,10,20,30,456)
--> (2020,2,29,23,59,59,0)

-- case weeks
r = FOREACH d GENERATE GetWeek(t), GetWeekYear(t); DUMP r;
--> (,)
--> (1,2020)
--> (29,1969)
--> (5,2020)
--> (9,2020)

-- case to_and_from_numbers
r = FOREACH d GENERATE ToMilliSeconds(t), ToUnixTime(t), ToDate(ToMilliSeconds(t) + 1); DUMP r;
--> (,,)
--> (-14182980000,-14182980,1969-07-20T20:17:00.001Z)
--> (1577664000000,1577664000,2019-12-30T00:00:00.001Z)
--> (1580466030456,1580466030,2020-01-31T10:20:30.457Z)
--> (1583020799000,1583020799,2020-02-29T23:59:59.001Z)

-- case from_iso_text
a = LOAD 'dates' AS (id:int, x:chararray); r = FOREACH a GENERATE ToDate(x); DUMP r;
--> ()
--> (1969-07-20T20:17:00.000Z)
--> (2019-12-30T00:00:00.000Z)
--> (2020-01-31T10:20:30.456Z)
--> (2020-02-29T23:59:59.000Z)

-- case from_malformed_text_fails
a = LOAD 'words' AS (x:chararray); r = FOREACH a GENERATE ToDate(x); STORE r INTO 'out';
--> exit 2

-- case from_patterns
a = FILTER d BY id == 1;
r = FOREACH a GENERATE ToDate('31/1/2020', 'dd/MM/yyyy'), ToDate('20200131102030', 'yyyyMMddHHmmss'), ToDate('Fri, 3 Jan 20 12:05 AM', 'EEE, d MMM yy hh:mm a'), ToDate('10/Oct/2000:13:55:36.5 -0700', 'dd/MMM/yyyy:HH:mm:ss.SSS Z'), ToDate('2020 day 60', 'yyyy \'day\' D'), ToDate('10:30', 'HH:mm');
DUMP r;
--> (2020-01-31T00:00:00.000Z,2020-01-31T10:20:30.000Z,2020-01-03T00:05:00.000Z,2000-10-10T20:55:36.500Z,2020-02-29T00:00:00.000Z,1970-01-01T10:30:00.000Z)

-- case from_a_pattern_in_a_zone
a = FILTER d BY id == 1;
r = FOREACH a GENERATE ToDate('2020-01-31 10', 'yyyy-MM-dd HH', '+05:30'), ToDate('2020-01-31', 'yyyy-MM-dd', 'Asia/Tokyo'), ToDate('2020', 'yyyy', 'UTC'); DUMP r;
--> (2020-01-31T10:00:00.000+05:30,2020-01-31T00:00:00.000+09:00,2020-01-01T00:00:00.000Z)

-- case to_patterns
r = FOREACH d GENERATE ToString(t), ToString(t, 'yyyy/MM/dd yy M d'), ToString(t, 'EEEE EEE e MMMM MMM'), ToString(t, 'h:mm a K k ss.SSS S'), ToString(t, 'xxxx-\'W\'ww D Z z'); DUMP r;
--> (,,,,)
--> (1969-07-20T20:17:00.000Z,1969/07/20 69 7 20,Sunday Sun 7 July Jul,8:17 PM 8 20 00.000 0,1969-W29 201 +0000 UTC)
--> (2019-12-30T00:00:00.000Z,2019/12/30 19 12 30,Monday Mon 1 December Dec,12:00 AM 0 24 00.000 0,2020-W01 364 +0000 UTC)
--> (2020-01-31T10:20:30.456Z,2020/01/31 20 1 31,Friday Fri 5 January Jan,10:20 AM 10 10 30.456 4,2020-W05 31 +0000 UTC)
--> (2020-02-29T23:59:59.000Z,2020/02/29 20 2 29,Saturday Sat 6 February Feb,11:59 PM 11 23 59.000 0,2020-W09 60 +0000 UTC)

-- case between
r = FOREACH d { u = ToDate('2020-03-31T00:00:00Z'); GENERATE YearsBetween(u, t), MonthsBetween(u, t), MonthsBetween(t, u), WeeksBetween(u, t), DaysBetween(t, u), HoursBetween(u, t), MinutesBetween(u, t), SecondsBetween(u, t), MilliSecondsBetween(u, t); };
DUMP r;
--> (,,,,,,,,)
--> (0,1,-1,4,-30,720,43200,2592001,2592001000)
--> (0,1,-1,8,-59,1429,85779,5146769,5146769544)
--> (0,3,-3,13,-92,2208,132480,7948800,7948800000)
--> (50,608,-608,2645,-18516,444387,26663263,1599795780,1599795780000)

-- case durations
r = FOREACH d GENERATE AddDuration(t, 'P1M'), AddDuration(t, 'P1Y2M1W3DT4H5M6.5S'), SubtractDuration(t, 'P1Y'), SubtractDuration(t, 'PT36H'); DUMP r;
--> (,,,)
--> (1969-08-20T20:17:00.000Z,1970-10-01T00:22:06.500Z,1968-07-20T20:17:00.000Z,1969-07-19T08:17:00.000Z)
--> (2020-01-30T00:00:00.000Z,2021-03-10T04:05:06.500Z,2018-12-30T00:00:00.000Z,2019-12-28T12:00:00.000Z)
--> (2020-02-29T10:20:30.456Z,2021-04-10T14:25:36.956Z,2019-01-31T10:20:30.456Z,2020-01-29T22:20:30.456Z)
--> (2020-03-29T23:59:59.000Z,2021-05-09T04:05:05.500Z,2019-02-28T23:59:59.000Z,2020-02-28T11:59:59.000Z)

-- case compared
r = FILTER d BY t > ToDate('2020-01-01') AND t != ToDate('2020-02-29T23:59:59Z'); DUMP r;
--> (1,2020-01-31T10:20:30.456Z)

-- case equal_across_offsets
r = FILTER z BY t == ToDate('2020-06-01T08:00:00Z'); DUMP r;
--> (2020-06-01T00:00:00.000-08:00)

-- case ordered ordered
r = ORDER d BY t DESC; DUMP r;
--> (3,2020-02-29T23:59:59.000Z)
--> (1,2020-01-31T10:20:30.456Z)
--> (2,2019-12-30T00:00:00.000Z)
--> (4,1969-07-20T20:17:00.000Z)
--> (5,)

-- case grouped
g = GROUP d BY GetYear(t); r = FOREACH g GENERATE group, MIN(d.t), MAX(d.t), COUNT(d.t); DUMP r;
--> (,,,0)
--> (1969,1969-07-20T20:17:00.000Z,1969-07-20T20:17:00.000Z,1)
--> (2019,2019-12-30T00:00:00.000Z,2019-12-30T00:00:00.000Z,1)
--> (2020,2020-01-31T10:20:30.456Z,2020-02-29T23:59:59.000Z,2)

-- case joined
e = LOAD 'dates' AS (id:int, t:datetime); r = JOIN d BY t, e BY t; DUMP r;
--> (1,2020-01-31T10:20:30.456Z,1,2020-01-31T10:20:30.456Z)
--> (2,2019-12-30T00:00:00.000Z,2,2019-12-30T00:00:00.000Z)
--> (3,2020-02-29T23:59:59.000Z,3,2020-02-29T23:59:59.000Z)
--> (4,1969-07-20T20:17:00.000Z,4,1969-07-20T20:17:00.000Z)

-- case current_time_is_recent
a = FILTER d BY id == 1; r = FOREACH a GENERATE (YearsBetween(CurrentTime(), t) > 3 ? 'later' : 'earlier'); DUMP r;
--> (later)

-- case sprintf
r = FOREACH d GENERATE SPRINTF('%tY-%<tm-%<td %<tT', ToMilliSeconds(t)); DUMP r;
--> ()
--> (1969-07-20 20:17:00)
--> (2019-12-30 00:00:00)
--> (2020-01-31 10:20:30)
--> (2020-02-29 23:59:59)
