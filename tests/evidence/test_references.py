import json
import random
from collections import Counter

import pytest
from loopback_site import Answer
from web_pages import crossref_work, pdf, redirect, register

import uradori
from uradori.sources.fields import plain

TITLE = "Tidal delays on short ferry routes in winter"
APA = f"Alpha, A., & Beta, B. (2021). {TITLE}. Journal of Harbour Studies, 12(3), 45–67. https://doi.org/10.5555/tide.7"


def citation(entry):
    [claim] = uradori.check_text(f"Tides matter [1].\n\n## References\n\n[1] {entry}\n").claims
    return claim


def styles(work, doi):
    """The ways in which people write one record."""
    people = [(plain(p.get("family") or p.get("name")), plain(p.get("given"))) for p in work.get("author", [])]
    title, year = plain(work["title"][0]), work["published"]["date-parts"][0][0]
    journal = plain((work.get("container-title") or [work.get("publisher")])[0])
    volume, pages = work.get("volume", ""), work.get("page", "")

    def byline(form, most, joint=", "):
        written = [
            form.format(family=family, given=given, bare="".join(initials), dotted=" ".join(f"{i}." for i in initials))
            for family, given in people[:most]
            for initials in [[part[0] for part in given.replace(".", " ").split()]]
        ]
        return joint.join(each.strip(" ,") for each in written) + " et al." * (len(people) > most)

    link, dotted = f"https://doi.org/{doi}", "{family}, {dotted}"
    return {
        "apa": f"{byline(dotted, 20)} ({year}). {title}. *{journal}*, {volume}, {pages}. {link}",
        "vancouver": f"{byline('{family} {bare}', 6)}. {title}. {journal}. {year};{volume}:{pages}. doi:{doi}",
        "ieee": f'{byline("{dotted} {family}", 6)}, "{title}," {journal}, vol. {volume}, {year}, doi: {doi}.',
        "chicago": f"{byline('{given} {family}', 10)}. {year}. “{title}.” {journal} {volume}: {pages}. {link}.",
        "harvard": f"{byline(dotted, 3)} ({year}) '{title}', {journal}, {volume}, pp. {pages}. Available at: {link}.",
        "mla": f"{byline('{family}, {given}', 1)}. “{title}.” {journal}, vol. {volume}, {year}, doi:{doi}.",
        "nature": f"{byline(dotted, 5)} {title}. {journal} {volume}, {pages} ({year}). {doi}",
    }


@pytest.mark.corpus
@pytest.mark.parametrize("case", ["right", "exchanged", "down"])
@pytest.mark.parametrize("count", [60, pytest.param(None, marks=pytest.mark.slow)])
def test_real_references_in_seven_styles(site, corpus, case, count):
    works = [json.loads(line) for line in (corpus / "crossref-works.jsonl").read_text().splitlines()]
    register(site, *works)
    if case == "down":
        site.routes = {"/*": Answer("", 503)}
    random.Random(0).shuffle(works)
    works = works[:count]
    dois = [work["DOI"] for work in (works[1:] + works[:1] if case == "exchanged" else works)]
    entries = [entry for work, doi in zip(works, dois, strict=True) for entry in styles(work, doi).values()]
    claims = uradori.check_text("## References\n\n" + "\n".join(f"- {entry}" for entry in entries)).claims
    found = Counter(str(claim.status) for claim in claims if claim.kind == "citation")
    print(case, len(entries), dict(found))
    wanted, share = {"right": ("verified", 0.98), "exchanged": ("contradicted", 0.99), "down": ("unverified", 1)}[case]
    assert found[wanted] >= share * len(entries) and set(found) <= {wanted, "unverified"}


@pytest.mark.parametrize("down", [Answer("", 429), Answer("", 503), "<html>Sign in to this network</html>"])
@pytest.mark.parametrize("services", [["crossref"], ["doi"], ["crossref", "doi", "datacite", "jalc"]])
def test_a_registry_that_is_down_contradicts_nothing(site, down, services):
    site.routes |= {f"/{name}/*": down for name in services}
    claim = citation(APA)
    assert (claim.status, claim.reason) == ("unverified", "source-unavailable")


def test_a_registered_work_is_verified_with_the_registrys_words(site):
    register(site, crossref_work())
    claim = citation(APA)
    assert (claim.reason, claim.evidence[0].excerpt, claim.evidence[0].publisher) == ("registered", TITLE, "Crossref")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (TITLE, TITLE.upper(), "registered"),
        (f"{TITLE}. Journal of Harbour Studies, 12(3), 45–67", "J. Harb. Stud. 12, 45", "registered"),
        ("2021", "2022", "registered"),
        (
            f"{TITLE}. Journal of Harbour Studies, 12(3), 45–67",
            "Fuel and island living. Isles, 2(1), 9",
            "different-work",
        ),
        (TITLE, "Fuel prices and the cost of island living", "other-source"),
        ("Alpha, A., & Beta, B.", "Gamma, C., & Delta, D.", "different-work"),
        ("Beta, B.", "Delta, D.", "other-source"),
        ("Alpha, A., & ", "", "other-source"),
        ("Journal of Harbour Studies, 12(3), 45–67", "arXiv", "other-source"),
        (TITLE, f"Spring tides at night. In {TITLE}", "other-source"),
        ("2021", "2012", "other-source"),
        ("12(3)", "21(3)", "other-source"),
        ("45–67", "145–167", "other-source"),
        ("winter", "summer", "other-source"),
        ("short", "long", "other-source"),
        (TITLE, f"Correction: {TITLE}", "other-source"),
        (TITLE, f"{TITLE}: a second look", "other-source"),
        (TITLE, "冬季の短距離航路における潮汐による遅延", "other-source"),
    ],
)
def test_an_entry_is_verified_only_as_the_registry_has_it(site, old, new, reason):
    register(site, crossref_work())
    assert citation(APA.replace(old, new)).reason == reason


def test_a_doi_is_false_only_on_the_word_of_doi_org(site):
    site.routes["/doi/api/handles/*"] = Answer({"responseCode": 100}, 404)
    assert citation(APA).reason == "no-such-doi"
    site.routes |= {"/doi/api/handles/*": {"responseCode": 1}, "/doi/ra/*": [{"RA": "mEDRA"}]}
    claim = citation(APA)
    assert claim.status == "unverified" and "mEDRA" in claim.note


@pytest.mark.parametrize(
    "ending", ["https://doi.org/10.5555/tide. 7", "doi:10.5555/ti-\nde.7", "{site}/10.5555/tide.7v1.full"]
)
def test_a_doi_that_may_have_been_misread_is_not_called_false(site, ending):
    assert citation(APA.replace("https://doi.org/10.5555/tide.7", ending.format(site=site.url))).status == "unverified"


def test_a_doi_with_angle_brackets_is_read_whole(site):
    doi = "10.5555/(SICI)1097-0258(19980430)17:8<857::AID-SIM777>3.0.CO;2-E"
    register(site, crossref_work(doi))
    assert citation(APA.replace("https://doi.org/10.5555/tide.7", f"doi:{doi}.")).reason == "registered"


NOTICE = {"DOI": "10.5555/notice", "type": "retraction", "updated": {"date-parts": [[2023, 2, 6]]}}


def test_retraction_is_read_from_updated_by_and_not_from_the_notice(site):
    register(site, crossref_work(**{"updated-by": [NOTICE | {"type": "correction"}, NOTICE]}))
    claim = citation(APA)
    assert claim.reason == "retracted" and "2023-02-06, 10.5555/notice" in claim.note
    register(site, crossref_work(**{"update-to": [NOTICE]}))
    assert citation(APA).reason == "registered"


def test_a_retracted_work_is_contradicted_even_when_it_is_in_hand(site, tmp_path):
    register(site, crossref_work(title=f"RETRACTED: {TITLE}"))
    (tmp_path / "tide.md").write_text(f"# {TITLE}\n\nA. Alpha, B. Beta\n\nThe survey covered 412 crossings.\n")
    claims = uradori.check_text(f"The survey covered 412 crossings [1].\n\n[1] {APA}", tmp_path).claims
    assert [claim.reason for claim in claims] == ["exact", "retracted"]


@pytest.mark.corpus
def test_a_recorded_correction_is_noted_and_is_no_retraction(site, corpus):
    site.routes["/crossref/works/*"] = (corpus / "recorded/crossref/work_with_correction.json").read_bytes()
    claim = citation("https://doi.org/10.1371/journal.pone.0033693")
    assert claim.reason == "registered" and "correction" in claim.note


@pytest.mark.corpus
@pytest.mark.parametrize("file", ["arxiv_preprint", "zenodo_software", "figshare_dataset"])
def test_recorded_datacite_records_verify(site, corpus, file):
    reply = json.loads((corpus / f"recorded/datacite/{file}.json").read_text())
    work = reply["data"]["attributes"]
    site.routes |= {"/datacite/dois/*": reply, "/doi/ra/*": [{"RA": "DataCite"}]}
    entry = (
        f"{work['creators'][0]['name']} ({work['publicationYear']}). {work['titles'][0]['title']}. doi:{work['doi']}"
    )
    assert citation(entry).reason == "registered"


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("甲野一郎・乙野花子（2020）「離島航路の欠航と住民生活」『港湾研究』12巻, 45-67頁.", "registered"),
        ("甲野一郎：離島航路の欠航と住民生活，港湾研究，2020．", "registered"),
        ("Kono, I. (2020). Cancelled sailings and island life. Harbour Studies.", "registered"),
        ("丙野次郎（2020）「山間部の路線バスと高齢者の通院」『交通研究』3巻.", "different-work"),
    ],
)
def test_a_japanese_work_is_found_in_jalc_in_either_script(site, entry, reason):
    """The reply is written from JaLC's documented format."""
    names = [[("ja", "甲野", "一郎"), ("en", "Kono", "Ichiro")], [("ja", "乙野", "花子")]]
    work = {
        "doi": "10.55555/kowan.12",
        "title_list": [
            {"lang": "en", "title": "Cancelled sailings and island life"},
            {"lang": "ja", "title": "離島航路の欠航と住民生活"},
        ],
        "creator_list": [
            {"names": [dict(zip(("lang", "last_name", "first_name"), n, strict=True)) for n in each]} for each in names
        ],
        "publication_date": {"publication_year": "2020"},
    }
    site.routes |= {"/jalc/dois/10.55555/kowan.12": {"data": work}, "/doi/ra/*": [{"RA": "JaLC"}]}
    assert citation(f"{entry} https://doi.org/10.55555/kowan.12").reason == reason


def test_an_entry_without_a_doi_does_not_take_its_neighbours(site):
    register(site, crossref_work())
    site.routes["/crossref/works"] = {"message": {"items": [crossref_work()]}}
    draft = f"Tides [1] and fuel [2].\n\n[1] Gamma, C. (2019). Fuel prices and island living. Isles.\n[2] {APA}"
    assert [claim.reason for claim in uradori.check_text(draft).claims] == ["source-unavailable", "registered"]


def test_an_entry_without_a_doi_is_found_by_its_words(site):
    site.routes["/crossref/works"] = {
        "message": {"items": [crossref_work("10.5555/x", "Fuel prices"), crossref_work()]}
    }
    assert citation(APA.partition(" https")[0]).reason == "registered"


def test_another_works_doi_verifies_no_number(site):
    register(site, crossref_work(title="Fuel prices and the cost of island living", volume="2"))
    site.routes |= {
        "/doi/10.5555/tide.7": redirect("/it.pdf"),
        "/it.pdf": pdf("The survey covered 412 crossings."),
    }
    claims = uradori.check_text(f"The survey covered 412 crossings [1].\n\n[1] {APA}").claims
    assert [claim.reason for claim in claims] == ["source-unavailable", "different-work"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Alpha et al., 2021", "registered"),
        ("a recent study", "registered"),
        (TITLE.title(), "registered"),
        ("Gamma et al., 2021", "other-source"),
        ("Alpha (2009)", "other-source"),
        ("Fuel Prices and the Cost of Island Living", "other-source"),
    ],
)
def test_a_links_words_are_held_to_its_doi_when_they_name_a_work(site, words, reason):
    register(site, crossref_work())
    claims = uradori.check_text(f"Tides matter, as [{words}](https://doi.org/10.5555/tide.7) shows.").claims
    assert [claim.reason for claim in claims if claim.kind == "citation"] == [reason]
