"""The statistics of diagnostic studies: paired decisions, readers and covariates."""
