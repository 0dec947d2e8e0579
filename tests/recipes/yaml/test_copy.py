"""Copies of entries that hold aliases."""

import pytest

from codemods import Decline, Edit
from codemods.languages import yaml
from codemods.languages.yaml.captures import with_text_replaced

ARGUMENTS = {"path": "$.old", "replace": {"old": "new"}}


def test_an_alias_is_copied_beside_replaced_text(one_file):
    text = "base: &base {a: 1}\nold:\n  <<: *base\n  run: make old\n"
    one_file.edits("yaml.copy", ARGUMENTS, text, text + "new:\n  <<: *base\n  run: make new\n")


@pytest.mark.parametrize(
    "text",
    [
        "a: &a {image: old}\nold:\n  <<: *a\n",
        "a: &a {old: 1}\nold: *a\n",
        "a: &a old\nb: &b [*a]\nold: *b\n",
        "a: &old 1\nold: [*old]\n",
    ],
)
def test_text_behind_an_alias_cannot_be_replaced(one_file, text):
    one_file.declines("yaml.copy", ARGUMENTS, text, "through an alias")


def test_a_caller_must_allow_aliases():
    with pytest.raises(Decline, match="where it cannot change"):
        with_text_replaced(yaml.Fragment("a: *b"), lambda text: [Edit(0, 0, "x")])
