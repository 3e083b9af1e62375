"""Runs first on every visit, and hands over to the page that the address names."""

from perceptron_lab.ui.frame import navigate

navigate()
