"""Random edits to YAML in random styles: the data is as intended and other lines stay, or it is declined."""

import copy
import random

import pytest
import yaml as pyyaml

from codemods import Decline
from codemods.languages import yaml
from codemods.model.edits import splice

WORDS = ["a", "b c", "6.10", "on", "x: y", "it's", "# no", "é", "one\ntwo\n", "", "- z", "${{ v }}", "a, [b]"]


def random_data(rng, depth=0):
    if depth > 2 or (depth and rng.random() < 0.4):
        return rng.choice(WORDS)
    values = [random_data(rng, depth + 1) for _ in range(rng.randint(depth == 0, 3))]
    return (
        values if depth and rng.random() < 0.5 else {f"k{index}": value for index, value in enumerate(values)}
    )


def random_text(rng, data):
    class Dumper(pyyaml.SafeDumper):
        def increase_indent(self, flow=False, indentless=False):
            return super().increase_indent(flow, indentless and flush_lists)

    flush_lists = rng.random() < 0.5
    styles = [None, None, "'", '"', "|"]
    Dumper.add_representer(
        str,
        lambda d, text: d.represent_scalar(
            "tag:yaml.org,2002:str", text, None if text[:1] == "k" else rng.choice(styles)
        ),
    )
    text = pyyaml.dump(
        data,
        Dumper=Dumper,
        indent=rng.choice([2, 4]),
        default_flow_style=rng.choice([False, False, None]),
        allow_unicode=True,
        sort_keys=False,
    )
    lines = text.split("\n")
    for index in rng.sample(range(len(lines)), len(lines) // 2):
        attempt = [
            *lines[:index],
            lines[index] + rng.choice([f"  # c{index}", f"\n# c{index}", "\n"]),
            *lines[index + 1 :],
        ]
        try:
            lines = attempt if load("\n".join(attempt)) == data else lines
        except pyyaml.YAMLError:
            continue
    text = "\n".join(lines)
    text = text.removesuffix("\n") if rng.random() < 0.2 and load(text.removesuffix("\n")) == data else text
    return text.replace("\n", rng.choice(["\n", "\r\n"]))


def load(text):
    return pyyaml.load(text, pyyaml.BaseLoader)


def apply_random_edit(rng, edit, node, data):
    """Makes the same edit to the nodes and to the data."""
    *path, last = [each.name or each.index for each in reversed([node, *node.ancestors()][:-1])]
    holder = data
    for part in path:
        holder = holder[part]
    value, operation = random_data(rng, 2), rng.choice(["set", "delete", "insert", "rename", "text", "move"])
    if operation == "delete":
        edit.delete(node)
        del holder[last]
    elif operation == "insert" and node.key:
        edit.put(node.parent, "new", value, after=node)
        holder["new"] = value
    elif operation == "insert":
        edit.append(node.parent, value, before=node)
        holder.insert(last, value)
    elif operation == "rename" and node.key:
        edit.rename(node, name := rng.choice(["n", "a: b", "6.10"]))
        holder[name] = holder.pop(last)
    elif operation == "text" and isinstance(node, yaml.Scalar):
        edit.set_text(node, text := rng.choice(WORDS) + node.text)
        holder[last] = text
    elif operation == "move" and not node.key:
        edit.move(node, node.parent)
        holder.append(holder.pop(last))
    else:
        edit.set(node, value)
        holder[last] = value


@pytest.mark.parametrize("seed", range(8))
def test_random_edits(seed):
    rng, declined = random.Random(seed), 0
    for _ in range(60):
        data = random_data(rng)
        text = random_text(rng, data)
        file, edit, expected = yaml.parse(text), yaml.Editor(), copy.deepcopy(data)
        node = rng.choice(list(file.root.walk())[1:])
        try:
            apply_random_edit(rng, edit, node, expected)
            result = edit.result(file).text
        except Decline:
            declined += 1
            continue
        assert load(result) == expected, text
        for draft in edit.drafts.values():
            assert draft.combine([draft]) == splice(text, draft.sketch([draft])) == result, text
        sections = [child for child in file.root.children if child.holds(node)] if not file.root.flow else []
        for section in sections:
            before, after = file.root.children[: section.index], file.root.children[section.index + 1 :]
            assert result.startswith(text[: before[-1].end] if before else ""), text
            assert result.endswith(text[after[0].key.start :] if after else ""), text
        assert "\r" not in text or "\n" not in result.replace("\r\n", ""), text
    assert declined < 8


@pytest.mark.parametrize(
    "rest",
    [
        "b: 1\n",
        "a: [again]\n",
        "---\na: [next]\n",
        "b: [\n",
        "<<: {a: [merged]}\n",
        "b:\n    c:\n        d: 1\n",
    ],
)
@pytest.mark.parametrize("first", ["a:\n- x\n", "z: 'open\nk: v'\na: [x]\n", "a: &a [x]\nk: *a\n"])
def test_reading_only_one_section_changes_no_result(tree, first, rest):
    tree.write({"a.yml": first + "filler:\n" + "  # padding\n" * 40 + rest})
    results = [
        tree.codemods("run", "yaml.append", *more, path="$.a", value="m: {n: 1}")
        for more in ((), ("-p", "within=$"))
    ]
    assert results[0].output == results[1].output


LISTS = {
    "in the middle": "- n: x\n- n: hit\n  l: [1]\n- n: y\n  l: [1]\n",
    "twice": "  - n: hit\n    l: [1]\n  - n: y\n  - n: hit\n    l:\n    - 1\n  - n: z\n",
    "after a comment that names it": "- n: x  # hit l\n- n: y\n- n: hit\n  l: [1]\n- n: z\n",
    "before an else": "- n: hit\n  l: [1]\n  ${{ if c }}: {}\n- ${{ else }}: {}\n- n: z\n",
    "with a dash in its script": "- n: hit\n  l: [1]\n  s: |+\n    - x\n\n- n: y\n",
    "with a dash in its quotes": '- n: hit\n  s: "a\n- b"\n  l: [1]\n- n: y\n',
    "past what looks like a section": '- n: hit\n  l: [1]\n- n: "a\nk: b"\n- n: hit\n  l: [1]\n',
    "escaped": '- n: hit\n  l: [1]\n- n: y\n- n: "hi\\x74"\n  l: [1]\n',
    "before a broken item": "- n: hit\n  l: [1]\n- n: y\n- n: 'a'#b\n",
}


@pytest.mark.parametrize("items", LISTS.values(), ids=LISTS)
@pytest.mark.parametrize(
    ("recipe", "path"),
    [("yaml.append", "$.a[?@.n=='hit'].l"), ("yaml.set", "$.a[?@.n=='hit'].k"), ("yaml.set", "$.a[-1].l")],
)
def test_reading_only_the_first_items_changes_no_result(tree, items, recipe, path):
    tree.write({"a.yml": f"a:\n{items}filler:\n" + "  # padding\n" * 40})
    results = [
        tree.codemods("run", recipe, *more, path=path, value="m: {n: 1}") for more in ((), ("-p", "within=$"))
    ]
    assert results[0].output == results[1].output
