"""The kinds of outcome, one to a file. Each names its columns, and says what their checked rows mean."""
