site_name: sapiens-rules
site_description: An unofficial rules library for the board game Sapiens
docs_dir: ..
site_dir: ../../site
use_directory_urls: false # so that the site opens from a folder, with no server
exclude_docs: |
  config/
  generate*.py
  __pycache__/
validation:
  omitted_files: warn
  anchors: warn
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../../src]
          options:
            inherited_members: true
            members_order: source
            filters: ["!^_", "^__version__$"]
            show_root_heading: true
            show_source: false
            show_bases: false
            separate_signature: true
            show_signature_annotations: true
            merge_init_into_class: true
nav:
  - index.md
  - Basics: [glossary.md, rules.md, readings.md, states.md, command-line.md, formats.md, records.md]
  - Apps: [playing.md, user-interface.md, server.md, pettingzoo.md]
  - House rules: [tutorial.md, essentials.md, house-rules.md, hooks.md, effects.md, studies.md]
  - Verifying: [verifying.md, test-kit.md, invariants.md, protocol.md]
  - The library: [how-it-is-tested.md, performance.md, architecture.md]
  - Reference:
      - reference/core.md
      - reference/actions.md
      - reference/plugin.md
      - reference/testing.md
      - reference/tools.md
