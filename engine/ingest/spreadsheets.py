"""CSV and Excel files as documents."""

from engine.domain.blocks import Block
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.ingest.sheets import CSV_SUFFIXES, EXCEL_SUFFIXES, read_grids, unworked_formulas
from engine.ingest.spellings import with_plain_dates, with_plain_numbers
from engine.ingest.tables.structure import table_blocks

SHEET_SUFFIXES = (*CSV_SUFFIXES, *EXCEL_SUFFIXES)


def read_tables(file: File, _: OcrContext) -> Content:
    """Parses a CSV file, or each visible tab of a workbook, into its titles and its table."""
    blocks, unread, grids = list[Block](), list[str](), read_grids(file)
    if any(grid.unworked for grid in grids):
        raise unworked_formulas(file)
    for grid in grids:
        dated, unclear = with_plain_dates(grid.tidied())
        plain = with_plain_numbers(dated, file.name)
        blocks += table_blocks(plain, is_one_of_many=len(grids) > 1)
        unread += [
            f'The date "{cell}" in row {number} of {file.name} can be read two ways, and was kept '
            "as text: write the dates as YYYY-MM-DD."
            for number, cell in unclear[:1]
        ]
    is_titled = len(grids) == 1 and len(blocks) > 1 and not blocks[0].table
    return Content(blocks, blocks[0].text if is_titled else "", unread=unread)
