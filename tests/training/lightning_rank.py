"""One of two ranks, which fits the manual's Lightning module and prints what it logged. `test_recipes.py` runs it."""

import json
import os
import re
import sys
from pathlib import Path

import lightning
import torch
import torchmetrics
from torch.utils.data import DataLoader, TensorDataset

import aurocs.torch

page, meeting_file = sys.argv[1:]
names = {}
exec(re.search(r"^```python\n(.*?)^```", Path(page).read_text(), re.M | re.S)[1], names)


class Watched(names["Classifier"]):
    def __init__(self):
        super().__init__(features=3)
        self.bounded = aurocs.torch.AUROC(max_points=1000)
        self.padded = torchmetrics.AUROC("binary")
        self.train_auc = aurocs.torch.AUROC()
        self.sanity_check = None

    def training_step(self, batch):
        self.train_auc(self.net(batch[0]), batch[1], batch[2])
        self.log("train_auc", self.train_auc, on_step=True, on_epoch=True)
        return super().training_step(batch)

    def validation_step(self, batch):
        super().validation_step(batch)
        self.bounded.update(self.net(batch[0]), batch[1], batch[2])
        self.padded.update(self.net(batch[0])[:, 0].sigmoid(), batch[1])
        self.log_dict({"bounded": self.bounded, "padded": self.padded})

    def on_validation_epoch_end(self):
        if self.trainer.sanity_checking:
            self.sanity_check = self.val_metrics["val_auc"].compute().item()
        else:
            curve = self.val_metrics["val_ap"].result()
            self.rows = curve.positives + curve.negatives


# The ranks meet through a file, since the usual store would listen on every interface.
rank = int(os.environ["LOCAL_RANK"])
torch.distributed.init_process_group("gloo", init_method=Path(meeting_file).as_uri(), rank=rank, world_size=2)
torch.manual_seed(0)
y = (torch.rand(101) < 0.4).long()
y[:16] = 0  # so that the sanity check sees one class
x = torch.randn(101, 3) + 0.6 * y[:, None]
loader = DataLoader(TensorDataset(x, y, torch.arange(101)), batch_size=4)
model = Watched()
trainer = lightning.Trainer(
    accelerator="cpu", devices=2, strategy="ddp", max_epochs=2, logger=False, enable_progress_bar=False
)
trainer.fit(model, loader, loader)

on_one_rank = aurocs.torch.AUROC()
if rank == 0:
    on_one_rank.update(model.net(x), y)
found = {name: value.item() for name, value in trainer.callback_metrics.items()}
found |= {"sanity_check": model.sanity_check, "rows": model.rows, "on_one_rank": on_one_rank.compute().item()}
print(json.dumps(found | {"labels": y.tolist(), "scores": model.net(x)[:, 0].tolist()}))
torch.distributed.destroy_process_group()
