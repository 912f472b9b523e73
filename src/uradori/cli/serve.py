"""`uradori serve`."""

import click

from uradori.cli.options import Shared, shared_options


@click.command(short_help="Open the workbench in the browser.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8765, or else any free one.")
@shared_options
def serve(shared: Shared, port: int | None) -> None:
    """Serve all of uradori on this machine alone, and print its address with the token."""
    import json
    import os

    from uradori.web.server import listen, run
    from uradori.web.site import Site

    # As variables, so that workers and the settings page have them too.
    os.environ.update({"URADORI_MODEL": shared.model} if shared.model else {})
    os.environ.update({"URADORI_OFFLINE": "1"} if shared.offline else {})
    with shared.open_project() as project:
        site = Site(project.folder, project.name, shared.session)
    with listen(port) as socket:
        url = f"http://127.0.0.1:{socket.getsockname()[1]}/?token={site.token}"
        run(site, socket, lambda: click.echo(json.dumps({"url": url}) if shared.as_json else url))
