"""Polish stemming for Sphinx's search, which would otherwise apply English rules."""

import re

from sphinx.search import SearchLanguage

# The inflectional endings of nouns and adjectives. The pattern is valid in Python and in JavaScript.
_INFLECTED_WORD = r"^(.{3,}?)i?(?:ami|ach|ego|emu|ych|ich|ymi|imi|owi|ów|om|em|ej|ym|im|[aąeęiouy])$"


class PolishSearch(SearchLanguage):
    lang = "pl"
    language_name = "Polish"
    js_stemmer_code = f"""
var Stemmer = function () {{
  this.stemWord = (word) => word.toLowerCase().replace(/{_INFLECTED_WORD}/u, "$1");
}};
"""

    def stem(self, word: str) -> str:
        return re.sub(_INFLECTED_WORD, r"\1", word.lower())
