"""Speed and steadiness, each beside its peer. Run `python -m benchmarks`; docs/performance.md has the method."""
