"""For MkDocs: the README is the site's home page, and its table of contents is the site's navigation."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parents[1]
OUTSIDE_DOCS = ("README.md", "CHANGELOG.md", "LICENSE", "examples/data/NOTICE.md")


def on_config(config: MkDocsConfig) -> None:
    """Each table under "The manual" is a section, which its first heading names. Each row starts with a page."""
    contents = (ROOT / "README.md").read_text("utf-8").partition("\n## The manual\n")[2]
    config.nav = [{"Home": "README.md"}]
    for section, rows in re.findall(r"^\| (.+?) \|.*\n\| ---.*\n((?:\|.*\n)+)", contents, re.M):
        pages = re.findall(r"^\| \[(.+?)\]\((.+?)\)", rows, re.M)
        config.nav.append({section: [{title: path.removeprefix("docs/")} for title, path in pages]})


def on_files(files: Files, config: MkDocsConfig) -> None:
    for name in OUTSIDE_DOCS:
        files.append(File.generated(config, name, abs_src_path=str(ROOT / name)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Links are written for the repository. On the site, the pages from outside docs/ lie beside those inside it."""
    if page.file.src_uri in OUTSIDE_DOCS:
        return markdown.replace("](docs/", "](").replace('src="docs/', 'src="')
    outside = "|".join(map(re.escape, OUTSIDE_DOCS))
    return re.sub(rf"\]\(\.\./((?:\.\./)*(?:{outside}))", r"](\1", markdown)
