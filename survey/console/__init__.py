"""The pages for experimenters and admins."""
