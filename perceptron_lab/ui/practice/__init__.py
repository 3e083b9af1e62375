"""The practice page: be the algorithm, check my homework, and worksheets."""
