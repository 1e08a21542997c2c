"""Runs cases through Apache Pig's local mode."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from oracle.cases import HERE, outcome

LAUNCHER = HERE.parent.parent / "tools" / "apache-pig"
# Pig mostly sleeps between polls of its jobs, so more JVMs than cores still help.
JVMS = 3
CASES_PER_JVM = 150  # Hadoop's local mode leaks threads
JAVA_OPTIONS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"]
PROPERTIES = {
    "mapreduce.task.io.sort.mb": 2,
    "pig.jobcontrol.sleep": 5,
    "mapreduce.client.completion.pollinterval": 5,
    "pig.script.info.enabled": "false",
}


def _run_in_one_jvm(cases):
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        folder = home / "work"
        folder.mkdir()
        properties = {**PROPERTIES, "hadoop.tmp.dir": home, "pig.temp.dir": home}
        (home / "properties").write_text("".join(f"{k}={v}\n" for k, v in properties.items()))
        options = ["-x", "local", "-d", "WARN", "-l", "../pig.trace", "-P", "../properties"]
        command = ["nice", "-n", "15", LAUNCHER, *JAVA_OPTIONS, "Recorder"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=folder, text=True, **pipes) as jvm:
            for case in cases:
                print(*options, *case.prepare(folder), sep="\t", file=jvm.stdin, flush=True)
                exit_code = int(jvm.stdout.readline())
                printed = (home / "pig.out").read_bytes().decode(errors="replace")
                log = (home / "pig.log").read_text(errors="replace")
                results.append((outcome(folder, printed, exit_code), log))
                for entry in os.scandir(folder):
                    (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.remove)(entry)
    return results


def record(cases):
    """Sets each case's `expected`, and returns Pig's logs by the cases' names."""
    subprocess.run(
        [LAUNCHER, "-version"], check=True, stderr=subprocess.DEVNULL
    )  # installs it, once
    size = min(CASES_PER_JVM, max(20, -(-len(cases) // JVMS)))
    shares = [cases[start : start + size] for start in range(0, len(cases), size)]
    logs = {}
    with ThreadPoolExecutor(JVMS) as pool:
        for share, results in zip(shares, pool.map(_run_in_one_jvm, shares), strict=True):
            for case, (lines, log) in zip(share, results, strict=True):
                case.expected, logs[case.name] = lines, log
    return logs
