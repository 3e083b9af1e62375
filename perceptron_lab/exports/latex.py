"""The run as a LaTeX document: for pdfLaTeX where that is enough, and otherwise for XeLaTeX with ctex."""

import re
import unicodedata
from collections.abc import Iterator

from perceptron_lab.exports.handout import Handout, handout
from perceptron_lab.exports.plain_text import aligned, one_line, width
from perceptron_lab.language import Words
from perceptron_lab.runs.lab import Lab

_SYMBOLS = {"α": r"\alpha", "γ": r"\gamma", "η": r"\eta", "−": "-", "·": r"\cdot", "…": r"\ldots"}
_TEXT = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{symbol: f"${command}$" for symbol, command in _SYMBOLS.items()},
    # In braces, so that none joins its neighbour in a ligature or is read as a line break's argument.
    **{character: f"{{{character}}}" for character in "[]*-<>"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "’": "'",
}
_ENGLISH_QUOTES = str.maketrans({"“": "``", "”": "''"})
_INDICES = re.compile("([₀-₉ᵢ]+)|([⁽⁾⁰¹²³⁴-⁹]+)")
_FORMULA_HEADING = re.compile(r"k|w|b|w·x \+ b|α[₀-₉ᵢ]+")
_PAGE_LINES = 20
_LINE_WIDTH = 95  # characters across an upright page


def latex(lab: Lab, words: Words) -> bytes:
    page = handout(lab, words)
    room = width("   ".join(aligned([page.headings, *page.lines])[0]))
    paragraphs = [rf"\section*{{{text(page.title)}}}", *map(text, page.before), *_tables(page), *map(text, page.after)]
    body = "\n\n".join(paragraphs)
    if body.translate(_ENGLISH_QUOTES).isascii():
        body = body.translate(_ENGLISH_QUOTES)
        opening = [r"\documentclass{article}", r"\usepackage[T1]{fontenc}", r"\usepackage{lmodern}"]
    else:
        opening = ["% !TeX program = xelatex", r"\documentclass[UTF8]{ctexart}"]
    preamble = [
        *opening,
        rf"\usepackage[{_paper(room)},margin=2cm]{{geometry}}",
        r"\usepackage{booktabs,parskip}",
    ]
    return "\n".join([*preamble, r"\begin{document}", "", body, "", r"\end{document}", ""]).encode()


def text(plain: str) -> str:
    escaped = one_line(plain).translate(str.maketrans(_TEXT))
    return _INDICES.sub(lambda index: f"${{}}{_index(index)}$", escaped)


def formula(cell: str) -> str:
    """One of the step table's own cells, which never hold a user's text."""
    cell = re.sub(r"e\+?(−?)0*(\d+)", r"\\times 10^{\1\2}", _INDICES.sub(_index, cell))
    return "$" + re.sub(f"[{''.join(_SYMBOLS)}]", lambda symbol: _SYMBOLS[symbol[0]] + " ", cell) + "$" if cell else ""


def _index(index: re.Match[str]) -> str:
    return ("_{" if index[1] else "^{") + unicodedata.normalize("NFKC", index[0]) + "}"


def _tables(page: Handout) -> Iterator[str]:
    """A plain tabular for each page: it pastes into slides, and unlike a longtable lines up in one pass."""
    headings = [formula(name) if _FORMULA_HEADING.fullmatch(name) else text(name) for name in page.headings]
    for first in range(0, len(page.lines), _PAGE_LINES):
        yield "\n".join(
            [
                rf"\begin{{tabular}}{{{'c' * len(headings)}}}",
                r"\toprule",
                " & ".join(headings) + r" \\",
                r"\midrule",
                *(" & ".join(map(formula, line)) + r" \\" for line in page.lines[first : first + _PAGE_LINES]),
                r"\bottomrule",
                r"\end{tabular}",
            ]
        )


def _paper(characters: int) -> str:
    """Wide enough for the table, up to about the most that TeX can measure."""
    if characters <= _LINE_WIDTH:
        return "a4paper"
    return f"paperheight=210mm,paperwidth={min(max(297, 40 + 2 * characters), 5_000)}mm"
