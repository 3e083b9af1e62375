"""Labs to describe and export."""

from dataclasses import replace

from perceptron_core import Settings
from perceptron_lab.data.builtin import built_in
from perceptron_lab.language import Words
from perceptron_lab.runs.lab import Lab

EN, ZH = Words("en"), Words("zh")
AWKWARD = ("=1+1", "![x](y)", "</script>", "50%_a", r"\input{x} $&#^~", "a|b `c` *d*", '"""\'', "#N/A", "www.a.org")


def lab_of(name="textbook", words=EN, **options):
    return Lab(built_in(name, words), Settings.of(**options))


def named(text, **options):
    """The textbook's lab, with this text in every place that a user can name."""
    lab = lab_of(**options)
    names = {"features": (text, "x"), "classes": (text, "other"), "label": text, "name": text}
    return replace(lab, dataset=replace(lab.dataset, **names))
