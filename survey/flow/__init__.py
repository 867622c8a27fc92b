"""The participant's way through a study. Pages and simulations call these same functions."""
