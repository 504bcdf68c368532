"""Diagnostic studies: the accuracy table, paired decisions, readers and covariates."""
