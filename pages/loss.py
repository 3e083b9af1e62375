"""What is being minimised?"""

from perceptron_lab.course.loss import LESSON
from perceptron_lab.ui.lesson import show_lesson

show_lesson(LESSON)
