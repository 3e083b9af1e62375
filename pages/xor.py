"""What can it not learn?"""

from perceptron_lab.course.xor import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
