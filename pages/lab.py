"""Any data, any learner."""

from perceptron_lab.ui.lab.page import show_lab

show_lab()
