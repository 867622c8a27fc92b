"""The REST API. Its views only translate between HTTP and the functions that the console calls."""
