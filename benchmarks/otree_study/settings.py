"""The peer of the site benchmark: a six-page study in oTree, with no recommender."""

STUDY = {"app_sequence": ["six_pages"], "num_demo_participants": 1}
SESSION_CONFIGS = [STUDY | {"name": "six_pages"}, STUDY | {"name": "answered", "answered": True}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
REAL_WORLD_CURRENCY_CODE = "USD"
SECRET_KEY = "only for a benchmark on loopback"
