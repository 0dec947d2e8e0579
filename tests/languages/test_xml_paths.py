"""Stored recipes hold paths in ElementTree's dialect, which the first release read."""

import pytest

from codemods import CodemodsError
from codemods.languages import xml

DOCUMENT = """<m xmlns="urn:m" xmlns:s="urn:s" i="0">
  <p i="1" a="b">t</p>
  <p i="2" a="{*}c"><q i="3">t</q><q i="4">u</q></p>
  <s:p i="5" s:a="b"/>
  <g i="6"><p i="7" a="b"> t </p><a.b-c i="8">x &amp; y</a.b-c></g>
</m>"""
# Each path, with the `i` of the elements that the first release selected.
AS_RELEASED = {
    "m": "0",
    "/m": "0",
    "./m": "0",
    "m/p": "12",
    "./m/p": "12",
    ".//p": "127",
    "//p": "127",
    "/m//p": "127",
    "/m/./p": "12",
    "*": "0",
    "/m/*": "1256",
    "//*": "012345678",
    "/m/": "1256",
    "/m/g/": "78",
    "/": "0",
    ".": "",
    "..": "",
    "/m/..": "",
    "//q/..": "2",
    "//p/../..": "0",
    "//{*}p": "127",
    "/{*}m/{*}g": "6",
    "//{}p": "127",
    "/m/{*}*": "1256",
    "/m/{}*": "1256",
    "//s:p": "5",
    "//*[@s:a]": "5",
    "//*[@s:a='b']": "5",
    "//p[@a]": "127",
    "//p[@a='b']": "17",
    '//p[@a="b"]': "17",
    "//p[@a = 'b']": "17",
    "//p[@a!='b']": "2",
    "//p[@a='{*}c']": "2",
    "//p[q]": "2",
    "//p[{*}q]": "2",
    "//p[q='u']": "2",
    "//p[q!='t']": "2",
    "//m[s:p]": "0",
    "//p[.='t']": "1",
    "//*[.='t']": "13",
    "//p[.!='t']": "27",
    "//p[.='tu']": "2",
    "//p[.='']": "",
    "//*[.='x & y']": "8",
    "//a.b-c": "8",
    "//g[a.b-c]": "6",
    "//p[1]": "17",
    "//p[2]": "2",
    "/m/p[last()]": "2",
    "/m/p[last()-1]": "1",
    "//p[2]/q[1]": "3",
    "//p[2][@a]": "2",
    "//p[@a='b'][1]": "17",
    "/m[@xmlns='urn:m']": "0",
    "/m[@xmlns:s]": "0",
    "/m[@xmlns]": "0",
    "//": "012345678",
    "/m//": "12345678",
}
AS_XPATH = {
    "//p[q][1]": "2",
    "/m/*[1]": "1",
    "/m/*[last()]": "6",
    "//p[q][position()=1]": "2",
    "/m/*[position()=1]": "1",
    "/m/*[position()=last()]": "6",
    "//s:*": "5",
}


@pytest.mark.parametrize(("path", "selected"), (AS_RELEASED | AS_XPATH).items())
def test_selection(path, selected):
    assert "".join(each.attributes["i"] for each in xml.Path(path).select(DOCUMENT)) == selected


@pytest.mark.parametrize("path", ["//{urn:m}p", "//{urn:m}*"])
def test_a_namespace_which_never_selected_anything_is_refused(path):
    with pytest.raises(CodemodsError, match="names a namespace"):
        xml.Path(path)
