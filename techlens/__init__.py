"""TechLens: find out from real researchers which paper recommender is best."""
