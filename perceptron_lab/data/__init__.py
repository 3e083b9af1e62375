"""Data: reading people's tables, and the datasets that come with the lab."""
