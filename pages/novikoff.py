"""Why must it stop?"""

from perceptron_lab.course.novikoff import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
