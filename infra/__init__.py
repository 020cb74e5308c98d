"""The outside world, with no product rules: settings, stores, models and the local stack."""
