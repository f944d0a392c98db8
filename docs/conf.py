"""Sphinx settings. Build with `python docs/site/build.py`."""

project = html_title = "Coolant"
copyright = "2027, the Coolant authors"

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx-mathjax-offline"]
extensions += ["docs.site.pages", "docs.site.arrival", "docs.site.slides"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"  # the stored outputs are the ones that nbval checks
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]

default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"

html_theme = "furo"
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = False
html_favicon = "static/icon.svg"
