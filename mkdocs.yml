site_name: evoref
site_description: A referee for single-objective optimisers
theme:
  name: readthedocs
  highlightjs: false # it would load from the network
extra_css: [extra.css]
markdown_extensions:
  - toc:
      permalink: true
  - pymdownx.superfences # code blocks with a title
  - pymdownx.highlight:
      noclasses: true
validation:
  anchors: warn
nav:
  - index.md
  - Guides:
      - compare.md
      - studies.md
      - problems.md
      - constrained.md
      - frameworks.md
      - audit.md
      - formats.md
      - clusters.md
  - Look-up:
      - reference.md
      - algorithms.md
      - statistics.md
      - protocol.md
      - speed.md
  - Background:
      - differences.md
      - errata.md
      - architecture.md
