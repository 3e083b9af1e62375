"""Work the algorithm by hand, have homework checked, or print worksheets."""

from perceptron_lab.ui.practice.page import show_practice

show_practice()
