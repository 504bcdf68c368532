"""What a threshold or a probability is worth in use."""
