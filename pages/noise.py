"""What if some labels are wrong?"""

from perceptron_lab.course.noise import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
