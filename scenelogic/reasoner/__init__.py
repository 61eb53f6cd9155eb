"""Assembles a program from a scene, questions and rules, runs clingo, and reads the model."""
