"""What does a hidden layer add?"""

from perceptron_lab.course.mlp import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
