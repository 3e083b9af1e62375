"""How does it learn?"""

from perceptron_lab.course.primal import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
