"""Seeded chapter 2 notebooks with the habits of real Jupyter users."""

from dataclasses import dataclass, field
from random import Random
from textwrap import indent

from tests.support.submissions import NotebookBuilder

# Each makes `{exp}` available: the cells, the expression that calls it, and the files submitted beside it.
EXP_PROVIDERS = [
    ([], "np.exp", {}),
    (["from numpy import exp as e_to"], "e_to", {}),
    (["from pylab import *"], "exp", {}),
    (["%pylab inline"], "exp", {}),
    (["E = %time np.e", "power = lambda x: E ** (1.0 * x)"], "power", {}),
    (["%%writefile mymath.py\nfrom numpy import exp", "import mymath"], "mymath.exp", {}),
    (["from tools import exp"], "exp", {"tools.py": "from numpy import exp"}),
    (["%run tools.py"], "my_exp", {"tools.py": "import numpy\nmy_exp = numpy.exp"}),
    (["import ipywidgets as w\nk = w.FloatSlider(1.0)\nk"], "(lambda x: np.exp(k.value * x))", {}),
    (["TABLE = {}\ndef fill(t):\n    t['f'] = np.exp", "fill(TABLE)"], "TABLE['f']", {}),
    (["np.save('k.npy', 1.0)", "k = np.load('k.npy')"], "(lambda x: np.exp(k * x))", {}),
    (["import json\nk = json.load(open('k.json'))"], "(lambda x: np.exp(k * x))", {"k.json": "1.0"}),
    (["class Math:\n    f = staticmethod(np.exp)", "m = Math()"], "m.f", {}),
    (["np.exp", "previous = _"], "previous", {}),
    (["exec('g = np.exp')"], "g", {}),
    (["import asyncio\nasync def load():\n    return np.exp\ng = await load()"], "g", {}),
    (["try:\n    import jax.numpy as xp\nexcept ImportError:\n    xp = np"], "xp.exp", {}),
    (
        ["import matplotlib.pyplot as plt\nk = plt.plot([1.0])[0].get_ydata()[0]"],
        "(lambda x: np.exp(k * x))",
        {},
    ),
]
SIGMOID_BODIES = [
    *["return 1 / (1 + {exp}(-z))"] * 3,
    "t = {exp}(-np.abs(z))\nreturn np.where(z >= 0, 1, t) / (1 + t)",
    "return {exp}(z) / (1 + {exp}(z))",
    "return 1 / (1 + {exp}(z))",
    "raise NotImplementedError()\nreturn 1 / (1 + {exp}(-z))",
    "from scipy.special import expit\nreturn [expit][0](z)",
]
DERIVATIVE_BODIES = [
    *["return sigmoid(z) * (1 - sigmoid(z))"] * 2,
    "a = your('sigmoid')(z)\nreturn a * (1 - a)",
    "return 0.5 / (1 + np.cosh(z))",
    "return z * (1 - z)",
]
CELL_PREFIXES = [
    "",
    "",
    "",
    "%%time\n",
    "%%capture\n",
    "%%capture\n%%time\n",
    "%matplotlib inline\n",
    "np.exp?\n",
]
BODY_PREFIXES = ["", "", "", "print(z)\n", "display(z)\n", "import warnings\nwarnings.warn('careful')\n"]
UNRELATED_CELLS = [
    "!echo hello",
    "%env GREETING=hello",
    "%who",
    "%timeit -n1 -r1 np.ones(3)",
    "%load_ext autoreload\n%autoreload 2",
    "%%html\n<b>notes</b>",
    "%%bash\necho hello",
    "import a_library_that_nobody_has",
    "undefined_name + 1",
    "this is not Python",
    "z = np.linspace(-5, 5)\nimport matplotlib.pyplot as plt\nplt.plot(z)\nplt.savefig('a.png')",
    "from ipywidgets import interact\n@interact(x=(0, 3))\ndef show(x):\n    print(x)",
    "from IPython.display import *\ndisplay(Markdown('notes'))",
    "open('notes.txt', 'w').write('notes')",
    "np.seterr(all='raise')\nnp.set_printoptions(precision=2)",
    "import os\nos.makedirs('out', exist_ok=True)",
]
CELLS_BELOW_CHECKS = [
    "sigmoid = sigmoid(np.arange(3))",
    "del sigmoid_derivative",
    "np = None",
    "print(sigmoid(np.arange(3)))",
    "from scipy.special import expit as sigmoid",
    "%reset -f",
    "k = 5",
]


@dataclass
class MessyNotebook:
    notebook: NotebookBuilder
    files: dict[str, str] = field(default_factory=dict)


def build_messy_notebook(blank, seed):
    random = Random(seed)
    provider_cells, exp_expression, files = random.choice(EXP_PROVIDERS)

    def build_answer(name, bodies):
        body = random.choice(BODY_PREFIXES) + random.choice(bodies).replace("{exp}", exp_expression)
        return f"{random.choice(CELL_PREFIXES)}def {name}(z):\n{indent(body, '    ')}"

    notebook = blank.copy().set_sources(
        sigmoid_derivative=build_answer("sigmoid_derivative", DERIVATIVE_BODIES)
    )
    sigmoid = build_answer("sigmoid", SIGMOID_BODIES)
    match random.choice(["in its cell", "in its cell", "in a new cell", "by an alias"]):
        case "in its cell":
            notebook.set_sources(sigmoid=sigmoid)
        case "in a new cell":
            notebook.add_cells(sigmoid, after="sigmoid")
        case "by an alias":
            notebook.add_cells(sigmoid.replace("def sigmoid", "def logistic"), before="sigmoid")
            notebook.set_sources(sigmoid="sigmoid = logistic")
    notebook.add_cells(*provider_cells, after="setup")
    for source in random.sample(UNRELATED_CELLS, random.randint(1, 4)):
        notebook.add_cells(
            source, before=random.choice(["sigmoid", "sigmoid_check", "sigmoid_derivative", "written"])
        )
    notebook.add_cells(*random.sample(CELLS_BELOW_CHECKS, random.randint(0, 2)))
    return MessyNotebook(notebook, files)
