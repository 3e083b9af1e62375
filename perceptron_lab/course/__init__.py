"""The course. A lesson is a module here, a Markdown file in each language, and a short script in pages/."""

LESSON_NAMES = (
    "geometry",
    "primal",
    "loss",
    "rate",
    "dual",
    "novikoff",
    "xor",
    "kernel",
    "noise",
    "mlp",
    "applications",
)
# Every page in order, with its path. The textbook's example is the front page.
PAGES = {name: "" if name == "primal" else name for name in (*LESSON_NAMES, "practice", "lab")}
