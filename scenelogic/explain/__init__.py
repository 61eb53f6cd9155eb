"""Graphs and outcomes in plain English."""
