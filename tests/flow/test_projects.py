"""Azkaban's two formats, its parameters, and the errors that are found before anything runs."""

import json

import pytest

pytestmark = pytest.mark.address_sanitizer


def echo(text, *lines):
    """A .job file that adds a line to the project's trace."""
    return "\n".join(
        ["type=command", f"command=sh -c 'echo {text} >> ${{project.dir}}/trace'", *lines]
    )


def test_job_files_run_once_each_in_order(project):
    project.write(
        {
            "load.job": echo("load"),
            "deep/er/left.job": echo("left", "dependencies=load"),
            "right.job": echo("right", "dependencies= load ,, left"),
            "other.job": echo("other", "dependencies=right"),
            "end.job": "type=noop\ndependencies=right",
        }
    )
    project("run")
    assert project.lines() == ["load", "left", "right", "other"]
    project("run", "--flow", "end")
    assert project.lines()[4:] == ["load", "left", "right"]


def test_properties_override_as_in_azkaban(project):
    project.write(
        {
            "a.properties": "".join(f"{name}=first\n" for name in "abcdef"),
            "b.properties": "".join(f"{name}=second\n" for name in "bcdef"),
            "sub/0.properties": "".join(f"{name}=deeper\n" for name in "cdef"),
            "subway/z.properties": "a=elsewhere",
            "parent.job": "type=command\ncommand=sh out.sh",
            "out.sh": """echo '{"e": "output", "f": "output", "n": 3}' > $JOB_OUTPUT_PROP_FILE""",
            "sub/show.job": echo(
                "${a} ${b} ${c} ${d} ${e} ${f} $(${n}*2+1)", "f=own", "dependencies=parent"
            ),
        }
    )
    said = project("run", "-p", "d=launch,too", "-p", "e=launch", "-p", "f=launch")
    assert project.lines() == ["first second deeper launch,too output own 7"]
    assert "sets f itself" in said


def test_java_properties_syntax(project):
    lines = [
        "\ufeff# a comment \\",
        "! another",
        "type : command",
        "command   printf [%s] \\",
        "     'a  b' \"it's\" '' ${odd.name} a|b *",
        "command.1=printenv VALUE",
        "command.3=false",
        "odd.name=\\u00e9\\ud83d\\ude00\\:",
        "env.VALUE = $(date) ${no-name} c:\\\\dir",
    ]
    project.write({"j.job": "\r\n".join(lines).encode()})
    assert "has no command.2, so its command.3 will not run" in project("run")
    assert "[a  b][it's][é😀:][a|b][*]$(date) ${no-name} c:\\dir\n" in project("log", "j")


def test_a_process_gets_its_properties_and_folder(project):
    script = 'pwd > here; cp "$JOB_PROP_FILE" props'
    project.write(
        {
            "in/keep": "",
            "j.job": f"type=command\nworking.dir=in\nx=${{y}}\ny=1\ncommand=sh -c '{script}'",
        }
    )
    project("run")
    assert project.lines("in/here") == [str(project.folder / "in")]
    assert {"x=1", "azkaban.flow.flowid=j", "azkaban.flow.execid=1"} <= set(
        project.lines("in/props")
    )


def test_a_flow_of_job_files_can_be_embedded_twice(project):
    project.write(
        {
            "first.job": echo("${who} 1"),
            "inner.job": echo("${who} 2", "dependencies=first"),
            "a.job": "type=flow\nflow.name=inner\nwho=a",
            "b.job": "type=flow\nflow.name=inner\nwho=b\ndependencies=a",
        }
    )
    project("run")
    assert project.lines() == ["a 1", "a 2", "b 1", "b 2"]
    assert list(project.results()) == ["a:first", "a:inner", "a", "b:first", "b:inner", "b"]


def test_yaml_flows(project):
    project.write(
        {
            "p.project": "azkaban-flow-version: 2.0",
            "ignored.properties": "where=properties",
            "out.sh": """echo '{"made": "inside"}' > $JOB_OUTPUT_PROP_FILE""",
            "main.flow": """
                config:
                  where: outer
                nodes:
                  - name: last
                    type: command
                    dependsOn:
                      - group
                    config:
                      <<: &say
                        command: sh -c 'echo ${where} ${made} >> trace'
                  - name: group
                    type: flow
                    config: {where: inner, made: nothing}
                    nodes:
                      - {name: out, type: command, dependsOn: [say], config: {command: sh out.sh}}
                      - {name: say, type: command, config: *say}
                """,
        }
    )
    project("run")
    assert project.lines() == ["inner nothing", "outer inside"]


NOOP = "nodes:\n  - name: a\n    type: noop\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a.job": "type=noop\ndependencies=b", "b.job": "type=noop\ndependencies=a"},
            "a -> b -> a",
        ),
        ({"a.job": "type=noop\ndependencies=a"}, "a -> a"),
        ({"a.job": "type=noop\ndependencies=ghost"}, "a.job: 'a' depends on 'ghost'"),
        ({"a.job": "command=true"}, "has no type"),
        ({"a.job": "type=noop", "x/a.job": "type=noop"}, "also defined at"),
        ({"a.job": "type=hive"}, "no jobs of type 'hive'"),
        ({"a.job": "type=command"}, "needs 'command'"),
        ({"a.job": "type=command\ncommand=echo 'open"}, "not closed"),
        ({"a.job": "type=command\ncommand=echo ${nothing}"}, "${nothing} is not defined"),
        ({"a.job": "type=command\ncommand=${x}\nx=${y}\ny=${x}"}, "in terms of itself"),
        ({"a.job": "type=command\ncommand=true\nretries=many"}, "retries is 'many'"),
        ({"a.job": "type=command\ncommand=echo $(new('Date'))"}, "needs Java"),
        ({"a.job": "type=flow\nflow.name=ghost"}, "no flow 'ghost'"),
        ({"a.job": "type=flow\nflow.name=b", "b.job": "type=flow\nflow.name=a"}, "embeds itself"),
        ({"a.job": "type=noop\n\nx=c:\\users"}, "a.job:3"),
        ({"a.job": b"type=noop\nx=caf\xe9"}, "a.job:2: the value of 'x' is not UTF-8"),
        ({"a.job": "type=noop".encode("utf-16")}, "save it as UTF-8"),
        ({"a.job": "type=noop\ncondition=all_done &&"}, "condition: expected"),
        ({"a.job": "type=noop\ncondition=${ok:x} == 1"}, "a job that this one depends on"),
        ({"a.job": "type=noop\ncondition=" + "(" * 5000}, "nested more than 100 deep"),
        ({"a.flow": NOOP + "    dependson: [b]\n"}, "a.flow:2: unknown key 'dependson'"),
        ({"a.flow": NOOP + "    dependsOn: [b]\n"}, "a.flow:2: 'a' depends on 'b'"),
        ({"a.flow": NOOP + "    type: noop\n"}, "a.flow:4: 'type' is given twice"),
        ({"a.flow": NOOP + "\tconfig: {}\n"}, "a.flow:4"),
        ({"a.flow": ""}, "needs 'nodes:'"),
        ({"a.flow": "[" * 100_000}, "nested more than"),
        ({"a.flow": "nodes: &n [{name: a, type: flow, nodes: *n}]"}, "no anchor"),
    ],
)
def test_errors_are_found_before_anything_runs(project, files, message):
    if "a.flow" in files:
        project.flow(project.shell("ok"), name="0")
    else:
        project.write({"ok.job": echo("ran")})
    project.write(files)
    assert message in project("run", fails=True)
    assert project.lines() == []


def test_references_that_multiply_are_refused(project):
    lines = [f"v{i}=${{v{i + 1}}}${{v{i + 1}}}" for i in range(60)]
    project.write({"a.job": "\n".join(["type=command", "command=echo ${v0}", *lines, "v60="])})
    assert "past the limit" in project("check", fails=True)


def test_checking_leaves_nothing_behind(project):
    project.flow(project.shell("a"))
    assert "no errors" in project("check")
    assert "Nothing has run" in project("status")
    assert sorted(path.name for path in project.folder.iterdir()) == ["a.sh", "main.flow"]


@pytest.mark.parametrize("value", ["", "a  b", "it's \"", "a; echo b", "a\\ `b`\nc"])
def test_a_parameter_is_one_word_whatever_it_holds(project, value):
    project.write({"j.job": 'type=command\ncommand=printf [%s] ${v} "${v}" x${v}y last'})
    project("run", "-p", f"v={value}")
    assert f"[{value}][{value}][x{value}y][last]" in project("log")


@pytest.mark.parametrize("value", ["`touch ran`", " `touch ran`", '"quoted"', "US$x"])
def test_an_output_reaches_a_script_as_text(project, value):
    project.write(
        {
            "out.json": json.dumps({"v": value}),
            "first.job": "type=command\ncommand=sh -c 'cp out.json $JOB_OUTPUT_PROP_FILE'",
            "j.job": "type=sql\nsql.script=j.sql\ndependencies=first\n"
            "param.x=${v}\nparam.own=`echo own`",
            "j.sql": "COPY (SELECT '$x' AS x, '$own' AS own) TO 'got.json'",
        }
    )
    project("run")
    assert json.loads(project.lines("got.json")[0]) == {"x": value, "own": "own"}
    assert not (project.folder / "ran").exists()
