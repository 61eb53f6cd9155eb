"""Measuring the engine on benchmarks."""
