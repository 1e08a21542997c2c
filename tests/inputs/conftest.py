import pytest

TEXTS = "label\ttext\npos\tgood film\nneg\tbad film\npos\tfine play\nneg\tpoor play\n"


@pytest.fixture
def write(tmp_path):
    """Writes a file in the command's folder, and returns its name."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write_file


@pytest.fixture
def model_of(farrow, tmp_path):
    """Trains, and returns the model's scores on `probe`: equal rows give equal scores."""

    def train(*words, probe, stdin=""):
        farrow("train", *words, "-o", "model", "--no-shuffle", "--passes", 2, stdin=stdin)
        return farrow("predict", "model", "-", stdin=probe).stdout

    return train


@pytest.fixture
def texts_of(farrow, write):
    """The `text` of each row that the command reads from its arguments."""
    farrow("train", write("texts.tsv", TEXTS), "-o", "text.model")

    def read(*words, stdin=""):
        lines = farrow("predict", "text.model", *words, "--keep", "text", stdin=stdin).stdout
        header, *rows = [line.split("\t") for line in lines.split("\n")[:-1]]
        return [row[header.index("text")] for row in rows]

    return read
