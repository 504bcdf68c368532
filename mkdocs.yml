site_name: aurocs
site_description: Exact, fast ROC analysis
theme:
  name: material
  font: false
  features: [navigation.sections]
extra_css: [style.css]
markdown_extensions: [pymdownx.highlight, pymdownx.superfences, tables, { toc: { permalink: true, toc_depth: 3 } }]
validation: { omitted_files: warn, anchors: warn, unrecognized_links: warn }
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
hooks: [docs/hooks.py]  # which make the navigation from the README's table of contents
exclude_docs: |
  *.py
  __pycache__/
