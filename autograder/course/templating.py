"""The Jinja settings that every page shares."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from actlab.language import get_language, localize_text


def create_template_environment(*packages: str) -> Environment:
    """Load each template from the first of `packages` that has it."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(localize_text=localize_text, get_language=get_language)
    return environment
