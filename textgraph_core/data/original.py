"""The user's table as it was, so that it can be given back whole."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from textgraph_core.storage import write_record


class Sheet(BaseModel):
    """Where one part of the table stands in its workbook."""

    title: str
    heading_row: int | None
    columns: dict[str, int]  # by name, from 0
    prefix: str = ""  # of its rows' places

    def row_of(self, place: str) -> int | None:
        start = f"{self.prefix}row "
        return int(place.removeprefix(start)) if place.startswith(start) else None


class Plan(BaseModel):
    heading: str | None  # the place of the row that names the columns
    columns: dict[str, int]  # by name, from 0
    sheets: list[Sheet] = []


@dataclass(frozen=True, eq=False)
class Original:
    grid: pd.DataFrame  # every row as text, by its place: titles, the heading and totals too
    plan: Plan
    workbook: bytes | None = None  # the file, if it is a workbook

    def save(self, folder: Path) -> None:
        write_record(folder / "plan.json", self.plan)
        self.grid.rename(columns=str).to_parquet(
            folder / "grid.parquet", index=True, compression="zstd", write_page_checksum=True
        )
        if self.workbook:
            (folder / "workbook").write_bytes(self.workbook)

    @staticmethod
    def load(folder: Path) -> "Original":
        grid = pd.read_parquet(folder / "grid.parquet", page_checksum_verification=True)
        plan = Plan.model_validate_json((folder / "plan.json").read_bytes())
        workbook = (folder / "workbook").read_bytes() if plan.sheets else None
        return Original(grid.rename(columns=int), plan, workbook)
