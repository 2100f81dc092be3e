"""A small web about invented lighthouses: four sites, two disputes, a PDF and some prose."""

from support.pdf import pdf_of

# Name, keeper, height in metres, year built, coast.
LIGHTS = [
    ("Alder Point", "Ingrid Halvorsen", 31, 1858, "Norland"),
    ("Brännö Rock", "Tobias Wren", 44, 1871, "Westmark"),
    ("Cobble Head", "Maren Oakes", 9, 1902, "Norland"),
    ("Dunmore Ness", "Felix Arden", 52, 1833, "Sudland"),
    ("Eider Skerry", "Ruth Calloway", 27, 1889, "Westmark"),
    ("Fulmar Cliff", "Anders Pike", 63, 1911, "Sudland"),
    ("Gannet Bar", "Odile Marsh", 18, 1846, "Eastmark"),
    ("Harrow Spit", "Piet Lindqvist", 105, 1925, "Eastmark"),
    ("Islet Tor", "Selma Voss", 36, 1864, "Norland"),
    ("Jetty Cairn", "Bram Tolliver", 22, 1897, "Sudland"),
]
# Half of the sites give these keepers instead.
DISPUTED = {"Dunmore Ness": "Hugo Brandt", "Gannet Bar": "Clara Finch"}
LAYOUTS = {
    "north.example": "<table>{}</table>|<tr><th>{}</th><td>{}</td></tr>",
    "south.example": "<dl>{}</dl>|<dt>{}</dt><dd>{}</dd>",
    "east.example": "<ul>{}</ul>|<li><b>{}:</b> {}</li>",
    "west.example": "<div>{}</div>|<p><b>{}:</b> <span>{}</span></p>",
}
FIRMS = ["Norvik", "Halden", "Ostrom", "Belmar", "Corvus", "Danfort"]
SEEDS = "Name,Keeper\n" + "".join(f"{name},{keeper}\n" for name, keeper, *_ in (*LIGHTS[:3], *LIGHTS[4:6]))
# Enough to push the facts off the first screen.
FILLER = "<p>Ships pass by day and by night.</p>" * 60


def files():
    made = {}
    for number, (site, layout) in enumerate(LAYOUTS.items()):
        frame, row = layout.split("|")
        for name, keeper, height, built, coast in LIGHTS:
            keeper = DISPUTED.get(name, keeper) if number % 2 else keeper
            fields = {"Keeper": keeper, "Height": f"{height} m", "Built": built, "Coast": coast}
            facts = frame.format("".join(row.format(*field) for field in fields.items()))
            made[f"{site}/{name.split()[0].lower()}.html"] = (
                f"<!doctype html><meta charset=utf-8><title>{name}</title><h1>{name}</h1>{FILLER}{facts}"
            )
    made["papers.example/survey.pdf"] = pdf_of("A survey of the coast.", "The lens came from Trondheim.")
    made["papers.example/data.html"] = (
        '<title>A lamp</title><p>For sale.</p><script type="application/ld+json">'
        '{"@type": "Product", "name": "Argand lamp", "brand": {"name": "Chance"}}</script>'
    )
    made["papers.example/news.txt"] = "\n\n".join(
        f"{buyer} {verb} {bought} in {1950 + place}."
        for place, (buyer, bought) in enumerate((a, b) for a in FIRMS[:3] for b in FIRMS[3:])
        for verb in ("acquired", "bought", "purchased")
    )
    return made
