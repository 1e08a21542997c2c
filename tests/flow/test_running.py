"""Order, conditions, failures, resuming and signals."""

import json
import os
import signal
import sqlite3

import pytest

WAIT_FOR = "n=0; until [ -e {0} ]; do sleep 0.02; n=$((n + 1)); [ $n -lt 1500 ]; done"
FAILS_ONCE = "[ -e tried ] || { touch tried; exit 3; }"


def output(text):
    return f"echo '{text}' > $JOB_OUTPUT_PROP_FILE"


def is_alive(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    return True


def test_independent_jobs_run_side_by_side(project):
    a = project.shell("a", "touch a; " + WAIT_FOR.format("b"))
    b = project.shell("b", "touch b; " + WAIT_FOR.format("a"))
    project.flow(a, b, project.shell("c", after="a b"))
    project("run")
    assert project.lines()[2] == "c"


def test_parallel_limits_the_jobs_at_once(project):
    project.flow(*(project.shell(name, "mkdir turn; sleep 0.05; rmdir turn") for name in "abc"))
    project("run", "-j", 1)
    assert project.lines() == ["a", "b", "c"]


@pytest.mark.address_sanitizer
def test_retries_wait_and_are_counted(project):
    job = project.node(
        "a", "command", command="test ${azkaban.job.attempt} = 2", retries=2, retry__backoff=100
    )
    project.flow(
        job,
        project.shell("b", "false", retries=1, job__succeed__on__failure="true"),
        project.shell("c", after="a b"),
    )
    project("run")
    attempts = [one for one in project.status()["attempts"] if one["job"] == "a"]
    assert [one["result"] for one in attempts] == ["failed", "failed", "succeeded"]
    assert attempts[1]["started"] - attempts[0]["started"] >= 0.1
    assert project.lines() == ["c"]


@pytest.mark.parametrize(
    ("strategy", "trace"), [("retryAsNew", "aab"), ("disableSucceededNodes", "ab")]
)
def test_a_whole_flow_can_be_retried(project, strategy, trace):
    jobs = project.shell("a"), project.shell("b", FAILS_ONCE, after="a")
    project.flow(*jobs, flow__max__retries=1, flow__retry__strategy=strategy)
    project("run")
    assert "".join(project.lines()) == trace


@pytest.mark.parametrize(
    ("action", "slow", "later"),
    [
        ("finish_currently_running", "succeeded", "cancelled"),
        ("cancel_all", "killed", "cancelled"),
        ("finish_all_possible", "succeeded", "succeeded"),
    ],
)
def test_failure_actions(project, action, slow, later):
    until_failed = (
        'until farrow flow status . | grep -q "^bad *failed"; do sleep 0.02; done; sleep 0.2'
    )
    project.flow(
        project.shell("bad", "echo the reason; exit 3"),
        project.shell("child", after="bad"),
        project.shell("slow", "sleep 60" if slow == "killed" else until_failed),
        project.shell("later", after="slow"),
        failure__action=action,
    )
    said = project("run", fails=True)
    assert "exit status 3" in said and "the reason" in said
    assert project.results() == {
        "bad": "failed",
        "child": "cancelled",
        "slow": slow,
        "later": later,
    }


@pytest.mark.address_sanitizer
def test_conditions(project):
    holds = {
        "${a:n} > 9 && ${a:n} <= 10.0": True,
        "${a:word} == 'yes' && !(${a:n} != 10)": True,
        '${a:word} == "no" || ${a:n} < 9': False,
        "${a:n} == '10.0'": False,
        "${a:flag} && all_success": True,
        "!${a:flag}": False,
        "${a:quote} == 'x'": False,
        "one_failed": False,
    }
    source = project.shell(
        "a", output("""{"n": 10, "word": "yes", "flag": true, "quote": "1 || true"}""")
    )
    jobs = [project.shell(f"j{i}", after="a", condition=text) for i, text in enumerate(holds)]
    join = project.shell("join", after="j0 j2", condition="one_success")
    project.flow(source, *jobs, join, project.shell("child", after="j2"))
    project("run")
    assert set(project.lines()) == {
        "a",
        "join",
        *(f"j{i}" for i, v in enumerate(holds.values()) if v),
    }
    assert project.results()["child"] == "skipped"


def test_a_condition_on_an_output_that_was_not_written_fails(project):
    project.flow(
        project.shell("a", output("not json")),
        project.shell("b", after="a", condition="${a:n} > 1"),
    )
    said = project("run", fails=True)
    assert "not one JSON object" in said and "wrote no 'n'" in said


@pytest.mark.parametrize(
    ("condition", "runs"),
    [("all_done", True), ("one_failed", True), ("one_success", True), ("all_failed", False)],
)
def test_a_condition_can_allow_for_failure(project, condition, runs):
    inner = project.node("group", "flow", nodes=[project.shell("bad", "false")])
    project.flow(
        inner, project.shell("good"), project.shell("c", after="group good", condition=condition)
    )
    project("run", fails=not runs)
    assert ("c" in project.lines()) == runs


@pytest.mark.address_sanitizer
def test_resuming_keeps_finished_jobs_their_outputs_and_the_parameters(project):
    last = project.node(
        "c",
        "command",
        after="a group",
        command="sh -c 'echo ${made} ${given} ${azkaban.flow.execid} >> trace'",
    )
    group = project.node(
        "group",
        "flow",
        after="a",
        nodes=[project.shell("b1"), project.shell("b2", FAILS_ONCE, after="b1")],
    )
    project.flow(project.shell("a", output('{"made": "x"}')), group, last)
    project("run", "-p", "given=y", fails=True)
    project("run", "--resume")
    assert project.lines() == ["a", "b1", "b2", "x y 1"]
    assert "nothing to resume" in project("run", "--resume")
    assert len(project.lines()) == 4


def test_resuming_redoes_a_changed_job_and_those_after_it(project):
    project.flow(
        project.shell("same"),
        project.shell("changed", after="same", env__X="${x}"),
        project.shell("child", after="changed"),
        project.shell("bad", FAILS_ONCE, after="child"),
    )
    project("run", "-p", "x=1", fails=True)
    project("run", "--resume", "-p", "x=2")
    assert project.lines() == ["same", "changed", "child", "changed", "child", "bad"]


STUBBORN = (
    "[ -e pids ] || { setsid sleep 60 & first=$!; sleep 60 & echo $$ $first $! > pids; wait; }"
)


def test_resuming_after_kill_9(project):
    project.flow(
        project.shell("a"), project.shell("b", "echo so far; " + STUBBORN, after="a"), name="first"
    )
    project.flow(project.shell("c"), name="second")
    runner = project.start()
    pids = project.wait_for("pids")[0].split()
    assert "already running" in project("run", fails=True)
    assert project.results() == {"a": "succeeded", "b": "running"}
    assert "so far" in project("log", "b")
    runner.kill()
    runner.wait()
    assert project.results()["b"] == "killed"
    project("run", "--resume")
    assert not any(map(is_alive, pids))
    assert project.lines() == ["a", "b", "c"]
    assert "attempt 1: killed\nso far" in project("log", "b", "--flow", "first")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_every_child(project, number):
    project.flow(
        project.shell("a", STUBBORN, retries=5), project.shell("b", after="a", condition="all_done")
    )
    runner = project.start()
    pids = project.wait_for("pids")[0].split()
    runner.send_signal(number)
    assert runner.wait(30) == -signal.SIGINT
    assert not any(map(is_alive, pids))
    assert project.results() == {"a": "killed", "b": "cancelled"}


def test_a_missing_program_is_named(project):
    project.flow(project.node("a", "command", command="no-such-program"))
    assert "cannot run no-such-program" in project("run", fails=True)


def test_a_history_of_a_later_version_is_left_alone(project):
    project.flow(project.shell("a"))
    project("run")
    history = sqlite3.connect(project.folder / ".farrow/history.sqlite")
    history.execute("PRAGMA user_version = 2")
    history.close()
    assert "format version 2" in project("run", fails=True)
    assert project.lines() == ["a"]


def test_given_values_cannot_alter_a_command(project):
    project.folder = project.folder.with_name('it\'s ${a} $(1+1) "project"')
    found = 'x\' "y" ${name} $(2*3)\tz'
    project.write({"found.json": json.dumps({"found": found})})
    give = project.shell("give", 'cp found.json "$JOB_OUTPUT_PROP_FILE"')
    words = "${name} 'in ${name}' ${found} ${project.dir} ${two}"
    show = project.node("show", "command", command=f"sh show.sh {words}")
    project.write({"show.sh": 'printf "%s\\n" "$@" > words'})
    project.flow(give, project.node("inner", "flow", "give", nodes=[show]), two="one two", n=1)
    project("run", "-p", "name=a 'b' --${n}")
    expected = ["a 'b' --1", "in a 'b' --1", found, str(project.folder), "one", "two"]
    assert project.lines("words") == expected
