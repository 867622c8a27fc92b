"""Studies: their design, the participants' way through them, and what comes out."""
