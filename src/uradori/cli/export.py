"""`uradori export` and `uradori import`."""

from typing import TYPE_CHECKING, Any

import click

from uradori.cli.options import Shared, shared_options
from uradori.cli.output import show, show_json, styled

if TYPE_CHECKING:
    from uradori.bundles.contents import Contents

_MOST_LISTED = 40


@click.command(short_help="Write a bundle of the record, its plain files, or a Dig or Report as a document.")
@click.argument("file", required=False)
@click.option(
    "--of", "ref", metavar="DIG_ID|REF", help="What to export. Default: the project, or its last Dig or Report."
)
@click.option("--style", metavar="NAME|FILE", help="A CSL style. Default: ieee, or sist02 in Japanese.")
@click.option("--files", "folder", metavar="DIR", help="Write the newest version of each artifact as a plain file.")
@click.option("--list", "only_list", is_flag=True, help="List a bundle's contents and size, and write nothing.")
@click.option("--without-messages", is_flag=True, help="Leave the conversations out of a bundle.")
@click.option("--without-sources", is_flag=True, help="Leave out the kept originals, and the messages that quote them.")
@click.option("--without", metavar="NAME|SHA256", multiple=True, help="Leave out this source or input. Repeatable.")
@shared_options
def export(
    shared: Shared,
    file: str | None,
    ref: str | None,
    style: str | None,
    folder: str | None,
    only_list: bool,
    **leaving: Any,
) -> None:
    """Write FILE, whose ending chooses the format: .zip for a bundle; .md, .html, .docx, .pdf, .bib or .ris."""
    from pathlib import Path

    if bool(file or only_list) == bool(folder):
        raise click.UsageError("Give a FILE, or --files DIR.")
    is_bundle = not folder and (not file or file.lower().endswith(".zip"))
    if not is_bundle and (only_list or any(leaving.values())):
        raise click.UsageError("--list and --without go with a bundle, whose name ends in .zip.")
    if file and not is_bundle:
        return _paper(shared, file, ref, style)
    from uradori.bundles import contents, writing

    with shared.open_project() as project:
        choice = contents.Choice(
            of=contents.version_for(project, ref) if ref else None, session=shared.session, **leaving
        )
        if folder:
            written = [str(each) for each in writing.export_files(project, choice, Path(folder))]
            return (
                show_json({"files": written}) if shared.as_json else show(styled(f"Wrote {each}") for each in written)
            )
        if only_list:
            _list(shared, found := contents.contents_of(project, choice), None)
        else:
            found = writing.export(project, choice, Path(file or ""), lambda found: _list(shared, found, _MOST_LISTED))
    if shared.as_json:
        return show_json(found.summary() | {"file": None if only_list else file})
    return show([] if only_list else [styled(f"Wrote {file}.")])


def _list(shared: Shared, contents: "Contents", most: int | None) -> None:
    own = contents.summary()
    lines = [
        f"Project {own['project']}: {len(own['sessions'])} session(s), {own['versions']} version(s), "
        f"{own['messages']} message(s), {own['size']:,} bytes before compression."
    ]
    lines += [f"{each['size']:>14,}  {each['path']}" for each in own["files"][:most]]
    lines += (
        [f"… and {len(own['files']) - most} more, which --list shows."] if most and len(own["files"]) > most else []
    )
    lines += [f"Left out: {', '.join(own['left_out'])}."] * bool(own["left_out"])
    click.echo("\n".join(map(styled, lines)), err=shared.as_json)


@click.command("import", short_help="Take in a bundle that `export` wrote.")
@click.argument("file")
@click.option("--trust", is_flag=True, help="Take its evidence, statuses and sign-offs as your own.")
@shared_options
def import_file(shared: Shared, file: str, trust: bool) -> None:
    """Verify FILE, and add it to the record under its own project's name. Nothing in it is run."""
    from dataclasses import asdict
    from pathlib import Path

    from uradori.bundles.reading import import_bundle
    from uradori.cli.progress import watching
    from uradori.core.settings import data_folder

    with watching() as progress:
        progress(f"Verifying and importing {file}", 0, 0)
        done = import_bundle(Path(file), data_folder(shared.data_dir), trust)
    lines = [
        f"Project {done.project}, session(s) {', '.join(done.sessions)}: "
        f"{done.new_versions} of {done.versions} version(s) are new."
    ]
    lines += [
        "Its statuses are the sender's. Its evidence verifies nothing until it is downloaded again or re-run."
    ] * (not trust)
    show_json(asdict(done)) if shared.as_json else show(map(styled, lines))


def _paper(shared: Shared, file: str, ref: str | None, style: str | None) -> None:
    from pathlib import Path

    from uradori.export import paper
    from uradori.research.result import chosen, result_of

    with shared.open_project() as project:
        version, dossier = chosen(project, ref)
        paper.export(project, dossier, Path(file), style)
    still, is_signed = result_of(version, dossier).open, dossier.sign_off is not None and not dossier.imported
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
