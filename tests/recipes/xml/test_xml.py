import json
import random

import pytest
from lxml import etree

from tests.recipes.one_file import check_decline, check_edit, check_note, check_refusal, run

LATIN = '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
SET, INSERT, REMOVE = "xml.set-attribute name=a value=2", "xml.insert-element", "xml.remove-element"
MIXED = '<m><p/><p n=""/><p n=""/></m>'
EDITS = [
    *(
        (f"{REMOVE} path=//p", f"<m>\n <!-- {edge} -->\n <p/>\n</m>", f"<m>\n <!-- {edge} -->\n</m>")
        for edge in ("end q", "== End of tools ==", "/tools", "tools: end", "begin tools", "tools start")
    ),
    (f"{REMOVE} path=//p", "<m>\n <!-- end-to-end tests -->\n <p/>\n</m>", "<m>\n</m>"),
    (
        f"{INSERT} path=/m 'value=<p n=\"a\"/>' order-by=n",
        '<m>\n <q/>\n <!-- end q -->\n <p n="b"/>\n</m>',
        '<m>\n <q/>\n <!-- end q -->\n <p n="a"/>\n <p n="b"/>\n</m>',
    ),
    (
        f"{INSERT} path=/m 'value=<!-- q -->\n<q/>'",
        "<m>\n <p/>\n</m>",
        "<m>\n <p/>\n <!-- q -->\n <q/>\n</m>",
    ),
    (
        f"{REMOVE} path=//p",
        "<m>\n <!-- all -->\n <p/>\n <!-- <q/> -->\n</m>",
        "<m>\n <!-- all -->\n <!-- <q/> -->\n</m>",
    ),
    (f"{REMOVE} path=//p", "<m>\n <!-- <q/> -->\n <p/> <!-- a\n b -->\n</m>", "<m>\n <!-- <q/> -->\n</m>"),
    (
        f"{INSERT} path=/m value=<q/>",
        "<m>\n <p/> <!-- a\n b -->\n</m>",
        "<m>\n <p/> <!-- a\n b -->\n <q/>\n</m>",
    ),
    (
        f"{INSERT} path=/m 'value=<p n=\"a\"/>' order-by=n",
        '<m>\n <!-- about b -->\n <p n="b"/>\n</m>',
        '<m>\n <p n="a"/>\n <!-- about b -->\n <p n="b"/>\n</m>',
    ),
    (
        f"{INSERT} path=/m 'value=<p n=\"a\"/>' order-by=n",
        '<m>\n <!-- all -->\n <p n="b"/>\n <p n="c"/>\n</m>',
        '<m>\n <!-- all -->\n <p n="a"/>\n <p n="b"/>\n <p n="c"/>\n</m>',
    ),
    (
        f"{INSERT} path=/m 'value=<s>\n  <t>\n    <u/>\n  </t>\n</s>'",
        "<m>\n\t<p/>\n</m>",
        "<m>\n\t<p/>\n\t<s>\n\t\t<t>\n\t\t\t<u/>\n\t\t</t>\n\t</s>\n</m>",
    ),
    (f"{SET} path=/m", "<m><a/></m>", '<m a="2"><a/></m>'),
    (f"{SET} path=//p[@n=\"'é'\"]", '<m><p n="&#xE9;"/></m>', '<m><p n="&#xE9;" a="2"/></m>'),
    (f"{SET} path=//p", '<m><p a="&#50;"/></m>', '<m><p a="&#50;"/></m>'),
    (f"{SET} path=//p[@n>9]", '<m><p n="10"/><p n="8"/></m>', '<m><p n="10" a="2"/><p n="8"/></m>'),
    (f"{SET} 'path=//p[@n][position()=2]'", MIXED, '<m><p/><p n=""/><p n="" a="2"/></m>'),
    (f"{SET} path=//p[2][@n]", MIXED, '<m><p/><p n="" a="2"/><p n=""/></m>'),
    (f"{SET} path=/m/*[2]", MIXED, '<m><p/><p n="" a="2"/><p n=""/></m>'),
    (f"{SET} 'path=//p[not(@a)]'", "<m><p/><p/></m>", '<m><p a="2"/><p a="2"/></m>'),
    *(
        (f"{REMOVE} path=//p", f"<m>\n <!-- {words} -->\n <p/>\n</m>", f"<m>\n <!-- {words} -->\n</m>")
        for words in ("Copyright 2020", "BEGIN generated", "@formatter:off")
    ),
    (
        f"{SET} path=//p[.=\"'a<b'\"]",
        "<m><p><![CDATA[a<]]><!-- -->b</p></m>",
        '<m><p a="2"><![CDATA[a<]]><!-- -->b</p></m>',
    ),
    (f"{SET} path=/m/p", '<m xmlns="urn:m"><p/></m>', '<m xmlns="urn:m"><p a="2"/></m>'),
    (
        f"{SET} path=//*[local-name\\(\\)=\"'p'\"]",
        '<m xmlns:s="u"><s:p/></m>',
        '<m xmlns:s="u"><s:p a="2"/></m>',
    ),
    (f"{SET} path=//p[@xml:lang]", '<m><p xml:lang="en"/></m>', '<m><p xml:lang="en" a="2"/></m>'),
    (
        f"{SET} path=//p[@n=\"'x'\"]",
        '<!DOCTYPE m [<!ENTITY e "x">]><m><p n="&e;"/></m>',
        '<!DOCTYPE m [<!ENTITY e "x">]><m><p n="&e;" a="2"/></m>',
    ),
    (
        "xml.set-attribute path=//p name=s:a value=é",
        LATIN + '<m xmlns:s="u"><p/></m>',
        LATIN + '<m xmlns:s="u"><p s:a="&#233;"/></m>',
    ),
    (
        f"{INSERT} path=/m 'value=<s>\n  <t>a\nb</t>\n</s>'",
        "<m>\n  <p/>\n</m>\n",
        "<m>\n  <p/>\n  <s>\n    <t>a\nb</t>\n  </s>\n</m>\n",
    ),
    (
        f"{INSERT} path=/m 'value=<s><![CDATA[a\nb]]></s>'",
        "<m>\n  <p/>\n</m>\n",
        "<m>\n  <p/>\n  <s><![CDATA[a\nb]]></s>\n</m>\n",
    ),
    (f"{INSERT} path=//p value=<b/>", "<m>\n  <p>text</p>\n</m>\n", "<m>\n  <p>text<b/></p>\n</m>\n"),
    (f"{INSERT} path=//p value=<b/>", "<m><p /></m>", "<m><p><b/></p></m>"),
    (
        f"{INSERT} path=//p value=<b/>",
        "<m>\n\t<p>\n\t\t<!-- c -->\n\t</p>\n</m>",
        "<m>\n\t<p>\n\t\t<!-- c -->\n\t\t<b/>\n\t</p>\n</m>",
    ),
    (f"{INSERT} path=/m 'value=<p>a b</p>'", "<m>\n <p>ab</p>\n</m>", "<m>\n <p>ab</p>\n <p>a b</p>\n</m>"),
    (f"{INSERT} path=/m value=<p/>", "<m><p></p></m>", "<m><p></p></m>"),
    (
        f"{INSERT} path=/m 'value=<p n=\"9\"/>' order-by=n",
        '<m><p n="8"/><p n="10"/></m>',
        '<m><p n="8"/><p n="9"/><p n="10"/></m>',
    ),
    (
        f"{REMOVE} \"path=//p[@a='1' and @b]\"",
        '<m>\n <p a="1"/>\n <p a="1" b=""/>\n</m>',
        '<m>\n <p a="1"/>\n</m>',
    ),
    (f"{REMOVE} path=//p", "<m>\n <!-- a\n  b -->\n <p/>\n</m>", "<m>\n</m>"),
    (f"{REMOVE} path=//p", '<m xml:space="preserve">\n <p/>\n</m>', '<m xml:space="preserve">\n \n</m>'),
]
NEAR_MISSES = [
    (f"{INSERT} path=/dict value=<key>b</key>", "<dict><key>a</key><true/></dict>", "keys and values"),
    (f"{SET} 'path=//p[not(@a)][1]'", MIXED, "each run would set more"),
    (
        "xml.set-attribute path=/m name=b:v value=2",
        '<m xmlns:a="u" xmlns:b="u" a:v="1"/>',
        "duplicate attribute",
    ),
    (f"{SET} path=//p", "<Project><p><a>1</a></p></Project>", "MSBuild"),
    (f"{SET} path=//p", '<Project><p A="1"/></Project>', "MSBuild"),
    (f"{INSERT} path=//p value=<p/>", "<m><p/></m>", "each run would add more"),
    (f"{INSERT} path=//p value=<q><p/></q>", "<m><p/></m>", "each run would add more"),
    ("xml.set-attribute path=//p name=x:a value=1", "<m><p/></m>", "unbound prefix"),
    ("xml.set-attribute path=//p name=a value=\x01", "<m><p/></m>", "not well-formed"),
    (f"{SET} path=//p", '<!DOCTYPE m [<!ENTITY e "<p/>">]><m>&e;</m>', "&e; stands for"),
    (f"{INSERT} path=/m value=<p>&nbsp;</p>", "<m/>", "undefined entity"),
    (f"{INSERT} path=/m value=<x:p/>", "<m/>", "unbound prefix"),
    (f"{INSERT} path=/m value=<p><![CDATA[é]]></p>", LATIN + "<m/>", "does not declare UTF-8"),
    (
        f'{INSERT} path=/m \'value=<p n="a" v="2"/>\' order-by=n',
        '<m><p n="a" v="1"/></m>',
        "a different element",
    ),
    (f"{REMOVE} path=/m", "<m/>", "root element"),
]
REFUSALS = [
    (f"{REMOVE} path=//p/@a", "<m/>", "must select elements"),
    (f"{REMOVE} path=//p[@v=3.10]", "<m/>", "put the number in quotes"),
    (f"{REMOVE} path=//p[", "<m/>", "is not a path"),
    (f"{REMOVE} path=//{{urn:x}}p", "<m/>", "names a namespace"),
    (f"{REMOVE} path=//m", "<m>" * 201 + "</m>" * 201, "limit of 200 levels"),
    (f"{INSERT} path=/m value=<p/> order-by=n", "<m/>", "has no attribute n"),
    (f"{INSERT} path=/m value=<p>", "<m/>", "parameter value"),
    ("xml.set-attribute path=/m name=1 value=1", "<m/>", "cannot name an attribute"),
]


@pytest.mark.parametrize(("command", "before", "after"), EDITS)
def test_edit(tree, command, before, after):
    check_edit(tree, "a.xml", command, before, after)


@pytest.mark.parametrize(("command", "text", "reason"), NEAR_MISSES)
def test_near_miss(tree, command, text, reason):
    check_decline(tree, "a.xml", command, text, reason)


@pytest.mark.parametrize(("command", "text", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_refusal(tree, command, text, message):
    check_refusal(tree, "a.xml", command, text, message)


@pytest.mark.parametrize(("path", "is_told"), [("/m/p[1]", True), ("//*[not(*)]", True), ("/m/p[2]", False)])
def test_a_removal_that_another_run_would_repeat_is_pointed_out(tree, path, is_told):
    done = tree.write({"a.xml": "<m><p><q/></p><p/></m>"}).codemods("run", REMOVE, path=path)
    assert ("another run" in " ".join(done.stderr.split())) == is_told


def test_the_deepest_nesting_can_be_edited(tree):
    result, _ = run(tree, "a.xml", "<m>" * 199 + "<p/>" + "</m>" * 199, f"{SET} path=//p")
    assert '<p a="2"/>' in result


@pytest.mark.parametrize("prolog", ["", LATIN])
def test_another_parser_reads_back_what_was_given(tree, prolog):
    rng = random.Random(prolog)
    for _ in range(15):
        text = "".join(rng.choices([*"<>&\"'\n\t é😀", "]]>", "&amp;", "--"], k=6))
        new = etree.Element("new", a=text)
        new.text = etree.CDATA(text) if text.isascii() and "]]>" not in text else text
        tree.write({"a.xml": prolog + "<m>\n  <p a='1'/>\n</m>\n"})
        tree.codemods("run", "xml.set-attribute", "--write", path="//p", name="a", value=text)
        tree.codemods("run", INSERT, "--write", path="/m", value=etree.tostring(new, encoding="unicode"))
        old, added = etree.fromstring((tree.root / "a.xml").read_bytes())
        assert (old.get("a"), added.get("a"), added.text) == (text, text, text)


@pytest.mark.parametrize("other", ["s:a", "A"])
def test_an_attribute_of_nearly_the_same_name_is_pointed_out(tree, other):
    tag = f'<m xmlns:s="u" {other}="1"'
    check_note(tree, "a.xml", f"{SET} path=/m", f"{tag}/>", f'{tag} a="2"/>', f"beside {other}")


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<?if $(var.A) = 1 ?>", "<?endif ?>"),
        ("{% for a in b %}", "{% endfor %}"),
        ("{{- if .A }}", "{{- end }}"),
        ("#if ($a)", "#end"),
    ],
)
def test_nothing_is_added_under_a_directive(tree, opening, closing):
    text = f"<m>\n {opening}\n <p/>\n {closing}\n</m>"
    check_decline(tree, "a.xml", f"{INSERT} path=/m value=<p>1</p>", text, "between directives")


@pytest.mark.parametrize(
    ("above", "below"),
    [("<?if a ?>\n <q/>\n <?endif ?>", "<q/>"), ("<!-- <?if a ?> -->", "<!-- <?endif ?> -->")],
)
def test_directives_elsewhere_do_not_matter(tree, above, below):
    before, after = (f"<m>\n {above}\n <p/>\n{new} {below}\n</m>" for new in ("", " <p>1</p>\n"))
    check_edit(tree, "a.xml", f"{INSERT} path=/m value=<p>1</p>", before, after)


@pytest.mark.parametrize("comment", ["<!-- off for now\n <q/>\n -->", "<!-- end tools -->"])
def test_a_comment_beside_it_that_is_about_more_stays(tree, comment):
    check_edit(tree, "a.xml", f"{REMOVE} path=//p", f"<m>\n <p/> {comment}\n</m>", f"<m>\n {comment}\n</m>")


@pytest.mark.parametrize("comment", ["^ pinned", "The above is pinned"])
def test_a_comment_that_points_up_stays(tree, comment):
    before, after = (f"<m>\n <q/>\n <!-- {comment} -->\n{line}</m>" for line in (" <p/>\n", ""))
    check_edit(tree, "a.xml", f"{REMOVE} path=//p", before, after)


def test_only_xml_1_1_may_refer_to_control_characters(tree):
    text = "<?xml version='1.1'?>\n<m a='1' b='&#x1b;'>&#x1b;[0m</m>"
    check_edit(tree, "a.xml", f"{SET} path=/m", text, text.replace("a='1'", "a='2'"))
    check_refusal(tree, "a.xml", f"{SET} path=/m", text.replace("1.1", "1.0"), "not valid XML")


@pytest.mark.parametrize(
    "hint",
    ["suppress Unused", "noinspection A", "prettier-ignore", "renovate: a=1", "lint-disable-next-line"],
)
def test_a_hint_for_a_tool_is_never_passed_to_another_element(tree, hint):
    text = f'<m>\n <!-- all -->\n <!--{hint} -->\n <p n="b"/>\n <q/>\n</m>'
    check_edit(tree, "a.xml", f"{REMOVE} path=//p", text, "<m>\n <!-- all -->\n <q/>\n</m>")
    after = text.replace("all -->\n", 'all -->\n <p n="a"/>\n')
    check_edit(tree, "a.xml", f"{INSERT} path=/m 'value=<p n=\"a\"/>' order-by=n", text, after)


@pytest.mark.parametrize(
    ("comment", "below", "is_told"),
    [
        ("suppress the noise", " <q/>\n", True),
        ("two\n lines", " <q/>\n", True),
        ("=== tools ===", "\n <q/>\n", True),
        ("why", "", False),
        ("<r/>", " <q/>\n", False),
    ],
)
def test_a_comment_that_comes_to_stand_over_another_element_is_pointed_out(tree, comment, below, is_told):
    tree.write({"a.xml": f"<m>\n <!-- {comment} -->\n <p/>\n{below}</m>"})
    done = tree.codemods("run", REMOVE, path="//p")
    assert ("may be a heading" in " ".join(done.stderr.split())) == is_told


@pytest.mark.parametrize(("line", "space"), [(" <p/> ", " " * 6), ("\t<p/>\t", "\t\t\t")])
def test_a_comment_beside_it_is_not_parted_from_those_aligned_below(tree, line, space):
    own = f"{line}<!-- a -->\n{space}<!-- b -->\n{space}<!-- c -->\n"
    before, removed, added = (
        f"<m>\n{lines} <!-- about q -->\n <q/>\n</m>" for lines in (own, "", f"{own}{line[0]}<p>1</p>\n")
    )
    check_edit(tree, "a.xml", f"{REMOVE} path=//p", before, removed)
    check_edit(tree, "a.xml", f"{INSERT} path=/m value=<p>1</p>", before, added)


BANNER = " <!-- ===== -->\n <!-- tools -->\n <!-- ===== -->\n"


@pytest.mark.parametrize(
    ("above", "below", "stays"),
    [
        (" <!-- tools -->\n", "\n <p/>\n", True),
        (" <!-- why -->\n", "\n <pq/>\n", False),
        (" <!-- why -->\n", "\n <!-- why not -->\n <p/>\n", False),
        (BANNER, "\n <q/>\n", True),
        (BANNER, " <!-- why -->\n <q/>\n", True),
        (BANNER, f"\n{BANNER} <p/>\n", False),
        (BANNER, "", False),
    ],
)
def test_a_heading_stays_while_more_stands_under_it(tree, above, below, stays):
    before, after = f'<m>\n{above} <p n=""/>\n{below}</m>', f"<m>\n{above if stays else ''}{below}</m>"
    check_edit(tree, "a.xml", f"{REMOVE} path=//p[@n]", before, after)


@pytest.mark.parametrize(("above", "own"), [(BANNER, ""), ("", " <!-- about b -->\n")])
def test_a_new_first_element_goes_under_a_banner_but_over_a_remark(tree, above, own):
    before, after = (
        f'<m>\n{above}{new}{own} <p n="b"/>\n\n <p n="c"/>\n</m>' for new in ("", ' <p n="a"/>\n')
    )
    check_edit(tree, "a.xml", f"{INSERT} path=/m 'value=<p n=\"a\"/>' order-by=n", before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("q_p_q", "q_q"),
        ("q_cp_q", "q_q"),
        ("q_pp_q", "q_q"),
        ("q_p_p_q", "q_q"),
        ("q__p_p__q", "q__q"),
        ("q_p__q", "q__q"),
        ("q_pqp_q", "q_q_q"),
        ("qp_q", "q_q"),
        ("q_pq", "q_q"),
        ("_p_", "_"),
    ],
)
@pytest.mark.parametrize("blank", ["\n", " \n"])
def test_blank_lines_do_not_add_up(tree, before, after, blank):
    lines = {"p": " <p/>\n", "q": " <q/>\n", "c": " <!-- why -->\n", "_": blank}
    before, after = (f"<m>\n{''.join(lines[each] for each in layout)}</m>" for layout in (before, after))
    check_edit(tree, "a.xml", f"{REMOVE} path=//p", before, after)


def test_blank_lines_in_text_stay(tree):
    check_edit(tree, "a.xml", f"{REMOVE} path=//p", "<m>a\n\n<p/>\n\nb</m>", "<m>a\n\n\n\nb</m>")


def removal_notes(tree, text):
    done = tree.write({"a.xml": text}).codemods("run", REMOVE, "--write", "--format", "json", path="//p")
    return [each["message"] for each in json.loads(done.stdout)["notes"]]


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (" <!-- why -->\n <p/>\n", [("above", "why")]),
        (" <!-- a\n  b -->\n <!-- c -->\n <p/>\n", [("above", "a b c")]),
        (" <!--suppress Unused -->\n <p/>\n <q/>\n", [("above", "suppress Unused")]),
        (f"{BANNER} <p/>\n", [("above", "tools")]),
        (" <!-- ===== -->\n <p/>\n", [("above", "=====")]),
        (" <!---->\n <p/>\n", [("above", "")]),
        (f" <!-- {'x' * 99} -->\n <p/>\n", [("above", "x" * 57 + "...")]),
        (" <p/> <!-- a\n b -->\n", [("after", "a b")]),
        (" <p/> <!-- a -->\n      <!-- b -->\n", [("after", "a b")]),
        (" <!-- a -->\n <p/> <!-- b\n c -->\n", [("above", "a"), ("after", "b c")]),
        (" <!-- a -->\n <p/>\n <!-- b -->\n <p/>\n", [("above", "a"), ("above", "b")]),
        (" <p/> <!-- beside -->\n", []),
        ("\n <p/> <!-- beside -->\n\n", []),
        (" <p>\n  <!-- inside -->\n </p> <!-- beside -->\n", []),
        (" <!-- Copyright 2020 -->\n <p/>\n", []),
        (" <p/> <!-- off\n <q/> -->\n", []),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_comment_that_goes_from_other_lines_is_quoted(tree, lines, told, newline):
    notes = removal_notes(tree, f"<m>\n{lines}</m>".replace("\n", newline))
    assert notes == [f'the comment {where} it goes too: "{words}"' for where, words in told]


def test_no_comment_on_other_lines_goes_untold(tree):
    rng = random.Random(0)
    shapes = [
        *(" <p/>", " <p/>", " <q/>", "", " <q/><p/>", " <p/> <!-- beside -->", " <p/> <!-- beside\n # -->"),
        *(
            " <!-- # -->",
            "      <!-- # -->",
            " <!-- #\n # -->",
            " <!-- === # === -->",
            " <!-- # --> <!-- # -->",
        ),
    ]
    for _ in range(100):
        first, *parts = "\n".join(["<m>", *rng.choices(shapes, k=6), "</m>"]).split("#")
        notes = removal_notes(tree, first + "".join(f"w{n}w{part}" for n, part in enumerate(parts)))
        left, told = tree.read("a.xml"), " ".join(notes)
        assert all((f"w{n}w" in left) != (f"w{n}w" in told) for n in range(len(parts))), (first, parts)
