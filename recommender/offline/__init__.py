"""The offline experiment: hide one reference of a paper, and see who finds it. No Django."""
