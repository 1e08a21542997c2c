"""Flows that recur."""

from datetime import UTC, datetime, timedelta

import pytest

DAY = {"schedule__every": "day"}


def stamp(project, label, condition="true"):
    line = f"{condition} && echo {label} ${{period.date}} ${{period.hour}} >> trace"
    return project.node("stamp", "command", command=f"sh -c '{line}'")


def days_ago(count):
    return (datetime.now(UTC) - timedelta(days=count)).strftime("%F")


@pytest.mark.address_sanitizer
def test_each_period_that_is_over_runs_once(project):
    project.flow(stamp(project, "d"), **DAY, schedule__start=days_ago(3))
    project("due")
    assert project("due") == ""
    assert project.lines() == [f"d {days_ago(count)} 00" for count in (3, 2, 1)]


def test_without_a_start_only_the_latest_period_is_due(project):
    project.flow(stamp(project, "d"), **DAY)
    project("run", "--period", "2020-01-01")
    project("due")
    assert project.lines() == ["d 2020-01-01 00", f"d {days_ago(1)} 00"]


def test_a_backfill_does_only_what_is_missing(project):
    project.flow(stamp(project, "d"), **DAY)
    project("run", "--period", "2024-02-29")
    project("due", "--from", "2024-02-28", "--to", "2024-03-01")
    assert project.lines() == ["d 2024-02-29 00", "d 2024-02-28 00", "d 2024-03-01 00"]


@pytest.mark.address_sanitizer
def test_a_day_waits_for_all_its_hours(project):
    project.flow(
        stamp(project, "h", "test ${period.hour} != 07 -o -e mended"),
        name="z",
        schedule__every="hour",
    )
    project.flow(stamp(project, "d"), name="daily", **DAY, schedule__after="z")
    day = "--flow", "daily", "--from", "2024-01-01", "--to", "2024-01-01"
    assert "daily for 2024-01-01: waiting for z" in project("due", *day, fails=True)
    assert len(project.lines()) == 23
    project.write({"mended": ""})
    project("due", *day)
    assert project.lines()[23:] == ["h 2024-01-01 07", "d 2024-01-01 00"]


def test_a_flow_waits_for_another_project(project, farrow):
    project.flow(stamp(project, "first"), name="../other/feed", **DAY)
    project.flow(stamp(project, "second"), **DAY, schedule__after="../other:feed")
    assert "waiting for ../other:feed" in project("due")
    farrow("flow", "due", "other")
    project("due")
    assert project.lines() == [f"second {days_ago(1)} 00"]


def test_periods_can_be_held_in_order(project):
    job = stamp(project, "d", "test ${period.day} != 02")
    project.flow(job, **DAY, schedule__start="2024-01-01", schedule__in__order="true")
    assert "waiting for the period before it" in project("due", "--to", "2024-01-03", fails=True)
    assert project.lines() == ["d 2024-01-01 00"]


def test_a_timer_that_overlaps_a_run_does_nothing(project):
    project.flow(project.shell("a", "echo > begun; sleep 60"), **DAY)
    project.start()
    project.wait_for("begun")
    assert "already running" in project("due")


@pytest.mark.parametrize(
    ("config", "words", "message"),
    [
        ({}, ["due"], "no flow that was chosen recurs"),
        ({"schedule__every": "week"}, ["due"], "must be hour or day"),
        ({"schedule__evry": "day"}, ["run"], "unknown key 'schedule.evry'"),
        ({**DAY, "schedule__after": "main"}, ["due"], "cycle"),
        ({**DAY, "schedule__after": "ghost"}, ["due"], "no flow 'ghost'"),
        (DAY, ["run", "--period", "2999-01-01"], "not over yet"),
        (DAY, ["due", "--from", "2023-02-30"], "is not a date"),
        (DAY, ["due", "--from", "01/02/2023"], "is not a date"),
        (DAY, ["due", "--from", "2023-02-03", "--to", "2023-02-01"], "is after"),
        (DAY, ["run", "--from", "2023-02-03"], "does not take"),
    ],
)
def test_bad_schedules_are_refused(project, config, words, message):
    project.flow(project.shell("a"), **config)
    assert message in project(*words, fails=True)
    assert project.lines() == []
