"""Reading labels and scores from the files that people have. DuckDB and fastexcel do the parsing."""
