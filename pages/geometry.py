"""What does a perceptron compute?"""

from perceptron_lab.course.geometry import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
