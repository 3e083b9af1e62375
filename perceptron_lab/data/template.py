"""A workbook to fill in, which the reader takes as it is."""

from io import BytesIO

from openpyxl import Workbook
from openpyxl.styles import Font

from perceptron_lab.data.builtin import built_in
from perceptron_lab.language import Words


def template_workbook(words: Words) -> bytes:
    """The textbook's points under a header, and a second sheet that says how to replace them."""
    book = Workbook()
    points = book.worksheets[0]
    points.title = words("data.template.points_sheet")
    points.append(["x1", "x2", words("data.template.label")])
    example = built_in("textbook", words)
    for x, sign in zip(example.X.tolist(), example.signs.tolist(), strict=True):
        points.append([*x, sign])
    for cell in points[1]:
        cell.font = Font(bold=True)
    points.freeze_panes = "A2"

    advice = book.create_sheet(words("data.template.advice_sheet"))
    for line in words("data.template.advice").splitlines():
        advice.append([line])
    advice.column_dimensions["A"].width = 110

    content = BytesIO()
    book.save(content)
    return content.getvalue()
