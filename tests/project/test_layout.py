"""Folders depend on each other one way, and the docs' links lead somewhere."""

import re

LAYERS = [
    {"core"},
    {"features", "loaders", "datasets"},
    {"learners"},
    {"udf", "api"},
    {"storefuncs", "pairs"},
    {"pig"},
    {"engines"},
    {"flow"},
    {"cli"},
]


def test_includes_point_only_downward(root):
    height = {folder: level for level, layer in enumerate(LAYERS) for folder in layer}
    upward = [
        f"{path.relative_to(root)} includes {used}/"
        for folder in height
        for path in (root / folder).rglob("*.[ch]")
        for used in re.findall(r'#include "(\w+)/', path.read_text())
        if used != folder and height[used] >= height[folder]
    ]
    assert upward == []


def leads_somewhere(path, anchor):
    if not anchor or not path.exists():
        return path.exists()
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_links_in_the_docs_lead_somewhere(root):
    broken = [
        f"{page.relative_to(root)} links to {target}#{anchor}"
        for page in [*root.glob("*.md"), *root.glob("docs/**/*.md"), *root.glob("examples/**/*.md")]
        for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text())
        if not leads_somewhere(page.parent / (target or page.name), anchor)
    ]
    assert broken == []
