"""Tasks with many classes or many labels."""
