"""Mistakes recognised by the exception that the answer raises."""

import re

from actlab.language import Text, localize_text
from autograder.checking.diagnosis.finding import Finding
from autograder.checking.evidence import CaseResult, Evidence
from autograder.execution.calls import ExceptionInfo

# (pattern for "Type: message", id, explanation), for errors raised before any line of the answer ran.
CALL_SITE_PATTERNS = [
    (
        "TypeError: .*not callable",
        "not_a_function",
        Text(
            "`{name}` is not a function just now. Perhaps a later line, such as `{name} = {name}(z)`, gave "
            "the name to a result. Rename that variable and run the cell with `def` again.",
            "`{name}` nie jest w tej chwili funkcją. Być może dalszy wiersz, np. `{name} = {name}(z)`, nadał "
            "tę nazwę wynikowi. Zmień nazwę tamtej zmiennej i uruchom ponownie komórkę z `def`.",
        ),
    ),
    (
        "TypeError: .*(positional|keyword-only) argument",
        "signature",
        Text(
            "Your function's parameters are not the ones that the exercise asks for. It is called as "
            "`{signature}`, with arguments by position, and those with a default may be left out.",
            "Twoja funkcja ma inne parametry, niż wymaga ćwiczenie. Jest wywoływana jako `{signature}`, "
            "z argumentami podanymi pozycyjnie; te z wartością domyślną można pominąć.",
        ),
    ),
]

SYNTAX_ERROR = Text(
    "Python cannot read your answer, because of a syntax error. Run the answer cell to see where it is. "
    "Look for a missing colon or bracket, uneven indentation, or a character pasted from a document.",
    "Python nie może odczytać twojej odpowiedzi, bo jest w niej błąd składni. Uruchom komórkę odpowiedzi, "
    "aby zobaczyć, gdzie. Sprawdź dwukropki, nawiasy, wcięcia i znaki wklejone z dokumentu.",
)

REJECTED_INPUT = Text(
    "A test in your own code rejects an input that the exercise allows.",
    "Warunek w twoim własnym kodzie odrzuca dane, które ćwiczenie dopuszcza.",
)

GENERAL_PATTERNS = [
    ("SyntaxError", "syntax_error", SYNTAX_ERROR),
    (
        "TypeError: '(function|numpy.ufunc|builtin_function_or_method)' object is not subscriptable",
        "square_brackets",
        Text(
            "A function is called with round brackets. Square ones pick elements out of an array.",
            "Funkcję wywołuje się z nawiasami okrągłymi. Kwadratowe służą do wybierania elementów tablicy.",
        ),
    ),
    (
        "ValueError: The truth value of an array",
        "scalar_only",
        Text(
            "Python's own `if`, `max`, `min`, `and`, `or`, `not`, `all` and `any` need one yes or no, but "
            "comparing an array gives one for each element. Look for a NumPy function that works element by "
            "element.",
            "Wbudowane w Pythona `if`, `max`, `min`, `and`, `or`, `not`, `all` i `any` potrzebują jednego "
            "„tak” lub „nie”, a porównanie tablicy daje osobną odpowiedź dla każdego elementu. Poszukaj "
            "funkcji NumPy, która działa element po elemencie.",
        ),
    ),
    (
        "TypeError: (only .* arrays can be converted to Python scalars|.*__round__)",
        "scalar_only",
        Text(
            "The functions of `math`, like `float`, `int` and `round`, take one number, and here they get a "
            "whole array. NumPy has counterparts that work on every element at once.",
            "Funkcje z modułu `math`, tak jak `float`, `int` i `round`, przyjmują jedną liczbę, a tu dostają "
            "całą tablicę. NumPy ma ich odpowiedniki działające na wszystkich elementach naraz.",
        ),
    ),
    (
        "TypeError: (only integer scalar arrays|.*cannot be interpreted as an integer|expected a sequence "
        "of int)",
        "values_for_size",
        Text(
            "Values stand where a size or an axis is expected. `np.ones` and `np.zeros` take a "
            "shape, `range` a count, and the second argument of `np.max` or `np.sum` is an axis.",
            "Wartości trafiają tam, gdzie oczekiwany jest rozmiar lub numer osi. `np.ones` i "
            "`np.zeros` przyjmują kształt, `range` liczbę kroków, a drugim argumentem `np.max` i `np.sum` "
            "jest oś.",
        ),
    ),
    (
        r"TypeError: .*(bitwise_xor|for \^)",
        "caret_for_power",
        Text(
            "In Python `^` is not a power: it works on bits. A power is written `**`.",
            "W Pythonie `^` nie oznacza potęgi, tylko działanie na bitach. Potęgę zapisuje się jako `**`.",
        ),
    ),
    (
        "TypeError: .*object is not callable",
        "missing_times",
        Text(
            "A value is followed by a round bracket, so Python tries to call it. Unlike on paper, a "
            "product needs its `*`; an index needs square brackets; and a variable hides a function of the "
            "same name.",
            "Po wartości stoi nawias okrągły, więc Python próbuje ją wywołać. Inaczej niż na kartce, iloczyn "
            "wymaga znaku `*`, indeks zapisuje się w nawiasie kwadratowym, a zmienna przesłania funkcję "
            "o tej samej nazwie.",
        ),
    ),
    (
        r"TypeError: .*operand.*'(function|numpy\.ufunc|(builtin_function_or_)?method)'",
        "function_not_called",
        Text(
            "You calculate with a function itself, not with its value. Call it, with its argument in "
            "brackets.",
            "Wykonujesz działanie na samej funkcji, a nie na jej wartości. Wywołaj ją z argumentem w "
            "nawiasie.",
        ),
    ),
    (
        "(Type|Attribute)Error: .*NoneType",
        "none_in_calculation",
        Text(
            "One value in this line is `None`. That is what a function without `return` gives back, and so "
            "do those that work in place, such as `np.fill_diagonal`.",
            "Jedna z wartości w tym wierszu to `None`. Tyle zwraca funkcja bez `return`, a także funkcje "
            "działające w miejscu, np. `np.fill_diagonal`.",
        ),
    ),
    (
        "TypeError: .*numpy boolean (subtract|negative)",
        "boolean_arithmetic",
        Text(
            "A comparison gives True and False, and NumPy does not subtract or negate those. Make them "
            "numbers first.",
            "Porównanie daje wartości True i False, a tych NumPy nie odejmuje ani nie zmienia im znaku. "
            "Zamień je najpierw na liczby.",
        ),
    ),
    (
        r".*Cannot cast (ufunc|array data|scalar).*float.*int",
        "integer_truncation",
        Text(
            "You write fractions into an array of integers. A copy of an integer array, and anything made "
            '"like" it, holds integers too. Work on floats.',
            "Wpisujesz ułamki do tablicy liczb całkowitych. Kopia takiej tablicy i tablica utworzona na jej "
            "wzór też przechowują liczby całkowite. Pracuj na liczbach zmiennoprzecinkowych.",
        ),
    ),
    (
        "ValueError: Integers to negative integer powers",
        "negative_integer_power",
        Text(
            "NumPy does not raise integers to a negative power. Make the base a float, or divide.",
            "NumPy nie podnosi liczb całkowitych do ujemnej potęgi. Użyj podstawy zmiennoprzecinkowej albo "
            "dzielenia.",
        ),
    ),
    (
        "TypeError: .*(positional argument|keyword argument|required argument)|ValueError: either both or "
        "neither",
        "wrong_arguments",
        Text(
            "A function in this line gets other arguments than it takes. Its name followed by `?`, run in a "
            "new cell, shows what it expects.",
            "Funkcja w tym wierszu dostaje inne argumenty, niż przyjmuje. Wpisz w nowej komórce jej nazwę "
            "ze znakiem `?`, aby zobaczyć, czego oczekuje.",
        ),
    ),
    (
        "UnboundLocalError|NameError|ModuleNotFoundError|ImportError",
        "undefined_name",
        Text(
            "This line uses a name that is not defined. Check its spelling, whether it needs `np.` in front, "
            "and whether the line or cell that defines it has run.",
            "Ten wiersz używa niezdefiniowanej nazwy. Sprawdź pisownię, czy nie brakuje przed nią `np.` "
            "i czy wykonał się wiersz lub komórka z jej definicją.",
        ),
    ),
    (
        "AttributeError",
        "no_such_attribute",
        Text(
            "The name after the dot does not exist. Check its spelling; Tab after the dot lists what does.",
            "Nazwa po kropce nie istnieje. Sprawdź pisownię; klawisz Tab po kropce pokazuje dostępne nazwy.",
        ),
    ),
    (
        "AxisError",
        "wrong_axis",
        Text(
            "You ask for an axis that this array does not have. Axes count from 0, and −1 is always the "
            "last.",
            "Odwołujesz się do osi, której ta tablica nie ma. Osie liczy się od 0, a −1 to zawsze ostatnia.",
        ),
    ),
    (
        "ValueError: (matmul|shapes .* not aligned)",
        "matrix_product",
        Text(
            "`@` and `np.dot` are matrix products, and these two shapes do not fit one: the first array's "
            "last size must equal the second's first. Check their order and transposes; to multiply "
            "element by element, use `*`.",
            "`@` i `np.dot` to iloczyn macierzowy, a te dwa kształty do niego nie pasują: ostatni wymiar "
            "pierwszej tablicy musi być równy pierwszemu wymiarowi drugiej. Sprawdź kolejność i "
            "transpozycje; element po elemencie mnoży `*`.",
        ),
    ),
    (
        "TypeError: Cannot interpret '.*' as a data type",
        "shape_not_tuple",
        Text(
            "NumPy reads your second number as a data type. A shape is one argument, a tuple in brackets "
            "of its own.",
            "NumPy traktuje twoją drugą liczbę jako typ danych. Kształt to jeden argument: krotka we "
            "własnym nawiasie.",
        ),
    ),
    (
        "ValueError: (.*broadcast|NumPy boolean array indexing|cannot reshape)"
        "|TypeError: NumPy boolean array indexing",
        "shapes_do_not_fit",
        Text(
            "Two arrays in this line have shapes that do not fit together. Print each one's `.shape`. A sum "
            "or a maximum drops its axis unless told to keep it, and a mask picks out only some elements.",
            "Dwie tablice w tym wierszu mają niepasujące kształty. Wypisz `.shape` każdej z nich. Suma "
            "i maksimum domyślnie usuwają oś, a maska wybiera tylko część elementów.",
        ),
    ),
    (
        "ValueError: (too many|not enough) values to unpack",
        "bad_index",
        Text(
            "This line unpacks a value into another number of names than it has parts. The function called "
            "here may return a single array, or `.shape` may have another number of axes.",
            "Ten wiersz rozpakowuje wartość do innej liczby nazw, niż ma ona części. Wywołana tu funkcja "
            "może zwracać jedną tablicę albo `.shape` ma inną liczbę osi.",
        ),
    ),
    (
        "IndexError",
        "bad_index",
        Text(
            "This line assumes another size or number of axes than the array has, or indexes with "
            "something other than a position. Positions count from 0.",
            "Ten wiersz zakłada inny rozmiar lub inną liczbę osi, niż ma tablica, albo używa jako indeksu "
            "czegoś, co nie jest pozycją. Pozycje liczy się od 0.",
        ),
    ),
    (
        "ValueError: (math domain error|expected a (positive|nonnegative) input)",
        "not_finite",
        Text(
            "This line takes the logarithm or the root of a number outside its domain, e.g. a negative one.",
            "Ten wiersz liczy logarytm lub pierwiastek z liczby spoza dziedziny, na przykład ujemnej.",
        ),
    ),
    (
        "ZeroDivisionError",
        "division_by_zero",
        Text("For this input your code divides by zero.", "Dla tych danych twój kod dzieli przez zero."),
    ),
    (
        "RecursionError",
        "calls_itself",
        Text(
            "Your function calls itself without end. Inside its body, its name means this very function, "
            "not NumPy's and not an earlier one.",
            "Twoja funkcja bez końca wywołuje samą siebie. W jej wnętrzu ta nazwa oznacza właśnie ją, "
            "a nie funkcję z NumPy ani wcześniejszą wersję.",
        ),
    ),
    (
        "TimeoutError",
        "never_ends",
        Text(
            "Your function did not finish, and was stopped. Look for a loop whose condition never changes.",
            "Twoja funkcja nie zakończyła działania i została przerwana. Poszukaj pętli, której warunek "
            "się nie zmienia.",
        ),
    ),
    (
        "MemoryError",
        "out_of_memory",
        Text(
            "Your function asks for more memory than there is. Check the sizes of the arrays that it makes.",
            "Twoja funkcja żąda więcej pamięci, niż jest dostępne. Sprawdź rozmiary tworzonych tablic.",
        ),
    ),
    (
        "SystemExit",
        "exits",
        Text(
            "`exit()` ends the whole program. A function ends, and hands back its result, with `return`.",
            "`exit()` kończy cały program. Funkcję kończy się instrukcją `return`, która oddaje wynik.",
        ),
    ),
    (
        "EOFError",
        "reads_keyboard",
        Text(
            "Your function waits for the keyboard, but nobody types during a check. Its data come in its "
            "parameters.",
            "Twoja funkcja czeka na dane z klawiatury, a podczas sprawdzenia nikt ich nie wpisze. Dane "
            "dostaje w parametrach.",
        ),
    ),
    (
        "NotImplementedError",
        "unfinished",
        Text(
            "Your code reaches a `raise NotImplementedError()`. Finish the function that holds it, and "
            "remove that line.",
            "Twój kod dochodzi do `raise NotImplementedError()`. Dokończ funkcję z tym wierszem i usuń go.",
        ),
    ),
    ("AssertionError", "rejects_input", REJECTED_INPUT),
]


def detect_known_exception(evidence: Evidence) -> Finding | None:
    for result in evidence.diagnostic_results:
        raised = result.call_result.raised
        # At extreme inputs, these two exceptions are overflow and underflow in `math`.
        if raised is None or (evidence.is_fragile and raised.type in ("OverflowError", "ZeroDivisionError")):
            continue
        if raised.line.startswith("raise ") and raised.type != "NotImplementedError":
            return Finding("rejects_input", str(REJECTED_INPUT), result)
        patterns = ([] if raised.function else CALL_SITE_PATTERNS) + GENERAL_PATTERNS
        if finding := match_exception(result, patterns):
            return finding
    return None


def match_exception(result: CaseResult, patterns: list[tuple[str, str, Text]]) -> Finding | None:
    """Explain the exception of `result`, if it has one, by the first of `patterns` that matches it.

    An explanation's fields are the exercise's `name` and `signature`, overridden by the named groups.
    """
    raised, exercise = result.call_result.raised, result.exercise
    for pattern, mistake, text in patterns:
        if raised and (match := re.match(pattern, f"{raised.type}: {raised.message}")):
            fields = {"name": exercise.name, "signature": exercise.signature} | match.groupdict()
            return Finding(mistake, text(**fields), result)
    return None


def format_exception(raised: ExceptionInfo) -> str:
    """Format the student's source line and the exception message of `raised`."""

    def format_code_span(text: str) -> str:
        return "`" + " ".join(text.replace("`", "'").split()) + "`"

    # Following this advice makes the whole array take one branch, which is wrong and raises nothing.
    message = raised.message.partition(" Use a.any()")[0]
    error = format_code_span(f"{raised.type}: {message}" if message else raised.type)
    error_text = localize_text("Python says: {error}", "Komunikat Pythona: {error}", error=error)
    if not raised.line_number:
        return error_text
    location = localize_text(
        "Line {number}, in {function}",
        "Wiersz {number}, w funkcji {function}",
        number=raised.line_number,
        function=format_code_span(raised.function),
    )
    return (
        f"{location}: {format_code_span(raised.line)}\n{error_text}"
        if raised.line
        else f"{location}. {error_text}"
    )
