import shutil

import pytest
from writers import Bench, make_inputs


@pytest.fixture(scope="session")
def inputs(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    make_inputs(folder, build)
    return folder


@pytest.fixture
def bench_for(inputs, build, tmp_path):
    def make(writer):
        return Bench(writer, shutil.copytree(inputs, tmp_path / "bench"), build)

    return make
