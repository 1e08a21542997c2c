"""Times farrow beside its peers, and prints one table."""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import bench
from bench.harness import Job, Run, Unavailable, time_side_by_side
from bench.table import Result, result_rows, results_table


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a module of bench/, or MODULE:WORDS of a job")
    add("--list", action="store_true", help="name the jobs, and run none")
    add("--prepare", action="store_true", help="make the inputs, install the peers, time nothing")
    add("--repeats", type=int, default=3, help="turns for each process; the best counts")
    add("--patience", type=float, default=5, help="seconds beyond which a process gets one turn")
    add("--scale", type=float, help="multiplies the rows of the large inputs")
    add("--cpu", choices=["portable", "avx2"], help="limits farrow's vector kernels")
    add("--alone", action="store_true", help="leave out the peers")
    return parser.parse_args()


def modules() -> list[str]:
    found = pkgutil.iter_modules(bench.__path__)
    return [module.name for module in found if not module.ispkg and module.name[0] != "_"]


def has_jobs(name: str) -> bool:
    """Judged from the source, since a peer's driver cannot be imported in this environment."""
    return "\ndef jobs(" in Path(__file__).with_name(f"{name}.py").read_text()


def chosen_jobs(names: Sequence[str]) -> Iterator[tuple[str, Job]]:
    """A module that was named and has `main` instead of `jobs` prints a report of its own."""
    for name in names or filter(has_jobs, modules()):
        module_name, _, words = name.partition(":")
        if module_name not in modules():
            sys.exit(f"there is no bench/{module_name}.py; --list names the jobs")
        module = importlib.import_module(f"bench.{module_name}")
        jobs = module.jobs() if hasattr(module, "jobs") else []
        matching = [job for job in jobs if words.lower() in job.name.lower()]
        if names and not hasattr(module, "jobs") and hasattr(module, "main"):
            module.main(*words.split())
        elif names and not matching:
            sys.exit(f"no job matches {name}; --list names them")
        yield from ((module_name, job) for job in matching)


def is_available(run: Run) -> bool:
    """Also makes the run's inputs."""
    try:
        for word in run.command:
            str(word)
    except Unavailable as reason:
        print(f"skipping {run.name}: {reason}", file=sys.stderr)
        return False
    return True


def measure(job: Job, arguments: argparse.Namespace) -> Result | None:
    if not is_available(job.ours):
        return None
    peers = [] if arguments.alone else [peer for peer in job.peers if is_available(peer)]
    if arguments.prepare:
        return None
    ours, *theirs = time_side_by_side([job.ours, *peers], arguments.repeats, arguments.patience)
    return Result(job, ours, list(zip(peers, theirs, strict=True)))


def main() -> int:
    arguments = parse_arguments()
    for variable, value in ("FARROW_BENCH_SCALE", arguments.scale), ("FARROW_CPU", arguments.cpu):
        if value:
            os.environ[variable] = str(value)
    results = []
    failed = False
    for module, job in chosen_jobs(arguments.names):
        if arguments.list:
            print(f"{module}:{job.name} ({job.interface})")
            continue
        try:
            result = measure(job, arguments)
        except RuntimeError as failure:
            print(f"{job.name}: {failure}", file=sys.stderr)
            failed = True
            continue
        if result:
            results.append(result)
            for row in result_rows(result):
                print("  ".join(filter(None, row)), file=sys.stderr)
    if results:
        print(results_table(results))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
