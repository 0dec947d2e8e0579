import pytest

SPACED = "steps:\n- a\n\n# about b\n- b\n\n- c\n\nname: x\n"
TIGHT = "steps:\n- a\n- b\n- c\n\nname: x\n"


@pytest.mark.parametrize(
    ("before", "item", "where", "spacing", "after"),
    [
        (SPACED, "a", "after", "keep", SPACED.replace("- a\n", "- a\n- new\n")),
        (SPACED, "a", "after", "neighbours", SPACED.replace("- a\n", "- a\n\n- new\n")),
        (SPACED, "b", "before", "neighbours", SPACED.replace("- a\n", "- a\n\n- new\n")),
        (SPACED, "a", "before", "neighbours", SPACED.replace("- a\n", "- new\n\n- a\n")),
        (SPACED, "c", "after", "neighbours", SPACED.replace("- c\n", "- c\n\n- new\n")),
        (TIGHT, "c", "after", "neighbours", TIGHT.replace("- c\n", "- c\n- new\n")),
        (TIGHT, "a", "after", "above", TIGHT.replace("- a\n", "- a\n\n- new\n")),
        (TIGHT, "a", "after", "below", TIGHT.replace("- a\n", "- a\n- new\n\n")),
        (TIGHT, "b", "before", "both", TIGHT.replace("- a\n", "- a\n\n- new\n\n")),
        (TIGHT, "c", "after", "both", TIGHT.replace("- c\n", "- c\n\n- new\n")),
        ("steps:\n- a\n\n\n- b", "b", "after", "neighbours", "steps:\n- a\n\n\n- b\n\n\n- new"),
        ("steps:\n- a\n", "a", "after", "neighbours", "steps:\n- a\n- new\n"),
        ("steps:\n- a\n", "a", "after", "both", "steps:\n- a\n\n- new\n"),
        ("steps: [a]\n", "a", "after", "both", "steps: [a, new]\n"),
    ],
)
def test_insert(one_file, before, item, where, spacing, after):
    arguments = {"path": f"$.steps[?@ == '{item}']", "value": "new", "where": where, "spacing": spacing}
    one_file.edits("yaml.insert", arguments, before, after)


@pytest.mark.parametrize(
    ("before", "items", "spacing", "after"),
    [
        (SPACED, "b", "keep", "steps:\n- a\n\n\n- c\n\nname: x\n"),
        (SPACED, "a", "neighbours", "steps:\n# about b\n- b\n\n- c\n\nname: x\n"),
        (SPACED, "b", "neighbours", "steps:\n- a\n\n- c\n\nname: x\n"),
        (SPACED, "c", "neighbours", "steps:\n- a\n\n# about b\n- b\n\nname: x\n"),
        (SPACED, "bc", "neighbours", "steps:\n- a\n\nname: x\n"),
        (SPACED, "ac", "neighbours", "steps:\n# about b\n- b\n\nname: x\n"),
        (SPACED, "b", "both", "steps:\n- a\n- c\n\nname: x\n"),
        (SPACED, "c", "below", "steps:\n- a\n\n# about b\n- b\n\nname: x\n"),
        (TIGHT, "c", "neighbours", "steps:\n- a\n- b\n\nname: x\n"),
        ("steps:\n- a\n- b\n\n- c\n", "b", "neighbours", "steps:\n- a\n\n- c\n"),
        ("steps:\n- a\n\n- b\n- c\n", "b", "neighbours", "steps:\n- a\n\n- c\n"),
        ("steps:\n- a\n\n- b", "b", "neighbours", "steps:\n- a"),
        ("steps:\n- |+\n  x\n\n- b\n- c\n", "b", "above", "steps:\n- |+\n  x\n\n- c\n"),
    ],
)
def test_delete(one_file, before, items, spacing, after):
    arguments = {"path": f"$.steps[?match(@, '[{items}]')]", "spacing": spacing}
    one_file.edits("yaml.delete", arguments, before, after)


@pytest.mark.parametrize(
    ("recipe", "arguments", "after"),
    [
        ("yaml.set", {"path": "$.d", "value": "4"}, "a: 1\n\nb: 2\n\nc: 3\n\nd: 4\n"),
        ("yaml.merge", {"path": "$", "value": "{d: 4, e: 5}"}, "a: 1\n\nb: 2\n\nc: 3\n\nd: 4\n\ne: 5\n"),
        ("yaml.move", {"path": "$.c", "before": "^.a"}, "c: 3\n\na: 1\n\nb: 2\n"),
        ("yaml.move", {"path": "$.a", "after": "^.b"}, "b: 2\n\na: 1\n\nc: 3\n"),
        ("yaml.copy", {"path": "$.a", "key": "z"}, "a: 1\n\nz: 1\n\nb: 2\n\nc: 3\n"),
    ],
)
def test_the_other_recipes_follow_their_neighbours(one_file, recipe, arguments, after):
    one_file.edits(recipe, {**arguments, "spacing": "neighbours"}, "a: 1\n\nb: 2\n\nc: 3\n", after)


def test_the_first_key_of_an_item_goes(one_file):
    arguments = {"path": "$[0].a", "spacing": "neighbours"}
    one_file.edits("yaml.delete", arguments, "- a: 1\n\n  b: 2\n", "- b: 2\n")


def test_a_new_list_is_indented_like_one_in_a_later_sibling(one_file):
    first, last = "top:\n- name: a\n", "- name: c\n  of:\n    - y\n"
    arguments = {"path": "$.top[?@.name == 'a']", "value": "name: b\nof:\n- x"}
    one_file.edits("yaml.insert", arguments, first + last, first + "- name: b\n  of:\n    - x\n" + last)
