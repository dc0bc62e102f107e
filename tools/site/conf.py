"""Sphinx settings of the static site."""

project = html_title = "subspace-lab"
author = "The subspace-lab contributors"
extensions = ["myst_nb"]
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "show_toc_level": 2, "navbar_persistent": []}
html_static_path = ["static"]
html_css_files = ["site.css"]
html_show_copyright = False
