title: Regression in Clinical Research
author: The Regression in Clinical Research contributors
copyright: ""
exclude_patterns: [".*", "book/_*", "book/**.ipynb", demo, dist, venv]

execute:
  execute_notebooks: inline
  timeout: 300

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  favicon: book/_static/favicon.svg

latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # Jupyter Book's own list, without the extensions whose scripts no page uses.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_external_toc
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinxcontrib.bibtex
      - coursebook
    project: Regression in Clinical Research
    language: en
    include_patterns: ["book/**"]
    templates_path: [book/_templates]
    html_static_path: [book/_static]
    html_css_files: [css/base.css, css/theme.css, css/icons.css, css/content.css, css/selfcheck.css, css/tools.css, css/print.css]
    html_sidebars:
      "**": [book-title.html, search-button-field.html, book-links.html, sbt-sidebar-nav.html]
    html_copy_source: false
    html_use_index: false
    html_math_renderer: mathml
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []
      search_bar_text: Search the book
      home_page_in_toc: false
      use_download_button: false
      use_fullscreen_button: false
      toc_title: On this page
      article_header_end: [page-tools.html, article-header-buttons.html]
      footer_content_items: [licence.html]
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
    numfig_format:
      figure: Figure %s
      table: Table %s
    math_numfig: true
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    bibtex_reference_style: author_year
    bibtex_default_style: plain
  local_extensions:
    coursebook: book/_ext
