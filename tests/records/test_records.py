"""Elephant Bird's formats. `tools/elephant-bird fixtures` made the files in data/ with Elephant
Bird, protoc, Apache Thrift and lzop; peer/Peer.java says what their 250 records hold."""

import base64
import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.address_sanitizer

PACKAGE = "com.twitter.elephantbird.pig"
TEXT = "café number 1 of a series, with more words to follow"
JAVA_NAMES = {"status": r"example.proto.Logs\$Status", "event": "example.thrift.Event"}
KINDS = {"status": "Protobuf", "event": "Thrift"}
MARKER = bytes.fromhex("29d8d50658cd4c29b2bc57992171bdff")


@pytest.fixture(autouse=True)
def data(tmp_path):
    shutil.copytree(Path(__file__).parent / "data", tmp_path, dirs_exist_ok=True)


@pytest.fixture
def pig(farrow, tmp_path):
    def run(script, **options):
        (tmp_path / "script.pig").write_text(script)
        return farrow("run", "script.pig", **options)

    return run


@pytest.fixture
def sql(farrow, tmp_path):
    """A query's rows, or with fails=True its error."""

    def run(query, fails=False):
        (tmp_path / "script.sql").write_text(f"COPY ({query}) TO 'rows.json';")
        result = farrow("run", "script.sql", fails=fails)
        if fails:
            return result.stderr
        return [json.loads(line) for line in (tmp_path / "rows.json").read_text().splitlines()]

    return run


@pytest.fixture
def raw(sql):
    def records(path):
        rows = sql(f"SELECT base64(bytes) AS text FROM read_records('{path}')")
        return [base64.b64decode(row["text"]) for row in rows]

    return records


def as_lines(records):
    return b"".join(base64.b64encode(record) + b"\n" for record in records)


def test_protobuf_in_pig(pig):
    lines = pig(f"""
        a = LOAD 'status.block.lzo'
            USING {PACKAGE}.load.ProtobufPigLoader('{JAVA_NAMES["status"]}');
        b = FOREACH a GENERATE id, user.name, tags_bag.tags, mentions.id, place.country;
        DUMP a; DUMP b;""").stdout.splitlines()
    assert len(lines) == 500
    assert lines[0] == "(0,,(0,no one,0),{},{},PHONE,({},{},,0,0),{},16,0,,,-1.5)"
    assert lines[1] == (
        f"(1,{TEXT},(-1,user1,1),{{(a),(b1)}},{{(-1,user1,1),(1,no one,0)}},ROBOT,"
        "({(0.25),(-2.0)},{(May,1)},,-3,-5000000000),{(-1),(300)},-1,-2,key,,0.25)"
    )
    assert lines[252] == "(2,user2,{(a),(b2)},{(-2),(1)},NZ)"


def test_thrift_in_pig(pig):
    lines = pig("""
        a = LOAD 'event.lines.lzo' USING ThriftPigLoader('example.thrift.Event', 'event.thrift');
        b = FOREACH a GENERATE scores#'-2', target.status, FLATTEN(tags.tags_tuple);
        DUMP a; DUMP b;""").stdout.splitlines()
    assert lines[0] == "(0,,,,,VIEW,,,,,,)"
    assert lines[1] == (
        f"(1,{TEXT},(client1,-2),{{(a),(b1)}},{{(client1,-2),(client1,-2)}},SHARE,[-1#0.5],"
        "{(-1)},1,key,(,home),{({(1),(1)}),({})})"
    )
    assert "(0.5,9,b2)" in lines[250:]


def test_sql_has_plain_types(sql):
    rows = sql("SELECT * FROM read_protobuf('status.block.lzo', schema := 'status.proto')")
    assert rows[1]["user"] == {"id": -1, "name": "user1", "verified": True}
    assert (rows[1]["tags"], rows[1]["views"], rows[1]["digest"]) == (
        ["a", "b1"],
        2**32 - 1,
        2**64 - 2,
    )
    described = "read_protobuf('status.lines.lzo', schema := 'status.pb', message := 'logs.Status')"
    assert sql(f"SELECT * FROM {described}") == rows
    assert sql(f"SELECT weight, id FROM {described}") == [
        {"weight": row["weight"], "id": row["id"]} for row in rows
    ]
    events = sql("SELECT grid, automated FROM read_thrift('event.block.lzo')")
    assert events[249] == {"grid": [[1, 249], []], "automated": True}


@pytest.mark.parametrize("layout", ["Block", "B64Line"])
@pytest.mark.parametrize("name", KINDS)
def test_storing_gives_the_records_back(pig, raw, name, layout):
    kind, java_name = KINDS[name], JAVA_NAMES[name]
    lines = pig(f"""
        a = LOAD '{name}.block.lzo' USING {kind}PigLoader('{java_name}');
        STORE a INTO 'out' USING {PACKAGE}.store.Lzo{kind}{layout}PigStorage('{java_name}');
        b = LOAD 'out' USING Lzo{kind}{layout}PigLoader('{java_name}');
        DUMP a; DUMP b;""").stdout.splitlines()
    assert lines[:250] == lines[250:]
    if name == "event":  # where every field was set, the bytes are Thrift's own
        assert raw("out")[1::4] == raw("event.block.lzo")[1::4]


@pytest.mark.parametrize("layout", ["Block", "B64Line"])
@pytest.mark.parametrize("name", KINDS)
def test_sql_stores_a_folder_for_each_group(sql, name, layout):
    def read(path):
        return f"read_{KINDS[name].lower()}('{path}', message := '{name.title()}') r"

    function = f"'Lzo{KINDS[name]}{layout}PigStorage', '{name.title()}'"
    store = f"SELECT farrow_store(r, 'out' || (id % 2 = 0), {function}) AS n"
    counts = sql(f"{store} FROM {read(f'{name}.block.lzo')} GROUP BY id % 2 = 0")
    assert len(counts) == 2 and sum(row["n"] for row in counts) == 250
    original, back = (sql(f"FROM {read(at)} ORDER BY ALL") for at in (f"{name}.block.lzo", "out*"))
    assert back == original


@pytest.mark.parametrize(
    "call, words",
    [
        ("{a: 1}, 'out', 'PigStorage'", "use COPY"),
        ("1, 'out', 'LzoPigStorage'", "must be a struct"),
        ("{a: now()}, 'out', 'LzoPigStorage'", "epoch_ms"),
        ("{a: 1}, 'out' || i, 'LzoPigStorage'", "the same for all rows"),
        ("{id: 'x'}, 'out', 'LzoThriftBlockPigStorage', 'Event'", "field id"),
    ],
)
def test_sql_stores_nothing_after_a_mistake(sql, tmp_path, call, words):
    assert words in sql(f"SELECT farrow_store({call}) FROM range(2) t(i)", fails=True)
    assert not list(tmp_path.glob("out*"))


def test_a_value_that_does_not_fit_is_an_error(pig, tmp_path):
    (tmp_path / "in").write_text("1\tfine\nx\tbad\n")
    script = "a = LOAD 'in'; STORE a INTO 'out' USING LzoThriftBlockPigStorage('Event');"
    assert "field id: expected a whole number" in pig(script, fails=True).stderr
    assert not (tmp_path / "out").exists()


def test_later_fields_replace_or_merge(sql, tmp_path):
    record = bytes.fromhex("0801 220161 1a020805 0802 1a050805120178 220162 f80107 4003")
    (tmp_path / "in").write_bytes(as_lines([record]))
    (row,) = sql("SELECT id, tags, user, changes FROM read_protobuf('in', message := 'Status')")
    user = {"id": 5, "name": "x", "verified": False}
    assert row == {"id": 2, "tags": ["a", "b"], "user": user, "changes": [-2]}


@pytest.mark.parametrize("name", KINDS)
def test_corrupt_records_are_counted_up_to_a_rate(sql, raw, tmp_path, name):
    records = raw(f"{name}.block.lzo")
    call = f"FROM read_{KINDS[name].lower()}('in', message := '{name.title()}'"
    (tmp_path / "in").write_bytes(as_lines(records))
    clean = sql(f"{call})")
    records[9] = records[9][:-2]
    (tmp_path / "in").write_bytes(as_lines(records))
    assert sql(f"{call})") == clean[:9] + clean[10:]
    (tmp_path / "in").write_bytes(as_lines(records) + b"not Base64\n")
    assert "in:10: this record is corrupt, and in all 2 of 251" in sql(f"{call})", fails=True)
    assert len(sql(f"{call}, bad_rate := 0.01)")) == 249


def test_cut_and_damaged_files_are_errors(sql, tmp_path):
    whole = (tmp_path / "status.block.lzo").read_bytes()
    frame = MARKER + bytes.fromhex("0f000000 0801 1203612e42 1a020807 1a020809")
    for content, words in [
        (whole[:-4], "lzop data is cut short"),
        (whole[:3000] + b"?" + whole[3001:], "lzop data is damaged"),
        (frame + frame[:-1], "last block is cut short"),
        (frame + b"?" + frame[1:] + frame, "block of records is damaged"),
    ]:
        (tmp_path / "in").write_bytes(content)
        assert words in sql("FROM read_records('in')", fails=True)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.proto", "message A {\n int32 x = y; }", "a.proto:2: expected a whole number, not y"),
        ("a.proto", "message A { optional B b = 1; }", "the type B, which A uses"),
        ("a.proto", "message A {" * 100, "nested deeper than the limit of 64"),
        ("a.thrift", "typedef B B struct A { 1: B b }", "typedef names itself"),
        ("a.thrift", "struct A { 1: i32 a } struct B { 1: i32 b }", "name one of these"),
        ("a.txt", "struct A {}", "not a descriptor set"),
    ],
)
def test_faults_in_a_schema(farrow, tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    assert (
        words in farrow("train", "event.lines.lzo", "--schema", name, "-o", "m", fails=True).stderr
    )


def test_the_command_line_trains_on_records(farrow, tmp_path):
    (tmp_path / "a.thrift").write_text("struct A { 1: bool label, 2: string text }")
    rows = [b"\2\0\1%c\13\0\2\0\0\0\4%s\0" % row for row in [(1, b"good"), (0, b"poor")] * 5]
    (tmp_path / "in").write_bytes(as_lines(rows))
    farrow("train", "in", "--schema", "a.thrift", "-o", "model")
    assert "\nfalse\t" in farrow("predict", "model", "-", stdin="poor").stdout


def test_lzo_text_and_json(pig, tmp_path):
    line = {"id": 1, "user": {"name": "a, [b]#c"}, "tags": [{"text": "x"}, {"text": "y"}]}
    (tmp_path / "in").write_text(json.dumps(line) + "\n")
    lines = pig(f"""
        a = LOAD 'in' USING {PACKAGE}.load.JsonLoader('-nestedLoad') AS (json:map[]);
        STORE a INTO 'maps' USING LzoJsonStorage();
        b = LOAD 'maps' USING LzoJsonLoader();
        c = FOREACH b GENERATE json#'user'#'name', FLATTEN((bag{{tuple(map[])}})json#'tags');
        d = FOREACH c GENERATE $0, $1#'text';
        STORE d INTO 'text' USING LzoPigStorage('|');
        e = LOAD 'text' USING LzoTextLoader();
        DUMP e;""").stdout
    assert lines == "(a, [b]#c|x)\n(a, [b]#c|y)\n"
    assert (tmp_path / "text/part-r-00000.lzo").read_bytes().startswith(b"\x89LZO")


@pytest.fixture
def lzop(root):
    found = shutil.which("lzop") or shutil.which("lzop", path=root / ".env-records/bin")
    if not found:
        pytest.skip("lzop is absent; tools/elephant-bird installs it")
    return lambda *words, data: subprocess.check_output([found, *words], input=data)


def test_lzop_and_farrow_read_each_other(pig, lzop, tmp_path):
    chance = random.Random(1)
    pieces = [chance.randbytes(chance.randrange(1, 400)).hex().encode() for _ in range(100)]
    text = b"".join(
        chance.choice(pieces)[: chance.randrange(900)] + b"z" * (n % 7) + b"\n" for n in range(4000)
    )
    (tmp_path / "in").write_bytes(b"".join(lzop(level, data=text) for level in ["-1", "-5", "-9"]))
    pig("a = LOAD 'in' USING LzoTextLoader(); STORE a INTO 'out' USING LzoPigStorage();")
    packed = (tmp_path / "out/part-r-00000.lzo").read_bytes()
    assert lzop("-d", data=packed) == text * 3
    assert len(packed) < 1.2 * len(lzop(data=text * 3))


@pytest.mark.slow
@pytest.mark.parametrize("name", KINDS)
def test_elephant_bird_reads_what_farrow_stores(pig, raw, lzop, root, tmp_path, name):
    if not (root / ".cache/elephant-bird/installed").exists():
        pytest.skip("Elephant Bird is absent; tools/elephant-bird installs it")
    kind, java_name = KINDS[name], JAVA_NAMES[name]
    pig(f"""a = LOAD '{name}.lines.lzo' USING {kind}PigLoader('{java_name}');
            STORE a INTO 'out' USING Lzo{kind}BlockPigStorage('{java_name}');""")
    (tmp_path / "block").write_bytes(
        lzop("-d", data=(tmp_path / "out/part-r-00000.lzo").read_bytes())
    )
    printed = subprocess.check_output(
        [root / "tools/elephant-bird", "print", name, tmp_path / "block"]
    )
    assert printed == as_lines(raw("out"))
