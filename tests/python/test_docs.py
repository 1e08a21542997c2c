import re


def test_the_examples_run(root, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    exec("".join(blocks), {})
    printed = capsys.readouterr().out.splitlines()
    assert printed[0] == "['good']" and printed[-1] == "[('good',)]"
