site_name: aurocs
site_description: Exact, fast ROC analysis
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
markdown_extensions: [pymdownx.highlight, pymdownx.superfences, tables, { toc: { permalink: true } }]
validation: { omitted_files: warn, anchors: warn }
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_options: { warnings: false }
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            members_order: source
            merge_init_into_class: false
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_source: false
nav:
  - index.md
  - Guides:
      - guides/curves.md
      - guides/inputs.md
      - guides/uncertainty.md
      - guides/compare.md
      - guides/thresholds.md
      - guides/calibration.md
      - guides/plots.md
      - guides/groups.md
      - guides/outcomes.md
      - guides/accuracy-table.md
      - guides/paired-decisions.md
      - guides/readers.md
      - guides/covariates.md
      - guides/credit.md
      - guides/files.md
      - guides/report.md
      - guides/large-data.md
      - guides/spark.md
  - Switching:
      - from-scikit-learn.md
      - from-proc.md
  - Reference:
      - api.md
      - command-line.md
      - methods/index.md
      - methods/outcomes.md
      - methods/studies.md
      - methods/credit.md
      - bibliography.md
      - file-format.md
      - limits.md
  - Evidence:
      - benchmarks.md
      - simulations.md
  - contributing.md
exclude_docs: images/make.py
