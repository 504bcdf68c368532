"""A module for each file format. `readers` holds the table that chooses among them."""
