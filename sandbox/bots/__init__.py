"""Choosing a move, and the hand that plays it."""
