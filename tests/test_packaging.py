import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_package_in_the_tree_is_listed_for_the_wheel():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    in_tree = {
        ".".join(["pagelift", *module.parent.relative_to(ROOT).parts])
        for folder in setuptools["package-dir"].values()
        for module in (ROOT / folder).rglob("*.py")
    }
    assert in_tree == set(setuptools["packages"])
