"""Can it learn from inner products alone?"""

from perceptron_lab.course.dual import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
