"""The messages of algebra mistakes that several exercises list, each with its own wrong implementations."""

from actlab.language import Text


def join_messages(*messages: Text) -> Text:
    """Return the message for several mistakes at once, one paragraph each."""
    return Text("\n".join(message.en for message in messages), "\n".join(message.pl for message in messages))


TAKES_OUTPUT_MESSAGE = Text(
    "Your formula would be right if its argument were the activation's output, but here the argument "
    "is z, the pre-activation. Work out the output from z first.",
    "Twój wzór byłby dobry, gdyby argumentem było wyjście funkcji aktywacji, ale tutaj argumentem "
    "jest z, czyli pobudzenie. Najpierw policz wyjście z pobudzenia.",
)


MAX_FOR_MAXIMUM_MESSAGE = Text(
    "`np.max` finds the largest element of one array, and reads its second argument as an axis. "
    "You need the larger of two values at each position: NumPy has a function of a similar name.",
    "`np.max` znajduje największy element jednej tablicy, a drugi argument traktuje jako numer osi. "
    "Potrzebujesz większej z dwóch wartości na każdej pozycji: NumPy ma funkcję o podobnej nazwie.",
)


BRACKETS_MESSAGE = Text(
    "A bracket is missing or misplaced. Powers come first, then `*` and `/`, then `+` and `-`, so a "
    "sum that is a numerator, a denominator or a factor needs brackets of its own.",
    "Brakuje nawiasu albo stoi on w złym miejscu. Najpierw liczą się potęgi, potem `*` i `/`, na "
    "końcu `+` i `-`, więc suma będąca licznikiem, mianownikiem lub czynnikiem wymaga własnego "
    "nawiasu.",
)


PLUS_FOR_MINUS_MESSAGE = Text(
    "One term has the wrong sign: a plus stands for a minus, or the other way round. "
    "Compare your code with the formula, sign by sign.",
    "Jeden ze składników ma zły znak: plus stoi w miejscu minusa albo odwrotnie. "
    "Porównaj kod ze wzorem znak po znaku.",
)


FRACTION_INVERTED_MESSAGE = Text(
    "Your result is the reciprocal of the right one: the fraction is upside down, or a division is missing.",
    "Twój wynik to odwrotność poprawnego: ułamek jest odwrócony albo brakuje dzielenia.",
)


SQUARE_MISSING_MESSAGE = Text(
    "A square is missing from your formula. Derive it again on paper and compare; "
    "a square is `** 2`, while `* 2` doubles.",
    "W twoim wzorze brakuje kwadratu. Wyprowadź go jeszcze raz na kartce i porównaj; "
    "kwadrat to `** 2`, a `* 2` tylko podwaja.",
)
