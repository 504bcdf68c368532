"""The analyses of outcomes that take time, or have an order."""
