"""gitlab.use-default and gitlab.use-pages-keyword."""

import pytest

CI = ".gitlab-ci.yml"
JOB = "j:\n  script: x\n"
PAGES = "pages:\n  script: x\n"
REMOTE = "include: [{template: A.yml}]\n"


@pytest.mark.parametrize(
    "files",
    [
        {CI: "«image: a  # why\ncache: {key: k}→default:\n  image: a  # why\n  cache: {key: k}»\n" + JOB},
        {CI: "«image: a→default:\n  image: a\n  services: [b]»\n" + JOB + "«services: [b]\n→»"},
        {CI: "«image: a\n→».s: &s [b]\n«services: *s→default:\n  image: a\n  services: *s»\n" + JOB},
        {CI: "«image: a\n→»default:\n  retry: 1\n«→  image: a\n»" + JOB},
        {
            CI: "«cache: &c {key: k}  # why→default:\n  cache: &c {key: k}  # why\n  retry: 1  # flaky»\n"
            ".t: {cache: *c}\n«default:\n  retry: 1  # flaky\n→»" + JOB
        },
        {CI: "include: a.yml\n«→default:\n  »image: a\n" + JOB, "a.yml": "«→default:\n  »image: b\n"},
    ],
)
def test_defaults_move(check, files):
    check("gitlab.use-default", {}, files)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (REMOTE + "image: a\n" + JOB, "was not read"),
        ("image: &i a\n.t: {image: *i}\ndefault:  # why\n  retry: 1\n" + JOB, "its comments"),
        ("image: &i a\n.t: {image: *i}\ndefault: {}\n" + JOB, "no keys"),
        ("image: a\ndefault: {image: b}\n" + JOB, "both"),
        ("before_script: [a]\nj: {script: !reference [before_script]}\n", "reads the top-level"),
        ("image: a\ndefault: {retry: 1}\nj: {script: x, extends: default}\n", "reads the top-level"),
        ("image: a\ndefault: &d {retry: 1}\nj: {script: x, <<: *d}\n", "an alias"),
        (".t: &t {cache: {key: k}}\n<<: *t\nimage: a\n" + JOB, "a merge key"),
    ],
)
def test_defaults_are_declined(check, text, reason):
    check("gitlab.use-default", {}, {CI: text}, reason)


@pytest.mark.parametrize(
    "text",
    [
        PAGES + "«→  pages: true\n»  artifacts: {paths: [public]}\n",
        PAGES + "«→  pages:\n  »  publish: site\n",
        JOB + "«  pages: true\n→  pages:\n  »  publish: site\n",
        JOB + "«  publish: site\n→»  pages:\n    expire_in: 1 day\n«→    publish: site\n»",
        PAGES + "  pages: false\n",
    ],
)
def test_pages_gets_the_keyword(check, text):
    check("gitlab.use-pages-keyword", {}, {CI: text})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (PAGES + "k: {extends: pages}\n", "k is made from it"),
        ("pages: &p {script: x}\nk: {<<: *p}\n", "k is made from it"),
        (".t: {publish: a}\n" + PAGES + "  extends: .t\n", "from a template"),
        (REMOTE + PAGES + "  extends: .t\n", "was not read"),
        (PAGES + "  publish: a\n  pages: {publish: b}\n", "do not agree"),
    ],
)
def test_pages_is_declined(check, text, reason):
    check("gitlab.use-pages-keyword", {}, {CI: text}, reason)
