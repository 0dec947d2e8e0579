"""Random `only` and `except` become rules that run the same jobs, by an evaluator that shares no code."""

import random
import re

import pytest
import yaml

import codemods

REFS = [
    *("branches", "tags", "merge_requests", "schedules", "web", "pushes", "api", "main", "v1", "main@a/b"),
    *("tags@a/b", "/^v\\d/", "/^rel/.*$/i", "/.*/", "/^(main|dev)$/", "/ai/@a/b"),
]
TESTS = ["$A", "$B", '$A == "x"', '$B != "y"', "$A =~ /^x/", "$A == null", "$A && $B", '$A == "y" || $B']
SOURCES = {"merge_requests": "merge_request_event", "schedules": "schedule", "pushes": "push"}
TOKEN = re.compile(r'\$\w+|"[^"]*"|/(?:\\.|[^/])+/i?|null|[=!][=~]|&&|\|\||[()]')


def policy(rng):
    refs = rng.sample(REFS, rng.randint(1, 3))
    keys = {"refs": refs, "variables": rng.sample(TESTS, rng.randint(1, 2)), "changes": [rng.choice("pq")]}
    return (
        refs if rng.random() < 0.5 else {key: keys[key] for key in rng.sample(list(keys), rng.randint(1, 3))}
    )


def pipeline(rng):
    data = {"workflow": {"rules": [{"when": "always"}]}} if rng.random() < 0.4 else {}
    names = [".a", ".b", *(f"j{number}" for number in range(6))]
    for index, name in enumerate(names):
        job = {"script": "x"} | {key: policy(rng) for key in ("only", "except") if rng.random() < 0.5}
        if parents := rng.sample(names[:index], min(index, rng.randint(0, 2))):
            job["extends"] = parents
        if rng.random() < 0.2:
            job["when"] = rng.choice(["manual", "always"])
        data[name] = job
    return data | {"last": {"extends": [".a", ".b"]}}


def a_run(rng):
    kind, ref = rng.choice(["branch", "tag", "request"]), rng.choice(["main", "dev", "v1", "REL/1", "other"])
    source = rng.choice(["push", "push", "schedule", "web", "api"])
    return {
        "CI_PIPELINE_SOURCE": "merge_request_event" if kind == "request" else source,
        "CI_COMMIT_REF_NAME": ref,
        "CI_COMMIT_BRANCH": ref if kind == "branch" else None,
        "CI_COMMIT_TAG": ref if kind == "tag" else None,
        "CI_PROJECT_PATH": rng.choice(["a/b", "fork/b"]),
        "changed": rng.sample("pq", rng.randint(0, 2)) if kind != "tag" and source == "push" else ["p", "q"],
    } | {name: rng.choice([None, "", "x", "y"]) for name in "AB"}


def matches(text, pattern):
    body, _, flags = pattern[1:].rpartition("/")
    return re.search(body, text or "", re.IGNORECASE if flags else 0) is not None


def holds(expression, run):
    tokens = TOKEN.findall(expression)

    def operand():
        token = tokens.pop(0)
        if token == "(":
            return (chain("||"), tokens.pop(0))[0]
        return run[token[1:]] if token[0] == "$" else None if token == "null" else token.strip('"')

    def comparison():
        left = operand()
        if not tokens or tokens[0] not in ("==", "!=", "=~", "!~"):
            return left
        operator, right = tokens.pop(0), operand()
        return (left == right if operator[1] == "=" else matches(left, right)) == (operator[0] == "=")

    def chain(operator):
        part = comparison if operator == "&&" else lambda: chain("&&")
        left = part()
        while tokens and tokens[0] == operator:
            tokens.pop(0)
            right, is_true = part(), left not in (None, False)  # Ruby takes "" for true
            left = right if is_true == (operator == "&&") else left
        return left

    return bool(chain("||"))


def has_ref(item, run):
    word, _, project = item.partition("@")
    ref = run["CI_COMMIT_BRANCH"] or run["CI_COMMIT_TAG"]
    if project and project != run["CI_PROJECT_PATH"]:
        return False
    if word in ("branches", "tags"):
        return bool(run["CI_COMMIT_TAG" if word == "tags" else "CI_COMMIT_BRANCH"])
    is_named = ref is not None and (matches(ref, word) if word[0] == "/" else word == ref)
    return is_named or SOURCES.get(word, word) == run["CI_PIPELINE_SOURCE"]


def keys_holding(written, run, usual):
    keys = usual | (written if isinstance(written, dict) else {"refs": written})
    tests = {"refs": has_ref, "variables": holds, "changes": lambda path, run: path in run["changed"]}
    return [any(tests[key](item, run) for item in items) for key, items in keys.items()]


def merge(base, over):
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: merge(base.get(key), value) for key, value in over.items()}
    return over


def extended(data, name):
    job = {}
    for parent in data[name].get("extends", []):
        job = merge(job, extended(data, parent))
    return merge(job, data[name])


def when(data, name, run):
    job = extended(data, name)
    own = job.get("when", "on_success")
    if "rules" in job:
        assert "only" not in job and "except" not in job
        for rule in job["rules"]:
            is_changed = "changes" not in rule or set(rule["changes"]) & set(run["changed"])
            if is_changed and ("if" not in rule or holds(rule["if"], run)):
                return rule.get("when", own)
        return "never"
    usual = {"refs": ["branches", "tags"]} if "only" in job or "workflow" not in data else {}
    is_wanted = all(keys_holding(job.get("only", {}), run, usual))
    return own if is_wanted and not any(keys_holding(job.get("except", {}), run, {})) else "never"


@pytest.mark.parametrize("seed", range(12))
def test_the_same_jobs_run(tree, seed):
    rng = random.Random(seed)
    before = pipeline(rng)
    tree.write({".gitlab-ci.yml": yaml.safe_dump(before, sort_keys=False)}).commit()
    result = codemods.run("gitlab.only-to-rules", root=tree.root, write=True)
    assert not result.failed and all("would not be right" in each.reason for each in result.declined)
    after = yaml.safe_load(tree.read(".gitlab-ci.yml"))
    assert result.declined or not any({"only", "except"} & job.keys() for job in after.values())
    names = [name for name in before if name[0] in "jl"]
    for run in (a_run(rng) for _ in range(150)):
        assert [when(after, name, run) for name in names] == [when(before, name, run) for name in names], run
    assert tree.codemods("diff", "--against", "HEAD").stdout.splitlines()[-1].split(":")[0] != "differs"
