"""Students work the algorithm and have it marked. Start at `marking.py`, then `slips.py`, then `generator.py`."""
