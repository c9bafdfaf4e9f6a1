"""Figures as plain data, and the matplotlib renderer that shows or saves them."""
