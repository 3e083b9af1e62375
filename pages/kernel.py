"""How does a line become a curve?"""

from perceptron_lab.course.kernel import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
