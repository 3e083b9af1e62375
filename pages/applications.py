"""What is it good for?"""

from perceptron_lab.course.applications import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
