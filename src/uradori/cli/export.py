"""`uradori export`."""

import click

from uradori.cli.options import Shared, shared_options
from uradori.cli.output import show, show_json, styled


@click.command(short_help="Write a Dig or a Report as Markdown, HTML, DOCX, PDF, BibTeX or RIS.")
@click.argument("file")
@click.option("--of", "ref", metavar="DIG_ID|REF", help="What to export. Default: the project's last Dig or Report.")
@click.option("--style", metavar="NAME|FILE", help="A CSL style. Default: ieee, or sist02 in Japanese.")
@shared_options
def export(shared: Shared, file: str, ref: str | None, style: str | None) -> None:
    """Write FILE, whose ending chooses the format: .md, .html, .docx, .pdf, .bib or .ris."""
    from pathlib import Path

    from uradori.export import paper
    from uradori.research.result import chosen, result_of

    with shared.open_project() as project:
        version, dossier = chosen(project, ref)
        paper.export(project, dossier, Path(file), style)
    still, is_signed = result_of(version, dossier).open, dossier.sign_off is not None
    if shared.as_json:
        show_json(
            {"file": file, "level": dossier.level, "signed": is_signed, "open": still, "artifact": version._asdict()}
        )
    else:
        show(
            [
                styled(
                    f"Wrote {file} from {version.ref}: {'signed off' if is_signed else f'unsigned, {len(still)} open'}."
                )
            ]
        )
