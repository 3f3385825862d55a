"""Drawing one edition's folder, with its PDF made on another core."""

import multiprocessing
from pathlib import Path

from reporter.config import Tracker
from reporter.edition import Edition
from reporter.parallel import meanwhile, share_out
from reporter.render.pdf import NO_PANGO, can_make_pdf, finish_pdf


def render_edition(
    edition: Edition, tracker: Tracker, folder: Path, pdf_later: bool = False
) -> list[str]:
    """Write everything of `edition` into `folder`, and return any warnings.

    The PDF takes longer than all the rest. With `pdf_later`, it is left for `finish_pdf`.
    """
    if pdf_later:
        from reporter.render.edition_files import edition_files

        with edition_files(edition, tracker, folder) as files:
            share_out(files.tasks())
            return files.warnings

    printed = multiprocessing.Event()

    def make_pdf() -> bool:
        if possible := can_make_pdf():
            printed.wait()
            finish_pdf(folder)
        return possible

    # WeasyPrint loads there while matplotlib loads here, which is why this import is late.
    with meanwhile(make_pdf) as made_pdf:
        from reporter.render.edition_files import edition_files

        with edition_files(edition, tracker, folder) as files:
            printed.set()
            for task in files.tasks():
                task()
            if made_pdf():
                return files.warnings
            files.withdraw_pdf()
            return [*files.warnings, NO_PANGO]
