"""The descriptions of mistakes that several kinds of question share."""

from actlab.language import Text

ASCENT = Text(
    "The gradient was added. Gradient descent subtracts it.",
    "Gradient został dodany. Algorytm gradientowy go odejmuje.",
)
MISSING_LEARNING_RATE = Text(
    r"The step is not multiplied by the learning rate $\eta$.",
    r"Krok nie został pomnożony przez współczynnik uczenia $\eta$.",
)
MISSING_INPUT = Text(
    r"The chain rule's last factor is missing: $\partial z / \partial w = x$.",
    r"Brakuje ostatniego czynnika reguły łańcuchowej: $\partial z / \partial w = x$.",
)
VALUE_AS_SLOPE = Text(
    "The function's value was used in place of its derivative.",
    "Zamiast pochodnej użyto wartości funkcji.",
)
SWAPPED_ERROR = Text(
    "The sign is reversed: the derivative of the cost has $a - y$, not $y - a$.",
    "Znak jest odwrócony: w pochodnej kosztu występuje $a - y$, a nie $y - a$.",
)
INVERTED_SLOPE = Text(
    "The slope is inverted. It is the vertical change divided by the horizontal one.",
    "Nachylenie jest odwrócone. To przyrost w pionie podzielony przez przyrost w poziomie.",
)
SIGMOID_SLOPE_FOR_TANH = Text(
    "$a(1 - a)$ is the sigmoid's derivative. That of tanh is $1 - a^2$.",
    "$a(1 - a)$ to pochodna sigmoidy. Pochodna tanh to $1 - a^2$.",
)
MISSING_SQUARE = Text(
    "The square is missing: the derivative of tanh is $1 - a^2$, not $1 - a$.",
    "Brakuje kwadratu: pochodna tanh to $1 - a^2$, a nie $1 - a$.",
)
RELU_FOR_LEAKY_RELU = Text(
    r"That is plain ReLU. For $z < 0$ Leaky ReLU has the slope $\alpha$, not 0.",
    r"Tak działa zwykłe ReLU. Dla $z < 0$ Leaky ReLU ma pochodną $\alpha$, a nie 0.",
)
MISSING_ALPHA = Text(
    r"The factor $\alpha$ is missing: for $z < 0$ the slope is $\alpha$, not 1.",
    r"Brakuje czynnika $\alpha$: dla $z < 0$ pochodna wynosi $\alpha$, a nie 1.",
)
BIAS_SIGN = Text(
    "The sign is reversed: $wx + b = 0$ gives $b = -wx$.",
    "Znak jest odwrócony: z $wx + b = 0$ wynika $b = -wx$.",
)
SHIFT_AS_BIAS = Text(
    "The weight is missing: the curve is shifted by $-b/w$, not by $-b$.",
    "Pominięto wagę: wykres jest przesunięty o $-b/w$, a nie o $-b$.",
)
