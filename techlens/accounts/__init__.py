"""Admins and experimenters. Participants have no account."""
