"""Sphinx's configuration. `site.py` sets `language` and `html_title`."""

from docutils import nodes
from sphinx.application import Sphinx

from coursebuild.book.search import PolishSearch

project = "actlab"
# sphinx-mathjax-offline copies MathJax 3, which JupyterLab also uses, and its fonts into the site.
extensions = ["myst_nb", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
myst_heading_anchors = 3
smartquotes = False

html_theme = "furo"
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["book.css"]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False
# An excerpt could reveal a question's answer, and cannot be fetched when the site is opened from disk.
html_show_search_summary = False


def _keep_formulas_unwrapped(_app: Sphinx, document: nodes.document) -> None:
    """Sphinx would put a multi-line formula in a `split` environment, where TeX forbids an equation tag."""
    for formula in document.findall(nodes.math_block):
        formula["no-wrap"] = True
        formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _keep_formulas_unwrapped)
    app.add_search_language(PolishSearch)
    # Otherwise a page whose only formulas are in raw HTML would not load MathJax.
    app.set_html_assets_policy("always")
