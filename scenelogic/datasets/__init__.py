"""Benchmark questions, and their programs as question graphs."""
