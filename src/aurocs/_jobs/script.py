"""A job as a Python program."""

from collections.abc import Mapping

from aurocs._base.checks import given
from aurocs._base.results import Savable
from aurocs._jobs.calls import Call, as_python
from aurocs._jobs.job import Job, is_picture


def as_script(job: Job, call: Call[Savable], shown_paths: Mapping[str, str]) -> str:
    def arguments(*values: str, **keywords: object) -> str:
        named = [f"{name}={as_python(value, shown_paths)}" for name, value in given(**keywords).items()]
        return ", ".join([*values, *named])

    lines = [f"result = {as_python(call, shown_paths)}"]
    imports = ["import pathlib\n"] if "pathlib.Path(" in lines[0] else []
    shown = job.presentation()
    for path in job.output:
        if is_picture(path):
            if shown["font_size"] is not None:
                imports.append("import matplotlib")
                lines.append(f"matplotlib.rcParams['font.size'] = {shown['font_size']}")
            plot = f"result.plot({arguments(**shown.get('plot', {}))})"
            size = {name: shown[name] for name in ("width", "height", "dpi")}
            lines.append(f"aurocs.save_figure({arguments(plot, repr(path), **size)})")
        else:
            title_block = {"template": job.template, "author": job.author, "date": job.date and str(job.date)}
            lines.append(f"result.save({arguments(repr(path), digits=shown.get('digits'), **title_block)})")
    return "\n".join([*imports, "import aurocs\n", *lines])
