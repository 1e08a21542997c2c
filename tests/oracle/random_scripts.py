"""Runs seeded random scripts through Apache Pig and farrow, and prints those that differ.

Usage, in tests/: python -m oracle.random_scripts FIRST_SEED COUNT
                  python -m oracle.random_scripts SEED                 prints that script

Each script is a chain of well-typed operators over the corpus's inputs, built so that its rows do
not depend on the order of a bag. Pig's outcomes are kept in .cache/, so a second run is quick.
"""

import hashlib
import json
import random
import sys
from dataclasses import dataclass

from oracle import apache_pig
from oracle.cases import HERE, Case
from oracle.replay import show_differences

ROOT = HERE.parent.parent
NUMBERS = ["int", "long", "float", "double"]
TYPES = [*NUMBERS, "chararray"]
INPUTS = {
    "students": [["chararray"], NUMBERS, ["float", "double"]],
    "voters": [["chararray"], NUMBERS, ["chararray"], ["int", "float", "double"]],
    "pairs": [TYPES, NUMBERS],
    "sales": [["chararray"], ["chararray"], TYPES, NUMBERS],
    "numbers": [TYPES],
    "text": [["chararray"]],
}
LITERALS = {
    "int": ["0", "1", "2", "-3", "20", "31", "2147483647"],
    "long": ["0L", "2L", "-5L", "20L", "4000000000L"],
    "float": ["0.5f", "2.0f", "-2.25f"],
    "double": ["0.0", "0.25", "2.0", "-1.5", "20.0"],
    "chararray": ["'ann'", "'bob'", "'e'", "'red'", "'10'", "' x '", "''"],
}
# {int} stands for any expression of that type; {number} and {chararray} likewise.
CALLS = {
    "int": ["(int){number}", "(int){chararray}", "({int} % 3)", "INDEXOF({chararray}, 'e')"],
    "long": ["(long){number}", "SIZE({chararray})", "ROUND({double})", "({long} % -4L)"],
    "float": ["(float){number}", "(float){chararray}", "ROUND_TO({float}, 1)"],
    "double": ["(double){number}", "ABS({double})", "FLOOR({double})", "ROUND_TO({double}, 1)"],
    "chararray": [
        "(chararray){int}",
        "(chararray){double}",
        "CONCAT({chararray}, {chararray})",
        "UPPER({chararray})",
        "TRIM({chararray})",
        "SUBSTRING({chararray}, 1, {int})",
        "REPLACE({chararray}, '[aeiou]|0+', '_')",
        "REGEX_EXTRACT({chararray}, '(.)[ne0]', 1)",
    ],
}


@dataclass
class Relation:
    name: str
    fields: dict[str, str]  # each one's type; names are unique in the whole script
    growth: int = 0  # how many joins lie behind it


class Script:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.lines = []
        self.names = 0
        self.relations = []

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def define(self, text, fields=(), growth=0):
        relation = Relation(self.name("r"), dict(fields), growth)
        self.lines.append(f"{relation.name} = {text};")
        return relation

    def some(self, items, most):
        items = list(items)
        return self.random.sample(items, self.random.randint(1, min(most, len(items))))

    # Expressions

    def field(self, fields, kind):
        """An expression of this type that reads a field, so that Pig folds no constants."""
        name = self.pick([name for name in fields if fields[name] == kind] or list(fields))
        return name if fields[name] == kind else f"({kind}){name}"

    def value(self, fields, kind, depth=2):
        kind = self.pick(NUMBERS) if kind == "number" else kind
        form = self.pick(["field", "call", "arithmetic", "choice"]) if depth else "field"
        if form == "call":
            call = self.pick(CALLS[kind])
            wanted = [name for name in [*TYPES, "number"] if f"{{{name}}}" in call]
            return call.format(**{name: self.group(fields, name, depth - 1) for name in wanted})
        if form == "arithmetic" and kind in NUMBERS:
            narrower = self.pick(NUMBERS[: NUMBERS.index(kind) + 1])
            left = self.value(fields, kind, depth - 1)
            return f"({left} {self.pick('+-*/')} {self.operand(fields, narrower, depth - 1)})"
        if form == "choice":
            test = self.condition(fields, depth - 1)
            then, otherwise = self.value(fields, kind, depth - 1), self.operand(fields, kind, 0)
            return self.pick(["({} ? {} : {})", "(CASE WHEN {} THEN {} ELSE {} END)"]).format(
                test, then, otherwise
            )
        return self.field(fields, kind)

    def group(self, fields, kind, depth):
        value = self.value(fields, kind, depth)
        return value if value.isidentifier() else f"({value})"

    def operand(self, fields, kind, depth):
        """As `value`, or a literal, or an untyped field, which takes the other operand's type."""
        untyped = [name for name in fields if fields[name] == "bytearray"]
        return self.pick([self.pick(LITERALS[kind]), self.value(fields, kind, depth), *untyped[:1]])

    def condition(self, fields, depth=2):
        kind = self.pick(TYPES)
        value = self.value(fields, kind, min(depth, 1))
        form = self.pick(["compare", "compare", "null", "in"] + ["logic", "not"] * bool(depth))
        if form == "logic":
            left, right = (self.condition(fields, depth - 1) for _ in range(2))
            return f"({left} {self.pick(['AND', 'OR', 'OR'])} {right})"
        if form == "not":
            return f"(NOT {self.condition(fields, depth - 1)})"
        if form == "null":
            return f"({value} IS {self.pick(['', 'NOT ', 'NOT '])}NULL)"
        if form == "in" and kind == "chararray":
            return f"({value} MATCHES '{self.pick(['.*[en].*', '[a-c]+.', '[^r]*'])}')"
        if form == "in":
            listed = f"{value} IN ({', '.join(self.some(LITERALS[kind], 3))})"
            return f"({listed} OR {value} IS NULL)"  # Pig cannot parse an IN alone in parentheses
        sign = self.pick(["==", "!=", "!=", "<", "<=", ">", ">="])
        return f"({value} {sign} {self.operand(fields, kind, 0)})"

    def aggregate(self, bag, fields):
        """An aggregate of the bag, and its type."""
        name = self.pick(list(fields))
        kind = fields[name]
        whole = "long" if kind in ("int", "long") else "double"
        choices = [("COUNT", "long"), ("COUNT_STAR", "long"), ("SIZE", "long")]
        choices += [("MIN", kind), ("MAX", kind)] * (kind != "bytearray")
        choices += [("SUM", whole), ("AVG", "double")] * 2 * (kind in NUMBERS)
        function, result = self.pick(choices)
        return f"{function}({bag}.{name})", result

    def generate(self, items):
        """The text and the fields of a GENERATE of (expression, type) pairs."""
        named = {self.name("f"): item for item in items}
        text = ", ".join(f"{value} AS {name}" for name, (value, _) in named.items())
        return f"GENERATE {text}", {name: kind for name, (_, kind) in named.items()}

    def project(self, source, items, block=""):
        text, fields = self.generate(items)
        body = f"{{ {block}{text}; }}" if block else text
        return self.define(f"FOREACH {source.name} {body}", fields, source.growth)

    def key(self, source, kinds):
        values = [self.value(source.fields, kind, self.pick([0, 0, 1])) for kind in kinds]
        return f"({', '.join(values)})" if len(values) > 1 else values[0]

    def key_types(self):
        return self.some(["int", "long", "chararray", "chararray"], 2)

    # Operators

    def load(self):
        path = self.pick(list(INPUTS))
        fields = {self.name("f"): self.pick([*kinds, "bytearray"]) for kinds in INPUTS[path]}
        schema = ", ".join(f"{name}:{kind}" for name, kind in fields.items())
        return self.define(f"LOAD '{path}' AS ({schema})", fields)

    def other(self):
        """A second input, with names of its own: new, or a further reader of an earlier one."""
        source = self.pick([None, *(r for r in self.relations if not r.growth)])
        return self.project(source, source.fields.items()) if source else self.load()

    def foreach(self, source):
        kinds = self.random.choices(TYPES, k=self.random.randint(1, 3))
        items = [(self.value(source.fields, kind), kind) for kind in kinds]
        return self.project(source, self.some(source.fields.items(), 2) + items)

    def filter(self, source):
        text = f"FILTER {source.name} BY {self.condition(source.fields)}"
        return self.define(text, source.fields, source.growth)

    def split(self, source):
        first, rest = self.name("r"), self.name("r")
        test = self.condition(source.fields)
        self.lines.append(f"SPLIT {source.name} INTO {first} IF {test}, {rest} OTHERWISE;")
        return Relation(self.pick([first, rest]), source.fields, source.growth)

    def distinct(self, source):
        narrow = self.project(source, self.some(source.fields.items(), 2))
        return self.define(f"DISTINCT {narrow.name}", narrow.fields, source.growth)

    def sort_keys(self, fields):
        names = self.random.sample(list(fields), len(fields))
        return [f"{name} {self.pick(['ASC', 'DESC'])}" for name in names]

    def top(self, source):
        ordered = self.define(f"ORDER {source.name} BY {', '.join(self.sort_keys(source.fields))}")
        count = self.random.randint(1, 6)
        return self.define(f"LIMIT {ordered.name} {count}", source.fields, source.growth)

    def rank(self, source):
        keys = ", ".join(self.sort_keys(source.fields)[:2])
        ranked = self.define(f"RANK {source.name} BY {keys}{self.pick(['', ' DENSE'])}")
        ranked.growth = source.growth
        return self.project(ranked, [("$0", "long"), *source.fields.items()])

    def union(self, source):
        other = self.other()
        if self.random.random() < 0.3:
            text = f"UNION ONSCHEMA {source.name}, {other.name}"
            return self.define(text, source.fields | other.fields, source.growth)
        kinds = self.random.choices(TYPES, k=2)
        first, second = (
            self.project(side, [(self.value(side.fields, kind, 1), kind) for kind in kinds])
            for side in (source, other)
        )
        return self.define(f"UNION {first.name}, {second.name}", first.fields, source.growth)

    def join(self, source):
        other, kinds = self.other(), self.key_types()
        side = self.pick(["", "", " LEFT", " RIGHT", " FULL"])
        left, right = self.key(source, kinds), self.key(other, kinds)
        text = f"JOIN {source.name} BY {left}{side}, {other.name} BY {right}"
        text = self.pick([text] * 5 + [f"CROSS {source.name}, {other.name}"])
        joined = self.define(text, growth=source.growth + 1)
        return self.project(joined, self.some((source.fields | other.fields).items(), 4))

    def grouped(self, sides):
        """A GROUP or COGROUP of the sides, and the items that read its key."""
        kinds = self.key_types()
        if self.random.random() < 0.2:
            text, items = ", ".join(f"{side.name} ALL" for side in sides), []
        else:
            text = ", ".join(f"{side.name} BY {self.key(side, kinds)}" for side in sides)
            items = [(f"group.${i}" if kinds[1:] else "group", k) for i, k in enumerate(kinds)]
        return self.define(f"COGROUP {text}", growth=sides[0].growth), items

    def aggregates(self, source):
        sides = [source] + [self.other() for _ in range(self.pick([0, 0, 1]))]
        groups, items = self.grouped(sides)
        for side in self.random.choices(sides, k=3):
            items.append(self.aggregate(side.name, side.fields))
        return self.project(groups, items)

    def block(self, source):
        groups, items = self.grouped([source])
        bag, fields, steps = source.name, source.fields, []
        for step in self.some(["filter", "distinct", "top", "foreach"], 3):
            if step == "filter":
                texts = [f"FILTER {bag} BY {self.condition(fields, 1)}"]
            elif step == "distinct":
                fields = dict(self.some(fields.items(), 2))
                texts = [f"{bag}.({', '.join(fields)})", "DISTINCT @"]
            elif step == "top":
                texts = [f"ORDER {bag} BY {', '.join(self.sort_keys(fields))}", "LIMIT @ 2"]
            else:
                kinds = self.random.choices(TYPES, k=2)
                text, fields = self.generate((self.value(fields, k, 1), k) for k in kinds)
                texts = [f"FOREACH {bag} {text}"]
            for text in texts:
                previous, bag = bag, self.name("b")
                steps.append(f"{bag} = {text.replace('@', previous)}; ")
        items.append(self.aggregate(bag, fields))
        if self.random.random() < 0.5:
            name = self.pick(list(fields))
            items.append((f"FLATTEN({bag}.{name})", fields[name]))
        return self.project(groups, items, "".join(steps))

    def flatten(self, source):
        words = f"FLATTEN(TOKENIZE({self.value(source.fields, 'chararray', 1)}, ' en'))"
        pair = f"FLATTEN(TOBAG({', '.join(self.value(source.fields, 'int', 1) for _ in range(2))}))"
        items = self.some([(words, "chararray"), (pair, "int")], 2)
        source.growth += 1
        return self.project(source, self.some(source.fields.items(), 2) + items)

    def containers(self, source):
        """Packs values into a tuple, a map and a bag, passes them on, and takes them out again."""
        kind = self.pick(TYPES)
        first, second = (self.value(source.fields, kind, 1) for _ in range(2))
        packed = self.project(
            source,
            [
                (f"TOTUPLE({first}, {second})", "tuple"),
                (f"TOMAP('a', {first}, 'b', {second})", "map"),
                (f"TOBAG({first}, {second})", "bag"),
                self.pick(list(source.fields.items())),
            ],
        )
        pair, table, bag, plain = packed.fields
        if self.random.random() < 0.5:
            packed = self.define(f"ORDER {packed.name} BY {plain}", growth=source.growth)
        items = [
            (f"{pair}.${self.pick('01')}", kind),
            (f"{table}#'{self.pick('abc')}'", kind),
            (f"{self.pick(['MIN', 'MAX'])}({bag})", kind),
            (f"{self.pick(['COUNT', 'SIZE'])}({bag})", "long"),
            (f"FLATTEN({bag})", kind),
        ]
        return self.project(packed, self.some(items, 3))

    def kept_bags(self, source):
        """Groups, and uses the bags only after other operators have handled them."""
        groups, keys = self.grouped([source])
        items = [(source.name, "bag"), self.aggregate(source.name, source.fields), *keys]
        summary = self.project(groups, items)
        bag, *others = summary.fields
        plain = {name: summary.fields[name] for name in others}
        text = self.pick([f"FILTER @ BY {self.condition(plain, 1)}", f"ORDER @ BY {others[0]}"])
        later = self.define(text.replace("@", summary.name), growth=source.growth)
        name = self.pick(list(source.fields))
        uses = [self.aggregate(bag, source.fields), (f"FLATTEN({bag}.{name})", source.fields[name])]
        return self.project(later, self.some(uses, 2) + self.some(plain.items(), 2))

    def cogroup_filter(self, source):
        """A semi-join or an anti-join, as scripts write them."""
        other = self.other()
        groups, _ = self.grouped([source, other])
        test = self.pick(["IsEmpty(@)", "NOT IsEmpty(@)", "COUNT(@) == 0", "COUNT_STAR(@) > 1"])
        kept = self.define(f"FILTER {groups.name} BY {test.replace('@', other.name)}")
        rows = self.define(f"FOREACH {kept.name} GENERATE FLATTEN({source.name})")
        rows.growth = source.growth
        return self.project(rows, source.fields.items())

    def without_schema(self):
        """Works on a relation by position alone, and names its fields afterwards."""
        path = self.pick(list(INPUTS))
        fields = {f"${index}": "bytearray" for index in range(len(INPUTS[path]))}
        rows = self.define(f"LOAD '{path}'", fields)
        for step in self.some(["filter", "distinct", "union", "top", "regroup"], 2):
            if step == "union":
                other = self.define(f"LOAD '{path}'")
                rows = self.define(f"UNION {rows.name}, {other.name}", fields)
            elif step == "distinct":
                rows = self.define(f"DISTINCT {rows.name}", fields)
            elif step == "regroup":
                groups = self.define(f"GROUP {rows.name} BY {self.pick(list(fields))}")
                rows = self.define(f"FOREACH {groups.name} GENERATE FLATTEN($1)", fields)
            else:
                rows = self.filter(rows) if step == "filter" else self.top(rows)
        return self.project(rows, fields.items())

    def scalar(self, source):
        other = self.other()
        groups = self.define(f"GROUP {other.name} ALL")
        total = self.project(groups, [self.aggregate(other.name, other.fields)])
        items = [(f"{total.name}.{name}", kind) for name, kind in total.fields.items()]
        return self.project(source, [*source.fields.items(), *items])

    def text(self):
        operators = [self.foreach, self.foreach, self.filter, self.split, self.distinct, self.top]
        operators += [self.rank, self.union, self.aggregates, self.aggregates, self.block]
        operators += [self.block, self.scalar, self.kept_bags, self.cogroup_filter]
        growing = [self.join, self.join, self.flatten, self.containers]
        self.relations.append(self.pick([self.load, self.load, self.without_schema])())
        for _ in range(self.random.randint(2, 4)):
            last = self.relations[-1]
            self.relations.append(self.pick(operators + growing * (last.growth < 2))(last))
        stored = {self.relations[-1].name: None, self.pick(self.relations[1:]).name: None}
        self.lines += [f"STORE {name} INTO 'out_{name}';" for name in stored]
        return "\n".join(self.lines) + "\n"


def record_with_cache(cases):
    folder = ROOT / ".cache" / "pig-outcomes"
    folder.mkdir(parents=True, exist_ok=True)
    paths = {case.name: folder / hashlib.sha256(case.script.encode()).hexdigest() for case in cases}
    new = [case for case in cases if not paths[case.name].exists()]
    apache_pig.record(new)
    for case in new:
        paths[case.name].write_text(json.dumps(case.expected))
    for case in cases:
        case.expected = json.loads(paths[case.name].read_text())


def main(first, count=None):
    if count is None:
        print(Script(first).text(), end="")
        return False
    cases = [Case(f"seed {seed}", Script(seed).text()) for seed in range(first, first + count)]
    record_with_cache(cases)
    answered = [case for case in cases if not any(x.startswith("exit ") for x in case.expected)]
    print(f"Pig itself fails on {count - len(answered)} of {count} scripts, which are left out")
    return show_differences(answered) > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
