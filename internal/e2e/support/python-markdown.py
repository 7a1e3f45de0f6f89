"""Reads a JSON list of sources from stdin, and prints the HTML that a MkDocs site makes of each."""

import json
import sys

import markdown

EXTENSIONS = ["admonition", "attr_list", "def_list", "footnotes", "md_in_html", "meta", "tables"] + [
    f"pymdownx.{name}"
    for name in "blocks.admonition blocks.details blocks.tab caret details keys mark superfences tabbed tilde".split()
]

reader = markdown.Markdown(extensions=EXTENSIONS)
json.dump([reader.reset().convert(source) for source in json.load(sys.stdin)], sys.stdout)
