"""What each kind of plot shows."""
