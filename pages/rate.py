"""Does the learning rate matter?"""

from perceptron_lab.course.rate import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
