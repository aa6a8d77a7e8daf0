site_name: Two time scales
theme:
  name: mkdocs
  highlightjs: false
extra_javascript:
  - twoscale/twoscale-figure.js
