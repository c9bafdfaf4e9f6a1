"""Descriptive statistics, probability distributions, regression and tests."""
