"""Full texts: each reference, and where in the text it is mentioned."""
