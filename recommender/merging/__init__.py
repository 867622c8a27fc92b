"""Deciding which records and references are the same work. No Django."""
