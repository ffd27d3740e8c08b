"""The course's terms in both languages."""

from actlab.language import Text, get_language, localize_text

TERMS = (
    Text("accuracy", "dokładność"),
    Text("activation function", "funkcja aktywacji"),
    Text("affine map", "przekształcenie afiniczne"),
    Text("array", "tablica"),
    Text("backpropagation", "propagacja wsteczna"),
    Text("batch", "paczka"),
    Text("bias", "wyraz wolny"),
    Text("binary classification", "klasyfikacja binarna"),
    Text("chain rule", "reguła łańcuchowa"),
    Text("cost function", "funkcja kosztu"),
    Text("cross-entropy", "entropia krzyżowa"),
    Text("dead neuron", "martwy neuron"),
    Text("derivative", "pochodna"),
    Text("difference quotient", "iloraz różnicowy"),
    Text("differentiable", "różniczkowalna"),
    Text("epoch", "epoka"),
    Text("exploding gradient", "eksplodujący gradient"),
    Text("forward pass", "propagacja w przód"),
    Text("fragile (numerically unstable)", "niestabilny numerycznie"),
    Text("gate", "bramka"),
    Text("gradient descent", "algorytm gradientowy"),
    Text("hidden layer", "warstwa ukryta"),
    Text("hyperbolic tangent", "tangens hiperboliczny"),
    Text("initialisation", "inicjalizacja"),
    Text("Jacobian matrix", "macierz Jacobiego"),
    Text("learning rate", "współczynnik uczenia"),
    Text("multilayer perceptron", "perceptron wielowarstwowy"),
    Text("normalisation", "normalizacja"),
    Text("output layer", "warstwa wyjściowa"),
    Text("overflow", "przepełnienie"),
    Text("perplexity", "perpleksja"),
    Text("pre-activation", "pobudzenie"),
    Text("probability distribution", "rozkład prawdopodobieństwa"),
    Text("random seed", "ziarno losowości"),
    Text("range of a function", "zbiór wartości funkcji"),
    Text("regression", "regresja"),
    Text("saturation", "nasycenie"),
    Text("sigmoid", "funkcja sigmoidalna, sigmoida"),
    Text("slope", "nachylenie"),
    Text("squared error", "błąd kwadratowy"),
    Text("target", "wartość docelowa"),
    Text("test set", "zbiór testowy"),
    Text("threshold", "próg"),
    Text("training set", "zbiór uczący"),
    Text("validation set", "zbiór walidacyjny"),
    Text("vanishing gradient", "zanikający gradient"),
    Text("variance", "wariancja"),
    Text("weight", "waga"),
)
_ALPHABET = " aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż"


def format_glossary() -> str:
    """Return a Markdown table, sorted alphabetically in the current language."""
    pairs = [(term.pl, term.en) if get_language() == "pl" else (term.en, term.pl) for term in TERMS]
    pairs.sort(key=lambda pair: [_ALPHABET.find(letter) for letter in pair[0].lower()])
    heading = localize_text(
        "## Glossary\n\n| English | Polish |\n|:--|:--|",
        "## Słowniczek\n\n| Po polsku | Po angielsku |\n|:--|:--|",
    )
    return "\n".join([heading, *(f"| {term} | {translation} |" for term, translation in pairs)])
