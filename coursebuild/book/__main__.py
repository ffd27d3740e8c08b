"""`python -m coursebuild.book` builds the site in book/."""

from coursebuild.book.site import build_site
from coursebuild.source import ROOT

if __name__ == "__main__":
    build_site(ROOT / "book")
    print(f"built {ROOT / 'book' / 'index.html'}")
