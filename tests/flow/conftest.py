"""A project in a temporary folder, and ways to run it and to look at what it did."""

import json
import subprocess
import textwrap
import time

import pytest


class Project:
    def __init__(self, farrow, build, folder):
        self.farrow, self.build, self.folder = farrow, build, folder
        self.started = []

    def write(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())

    def flow(self, *nodes, name="main", **config):
        """Writes a Flow 2.0 file. JSON is YAML."""
        flow = {"config": dotted(config), "nodes": nodes}
        self.write({f"{name}.flow": json.dumps(flow, indent=1)})

    @staticmethod
    def node(name, type, after="", condition="", nodes=None, **config):
        node = {"name": name, "type": type, "dependsOn": after.split(), "condition": condition}
        return {**node, "config": dotted(config), **({"nodes": nodes} if nodes else {})}

    def shell(self, name, script="true", **keys):
        """A job that runs a script, and if that succeeds adds its name to the trace."""
        self.write({f"{name}.sh": f'set -e\n{script}\necho "$JOB_NAME" >> trace\n'})
        return self.node(name, "command", **{"command": f"sh {name}.sh", **keys})

    def __call__(self, action, *words, fails=False):
        result = self.farrow("flow", action, self.folder, *words, fails=fails)
        return result.stdout + result.stderr

    def start(self, *words):
        command = [self.build / "farrow", "flow", "run", self.folder, *words]
        self.started.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        return self.started[-1]

    def wait_for(self, name):
        deadline = time.monotonic() + 60
        while not self.lines(name):
            assert time.monotonic() < deadline, f"{name} did not appear"
            time.sleep(0.01)
        return self.lines(name)

    def lines(self, name="trace"):
        path = self.folder / name
        return path.read_text().splitlines() if path.exists() else []

    def status(self, *words):
        return json.loads(self("status", "--json", *words))

    def results(self):
        return {job["job"]: job["result"] for job in self.status()["jobs"]}


def dotted(config):
    return {name.replace("__", "."): str(value) for name, value in config.items()}


@pytest.fixture
def project(farrow, build, tmp_path):
    project = Project(farrow, build, tmp_path / "project")
    yield project
    for process in project.started:
        process.kill()
        process.wait()
