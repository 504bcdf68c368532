"""What `threshold` writes."""

from dataclasses import replace

from aurocs._documents.blocks import Chapter, Document
from aurocs._evaluation.thresholds import Thresholds
from aurocs._present import group_rates, lending, thresholds
from aurocs._present.curves import explorer_section
from aurocs._present.section import Context, document_of
from aurocs._present.write_up import Content, WriteUp


class ThresholdsWriteUp(WriteUp[Thresholds]):
    def write(self) -> Document:
        result = self.result
        context = Context(result.models, result.study)
        shown = (
            thresholds.section(context) if result.study.audience is None else lending.section(context, result.swap_sets)
        )
        return document_of(
            f"The {context.words.threshold} of {', '.join(result)}", "", [shown, group_rates.section(context)]
        )

    @property
    def saved_document(self) -> Document:
        """A page also gets the explorer, ahead of the methods."""
        document = self.with_warnings(self.document)
        explorer = explorer_section(Context(self.result.models, self.result.study))
        chapters = [*document.chapters, Chapter("explorer", explorer.title, explorer.blocks)]
        return replace(document, chapters=sorted(chapters, key=lambda chapter: chapter.name == "methods"))

    def content(self) -> Content:
        is_for_lender = self.result.study.audience is not None
        models = []
        for model in self.result.models:
            assert model.decision is not None
            resampled = model.decision.bootstrap and model.decision.bootstrap.to_dict()
            content = {**model.description.to_dict(), "threshold": model.decision}
            content["bootstrap"] = resampled and {
                name: value for name, value in resampled.items() if name != "apparent"
            }
            if model.group_rates is not None:
                content["group_rates"] = model.group_rates
            models.append({**content, "cutoff": model.strategy} if is_for_lender else content)
        return {"models": models, "swap_sets": self.result.swap_sets} if is_for_lender else {"models": models}
