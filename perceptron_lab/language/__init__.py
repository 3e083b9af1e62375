"""Words, in each language. A language is a folder here: TOML catalogues, and a Markdown file per lesson."""

from perceptron_lab.language.catalogue import LANGUAGES, Notice, Words, best_language
from perceptron_lab.language.numbers import number, subscript, vector

__all__ = ["LANGUAGES", "Notice", "Words", "best_language", "number", "subscript", "vector"]
