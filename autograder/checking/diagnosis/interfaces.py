"""Exceptions from code written for another library or type of argument, or for an older NumPy."""

import numpy as np

from actlab.language import Text
from autograder.checking.diagnosis.errors import match_exception
from autograder.checking.diagnosis.finding import Finding
from autograder.checking.evidence import Evidence

_MISSING_ARRAY_ATTRIBUTE = r"AttributeError: '(?:numpy\.\w+|float)' object has no attribute"
_TENSOR_ATTRIBUTES = (
    "clamp(?:_m..)?|clone|contiguous|cpu|detach|dim|double|float|gather|log_softmax|long|mm|mul|neg|numel"
    "|numpy|permute|relu|rsqrt|sigmoid|softmax|t|to|unsqueeze"
)
_NUMPY_FUNCTIONS = "|".join(name for name, value in vars(np).items() if isinstance(value, np.ufunc))

# (pattern for "Type: message", id, explanation); the group `name` fills the explanation's field.
PATTERNS = [
    (
        f"{_MISSING_ARRAY_ATTRIBUTE} '(?P<name>{_NUMPY_FUNCTIONS})'",
        "other_library",
        Text(
            "A NumPy array has no method `.{name}()`, unlike the tensors of some other libraries. In NumPy "
            "it is a function: `np.{name}(...)`.",
            "Tablica NumPy nie ma metody `.{name}()`, inaczej niż tensory w niektórych innych bibliotekach. "
            "W NumPy jest to funkcja: `np.{name}(...)`.",
        ),
    ),
    (
        f"{_MISSING_ARRAY_ATTRIBUTE} '(?P<name>{_TENSOR_ATTRIBUTES})'",
        "other_library",
        Text(
            "`.{name}` belongs to the tensors of another library. Here the arguments are NumPy arrays, "
            "which have no such attribute.",
            "`.{name}` należy do tensorów z innej biblioteki. Tutaj argumenty są tablicami NumPy, które nie "
            "mają takiego atrybutu.",
        ),
    ),
    (
        rf"{_MISSING_ARRAY_ATTRIBUTE} '(?P<name>(?!shape')\w+)'",
        "no_such_attribute",
        Text(
            "This line asks a NumPy array or a number for `.{name}`, which it does not have. The name is "
            "misspelt, or belongs to another kind of object, such as a list or another library's tensor.",
            "Ten wiersz odwołuje się do `.{name}` tablicy NumPy lub liczby, która tego nie ma. Nazwa ma "
            "literówkę albo należy do innego obiektu, np. listy lub tensora z innej biblioteki.",
        ),
    ),
    (
        "TypeError: (?:can only concatenate (?:list|tuple)|can't multiply sequence"
        "|(?:unsupported operand|bad operand|'.+' not supported between).*'(?:list|tuple)')",
        "list_arithmetic",
        Text(
            "This line calculates with a list or a tuple. Only an array does arithmetic element by element.",
            "Ten wiersz wykonuje działanie na liście lub krotce. Element po elemencie liczy tylko tablica.",
        ),
    ),
    (
        "TypeError: .*unexpected keyword argument '(?P<name>dim|keepdim|keep_dims)'",
        "other_library",
        Text(
            "`{name}=` is another library's spelling. NumPy's are `axis=` and `keepdims=`.",
            "`{name}=` to pisownia z innej biblioteki. W NumPy pisze się `axis=` i `keepdims=`.",
        ),
    ),
    (
        "(?:Type|Attribute)Error: .*memoryview",
        "other_library",
        Text(
            "Your code reads `.data`, as if the argument were an object that wraps its numbers. It is a "
            "NumPy array, whose `.data` is raw memory: use the array itself.",
            "Twój kod odczytuje `.data`, jakby argument był obiektem opakowującym liczby. To tablica NumPy, "
            "a jej `.data` to surowa pamięć: użyj samej tablicy.",
        ),
    ),
    (
        r"AttributeError: (?:`np\.|module 'numpy' has no attribute '(?=(?:float|int|math|product)'))"
        r"(?P<name>\w+)",
        "removed_from_numpy",
        Text(
            "`np.{name}` is from an older NumPy, and has been removed. Use its current equivalent.",
            "`np.{name}` pochodzi ze starszej wersji NumPy i zostało usunięte. Użyj obecnego odpowiednika.",
        ),
    ),
    (
        r"AttributeError: module '(?P<module>numpy|math)' has no attribute '(?P<name>\w+)'",
        "no_such_attribute",
        Text(
            "The module `{module}` has no `{name}`. Check the spelling, or build it from the functions that "
            "exist; Tab after the dot lists them.",
            "W module `{module}` nie ma `{name}`. Sprawdź pisownię albo złóż to z istniejących funkcji; "
            "klawisz Tab po kropce pokazuje ich listę.",
        ),
    ),
    (
        "AttributeError: 'function' object has no attribute"
        r"|TypeError: (?:object of type 'function'|.*not 'function'|'function' object is not iterable)",
        "function_not_called",
        Text(
            "This line uses a function as if it were an array or an object that holds data. Check which "
            "parameter is which in `{signature}`; a function gives its value when it is called.",
            "Ten wiersz używa funkcji tak, jakby była tablicą albo obiektem z danymi. Sprawdź, czym jest "
            "każdy parametr w `{signature}`; funkcja daje wartość dopiero po wywołaniu.",
        ),
    ),
    (
        r"TypeError: (?:object of type '(?:numpy\.)?(?:float|int)\d*' has no len"
        r"|'(?:numpy\.)?(?:float|int)\d*' object (?:is not (?:iterable|subscriptable)|does not support item))"
        r"|TypeError: .* after \* must be an iterable, not (?:int|float)"
        r"|TypeError: cannot unpack non-iterable (?:int|float)"
        r"|IndexError: invalid index to scalar"
        r"|AttributeError: '(?:float|int)' object has no attribute 'shape'",
        "number_for_array",
        Text(
            "This line takes a single number for a list or an array: it indexes it, loops over it or asks "
            "for its size. Check what each parameter of `{signature}` holds; an element of a vector is a "
            "number.",
            "Ten wiersz traktuje pojedynczą liczbę jak listę lub tablicę: indeksuje ją, przechodzi po niej "
            "pętlą albo pyta o jej rozmiar. Sprawdź, co zawiera każdy parametr `{signature}`; element "
            "wektora jest liczbą.",
        ),
    ),
    (
        "ValueError: setting an array element with a sequence",
        "array_for_number",
        Text(
            "This line stores a whole array where one number fits. Indexing a matrix once, or looping over "
            "it, gives a row and not a number.",
            "Ten wiersz zapisuje całą tablicę tam, gdzie mieści się jedna liczba. Pojedynczy indeks macierzy "
            "albo pętla po niej daje wiersz, a nie liczbę.",
        ),
    ),
]


def detect_other_interface(evidence: Evidence) -> Finding | None:
    return match_exception(evidence.primary_failure, PATTERNS)
