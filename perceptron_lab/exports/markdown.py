"""The run as Markdown, with a pipe table."""

import re

from perceptron_lab.exports.handout import handout
from perceptron_lab.exports.plain_text import aligned, one_line, width
from perceptron_lab.language import Words
from perceptron_lab.runs.lab import Lab

# Markup, maths, and the characters by which a bare address would become a link.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|#!&~$^@{}]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def markdown(lab: Lab, words: Words) -> bytes:
    page = handout(lab, words)
    headings, *lines = aligned([[escaped(cell) for cell in line] for line in (page.headings, *page.lines)])
    rule = ["-" * width(heading) for heading in headings]
    table = "\n".join("| " + " | ".join(line) + " |" for line in (headings, rule, *lines))
    blocks = [f"# {escaped(page.title)}", *map(escaped, page.before), table, *map(escaped, page.after)]
    return ("\n\n".join(blocks) + "\n").encode()


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))
