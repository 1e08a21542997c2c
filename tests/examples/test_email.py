"""The e-mail pipeline of examples/email, beside the same worked out with plain loops."""

import mailbox
import os
import re
import statistics
import subprocess
from collections import Counter, defaultdict
from decimal import ROUND_HALF_UP, Decimal

import pytest

MEMBERS = 600


def table(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def connections_of(network):
    rows = table(network / "connections.tsv")
    return {member: re.findall(r"\d+", bag) for member, bag in rows}


def brute_force(network):
    """The kind and the body of the e-mail to each address."""
    members = {row[0]: row[1:] for row in table(network / "members.tsv")}
    views = Counter(seen for viewer, seen in table(network / "views.tsv") if viewer != seen)
    appearances = Counter(found for found, _ in table(network / "searches.tsv"))
    connections = connections_of(network)
    industries = defaultdict(list)
    for member, (_, _, industry, _, _) in members.items():
        industries[industry].append(views[member])

    emails = {}
    for member, (name, address, industry, _, subscribed) in members.items():
        average = statistics.fmean(industries[industry])
        rounded = Decimal(str(average)).quantize(Decimal("0.1"), ROUND_HALF_UP)
        body = (
            f"Hello {name},\n\nYour profile had {views[member]} views, and came up in "
            f"{appearances[member]} searches.\nThe average in {industry} is {rounded} views."
        )
        ahead = [other for other in connections[member] if views[other] > views[member]]
        shown = [other for other in ahead if members[other][3] == "false"]
        shown.sort(key=lambda other: (-views[other], int(other)))
        if views[member] < average and shown:
            body += "\n\nSee what these connections do:"
            body += "".join(f"\n  - {members[o][0]}, {views[o]} views" for o in shown[:4])
        if subscribed == "true":
            emails[address] = ("advice" if views[member] < average else "praise", body + "\n")
    return emails


@pytest.fixture
def network(farrow, tmp_path):
    farrow("dataset", "network", "--rows", MEMBERS, "-o", "network")
    return tmp_path / "network"


@pytest.fixture
def output(network, root, build, tmp_path):
    path = {**os.environ, "PATH": f"{build}:{os.environ['PATH']}"}
    subprocess.run([root / "examples/email/run", network, tmp_path / "out"], env=path, check=True)
    return tmp_path / "out"


@pytest.mark.address_sanitizer
def test_emails_are_those_of_the_brute_force_version(network, output):
    sent = [
        (message["To"], (kind, message.get_payload(decode=True).decode()))
        for kind in ("advice", "praise")
        for part in (output / kind).glob("part-*")
        for message in mailbox.mbox(part)
    ]
    expected = brute_force(network)
    assert sorted(sent) == sorted(expected.items())
    assert {kind for kind, _ in expected.values()} == {"advice", "praise"}


def test_checks_stop_a_repeated_email_and_a_private_name(farrow, root, output):
    private = next(row[0] for row in table(output / "counts/part-r-00000") if row[4] == "true")
    part = output / "emails/part-r-00000"
    first, *others = part.read_text().splitlines(keepends=True)
    exposing = "\t".join([*first.split("\t")[:-1], f"{{({private},9)}}\n"])
    (output / "checked").rename(output / "checked_before")
    for lines, complaint in [
        ([first, first], "two e-mails"),
        ([exposing], "private member"),
        ([first.replace("@", "@example.org, other@")], "alter the header"),
    ]:
        part.write_text("".join(lines + others))
        check = root / "examples/email/check.pig"
        assert complaint in farrow("run", "-p", f"output={output}", check, fails=True).stderr


def test_network_is_mutual_skewed_and_repeatable(farrow, network, tmp_path):
    connections = connections_of(network)
    assert len(connections) == MEMBERS
    for member, others in connections.items():
        assert len(set(others)) == len(others) and member not in others
        assert all(member in connections[other] for other in others)
    degrees = [len(others) for others in connections.values()]
    assert max(degrees) > 10 * statistics.median(degrees)

    farrow("dataset", "network", "--rows", MEMBERS, "-o", "again")
    farrow("dataset", "network", "--rows", MEMBERS, "--seed", 9, "-o", "other")
    assert connections_of(tmp_path / "again") == connections != connections_of(tmp_path / "other")
