"""A result as the description of a pull request."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from codemods.engine.result import Result
from codemods.pipelines.findings import Graph
from codemods.pipelines.verdict import Verification
from codemods.reports import meaning
from codemods.reports.entries import Item
from codemods.reports.summary import folded_messages, totals
from codemods.reports.terminal import count, in_markdown, some, visible

_MOST_LISTED = 30
_MOST_GRAPHS = 3
_MOST_JOBS_DRAWN = 20


def as_markdown(result: Result, description: str, verification: Verification) -> str:
    blocks = [
        f"## Run {in_markdown(result.recipe)}",
        _with_code(description.partition("\n")[0]),
        totals(result) + ".",
    ]
    made = Counter(each for descriptions in result.descriptions.values() for each in set(descriptions))
    if made:
        blocks += (
            "### Changes",
            _list([f"{text} ({count(files, 'file')})" for text, files in made.most_common()]),
        )
        blocks += "<details><summary>Files</summary>", _list(result.changed, most=300), "</details>"
    for kind, title in ("declined", "Declined"), ("failed", "Failed"), ("note", "Remarks"):
        if lines := [text for each, text in folded_messages(result) if each == kind]:
            blocks += f"### {title}", _list(lines)
    meant = meaning_as_markdown(verification) if result.updates else ""
    return "\n\n".join([*blocks, meant]).rstrip() + "\n"


def meaning_as_markdown(
    verification: Verification,
    *,
    title: str = "Meaning",
    unfolded: bool = False,
    rest: str = meaning.ALL_OF_A_RUN,
) -> str:
    blocks = [f"### {in_markdown(title)}", f"Verdict: {in_markdown(meaning.verdict(verification))}."]
    sections, closing = meaning.report(verification, unfolded=unfolded, rest=rest)
    for heading, entries in sections:
        lines: list[str] = []
        for head, items, _ in entries:
            lines += _bullet(head, "")
            lines += (line for item in items for line in _bullet(item, "  "))
        blocks += f"**{heading}**", "\n".join(lines)
    graphs = [
        graph
        for graph in verification.comparison.graphs
        if unfolded or max(len(graph.before), len(graph.after)) <= _MOST_JOBS_DRAWN
    ]
    return "\n\n".join([*blocks, *map(in_markdown, closing), *_graphs(graphs)]) + "\n"


def _bullet(item: Item, indent: str) -> Iterator[str]:
    yield f"{indent}- {in_markdown(item.text)}"
    if item.lines:
        longest = max(map(len, re.findall("`+", "\n".join(item.lines))), default=0)
        fence = "`" * max(longest + 1, 3)
        yield from (f"{indent}  {visible(line)}" for line in (f"{fence}diff", *item.lines, fence))


def _with_code(text: str) -> str:
    """A description is plain text but for its code spans."""
    parts = re.split(r"(\s*`[^`]+`\s*)", visible(text))
    return "".join(part if index % 2 else in_markdown(part) for index, part in enumerate(parts))


def _list(lines: Sequence[str], most: int = _MOST_LISTED) -> str:
    return "\n".join(f"- {in_markdown(line)}" for line in some(lines, most))


def _graphs(graphs: Sequence[Graph]) -> Iterator[str]:
    """Of graphs with the same shape, the first stands for all."""
    shapes: dict[object, list[Graph]] = {}
    for graph in graphs:
        shape = tuple(tuple(map(len, side.values())) for side in (graph.before, graph.after))
        shapes.setdefault(shape, []).append(graph)
    ranked = sorted(shapes.values(), key=len, reverse=True)
    for first, *alike in ranked[:_MOST_GRAPHS]:
        title = f"**Jobs of {in_markdown(first.pipeline)}**"
        yield f"{title}, and {len(alike)} more like it" if alike else title
        sides = [*_mermaid("before", first.before), *_mermaid("after", first.after)]
        yield "\n".join(["```mermaid", "flowchart LR", *sides, "```"])
    if rest := sum(map(len, ranked[_MOST_GRAPHS:])):
        yield f"The job graph also changes in {count(rest, 'other pipeline')}."


def _mermaid(side: str, graph: dict[str, list[str]]) -> Iterator[str]:
    ids = {title: f"{side}{index}" for index, title in enumerate(graph)}
    yield f"  subgraph {side}"
    for title, node in ids.items():
        label = re.sub(r"[^\w .()-]", lambda found: f"#{ord(found[0])};", title)
        yield f'    {node}["{label}"]'
    yield from (f"    {ids[need]} --> {ids[title]}" for title, needs in graph.items() for need in needs)
    yield "  end"
