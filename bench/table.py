"""The one table of results, in Markdown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from bench.harness import Job, Measure, Run

HEADER = ("Job", "Interface", "Time", "Peer", "Its time", "Ratio", "Goal", "Quality", "Peak MB")


@dataclass(frozen=True)
class Result:
    job: Job
    ours: Measure
    peers: Sequence[tuple[Run, Measure]]


def spell_seconds(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def spell_ratio(ratio: float) -> str:
    return f"{ratio:.3g}x" if ratio < 100 else f"{ratio:.0f}x"


def verdict(goal: str, met: bool) -> str:
    return f"{goal} {'met' if met else 'MISSED'}"


def goals(job: Job, ours: Measure, peer: Run | None, theirs: Measure | None) -> Iterator[str]:
    if job.limit:
        yield verdict(spell_seconds(job.limit), ours.seconds <= job.limit)
    if ours.note:
        yield ours.note + (f" against {theirs.note}" if theirs else "")
    if peer and theirs:
        if peer.goal and not job.group:
            yield verdict(spell_ratio(peer.goal), theirs.seconds / ours.seconds >= peer.goal)
        if job.tolerance is not None and ours.quality is not None and theirs.quality is not None:
            close = ours.quality >= theirs.quality - job.tolerance
            yield verdict(f"quality within {job.tolerance:g}", close)


def row(job: Job, ours: Measure, peer: Run | None, theirs: Measure | None) -> list[str]:
    both = [ours, theirs] if theirs else [ours]
    return [
        job.name,
        job.interface,
        spell_seconds(ours.seconds),
        peer.name if peer else "",
        spell_seconds(theirs.seconds) if theirs else "",
        spell_ratio(theirs.seconds / ours.seconds) if theirs else "",
        ", ".join(goals(job, ours, peer, theirs)),
        " / ".join(f"{one.quality:.4f}" for one in both if one.quality is not None),
        " / ".join(f"{one.peak_bytes / 1e6:.0f}" for one in both),
    ]


def result_rows(result: Result) -> list[list[str]]:
    rows = [row(result.job, result.ours, peer, theirs) for peer, theirs in result.peers]
    return rows or [row(result.job, result.ours, None, None)]


def group_rows(results: Sequence[Result]) -> Iterator[list[str]]:
    ratios = defaultdict(list)
    for result in results:
        for peer, theirs in result.peers:
            if result.job.group and peer.goal:
                key = (result.job.group, result.job.interface, peer.name, peer.goal)
                ratios[key].append(theirs.seconds / result.ours.seconds)
    for (group, interface, name, goal), each in ratios.items():
        mean = geometric_mean(each)
        judged = verdict(spell_ratio(goal), mean >= goal)
        title = f"{group}, geometric mean of {len(each)}"
        yield [title, interface, "", name, "", spell_ratio(mean), judged, "", ""]


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(
        f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |" for line in lines
    )


def results_table(results: Sequence[Result]) -> str:
    rows = [line for result in results for line in result_rows(result)]
    return markdown(HEADER, [*rows, *group_rows(results)])
