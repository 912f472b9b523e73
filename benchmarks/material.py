"""Made-up reports, and drafts about them."""

import random
import re
import textwrap

from reportlab.pdfgen.canvas import Canvas

_MEASURES = ("passengers", "vehicles", "parcels", "bicycles", "visitors", "containers")
_FILLER = (
    "The board reviewed the timetable with the operators and the local councils. Maintenance of the piers went on "
    "through the winter, and the crews were trained on the new safety equipment. Several residents asked for earlier "
    "sailings, which the planning office will weigh against the cost of fuel and the hours of the staff. "
)


def facts(count, seed=0):
    chance = random.Random(seed)

    def name():
        return "".join(chance.choice("bdgklmnprstv") + chance.choice("aeiou") for _ in range(4)).title()

    return [
        f"The {name()} route carried {chance.randrange(1000, 999_999):,} {chance.choice(_MEASURES)}."
        for _ in range(count)
    ]


def write_pdfs(folder, files, pages):
    """About 500 words and five figures to a page. Gives the sentences with figures."""
    stated = facts(files * pages * 5)
    waiting = iter(stated)
    for number in range(files):
        canvas = Canvas(str(folder / f"report-{number}.pdf"))
        for _ in range(pages):
            text = canvas.beginText(60, 790)
            text.setFont("Helvetica", 10)
            for _ in range(5):
                text.textLines([*textwrap.wrap(f"{_FILLER}{next(waiting)} {_FILLER}", 100), ""])
            canvas.drawText(text)
            canvas.showPage()
        canvas.save()
    return stated


def sentences_in(pdfs):
    """Those of real PDFs that have one figure."""
    import pypdfium2

    text = " ".join(
        " ".join(page.get_textpage().get_text_range().split()) for each in pdfs for page in pypdfium2.PdfDocument(each)
    )
    return re.findall(r"(?<=\. )[A-Z][a-z][A-Za-z ,]{25,120} \d[\d,.]*%? [a-z][A-Za-z ,]{5,80}\.", text)


def draft_of(sentences, count):
    return "\n\n".join(random.Random(1).sample(sentences, min(count, len(sentences))))
