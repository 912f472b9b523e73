"""e-Stat: the files of Japan's official statistics."""

from collections.abc import Iterator

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError
from uradori.core.works import Description, Lead
from uradori.sources.fields import day, listed, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service("estat", "e-Stat", "https://api.e-stat.go.jp/rest/3.0/app", 1, "ESTAT_APP_ID")
_NO_HITS, _BAD_KEY = 1, 100


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    asked = {"appId": SERVICE.key, "searchWord": " AND ".join(query.split()), "limit": str(limit)}
    reply = SERVICE.ask_json("/json/getDataCatalog", asked, seconds=seconds)["GET_DATA_CATALOG"]
    if (status := int(reply["RESULT"]["STATUS"])) == _NO_HITS:
        return
    if status >= _BAD_KEY:
        reason = Obstacle.FORBIDDEN if status == _BAD_KEY else Obstacle.SERVER_ERROR
        raise UnreachedError(f"e-Stat refused the search (status {status}). Check ESTAT_APP_ID.", reason)
    for entry in listed(reply["DATA_CATALOG_LIST_INF"]["DATA_CATALOG_INF"]):
        dataset = entry["DATASET"]
        for file in listed(entry.get("RESOURCES", {}).get("RESOURCE")):
            if "DB" not in file.get("FORMAT", ""):  # a database's viewer, not a file
                description = Description(
                    title=plain(f"{dataset['TITLE']['NAME']} {file['TITLE']['NAME']}"),
                    date=day(file.get("RELEASE_DATE")),
                    publisher=plain(dataset.get("ORGANIZATION", {}).get("$")),
                    container="e-Stat",
                    type="dataset",
                )
                yield Lead(file["URL"], description)


ENGINE = Engine(SERVICE, find, needs=SERVICE.key_variable, is_japanese=True)
