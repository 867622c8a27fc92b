"""The peer of the site benchmark: a six-page study in oTree, with no recommender."""

SESSION_CONFIGS = [{"name": "six_pages", "app_sequence": ["six_pages"], "num_demo_participants": 1}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
REAL_WORLD_CURRENCY_CODE = "USD"
SECRET_KEY = "only for a benchmark on loopback"
