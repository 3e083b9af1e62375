"""Perceptron learners that record every step."""
