"""Writes the gallery's pages around the games that `scripts/web` has built into a folder."""

import html
import re
import sys
import tomllib
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUBJECTS = {"games": "Games", "basics": "Basics", "2d": "2D", "3d": "3D", "physics": "Physics", "nav": "Navigation", "ui": "UI"}

STYLE = """
body { margin: 0; background: #14161b; color: #e4e7ec; font: 16px/1.5 system-ui, sans-serif; }
a { color: #7cc4f4; text-decoration: none; }
h1 { font-size: 1.5em; margin: 0.3em 0; }
.index { max-width: 70em; margin: auto; padding: 1em; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(15em, 1fr)); gap: 12px; }
.cards a { padding: 12px; border-radius: 8px; background: #1f232b; }
.cards span { display: block; color: #b4bac4; font-size: 0.9em; }
.entry { display: flex; flex-wrap: wrap; gap: 1em; padding: 1em; }
.entry > * { flex: 1 1 28em; min-width: 0; }
.source { max-height: calc(100vh - 2em); overflow: auto; }
iframe { width: 100%; aspect-ratio: 16 / 9; border: 0; }
summary { cursor: pointer; }
pre { margin: 0.5em 0; padding: 1em; overflow: auto; background: #0d0f12; font-size: 13px; }
"""


@dataclass
class Entry:
    name: str
    subject: str
    # The first is the one that it starts in.
    sources: list[Path]

    def description(self) -> str:
        """The first paragraph of its opening comment."""
        opening = re.match(r"(//! .*\n)*", self.sources[0].read_text(encoding="utf-8"))
        return " ".join(line[4:] for line in (opening[0] if opening else "").splitlines())


def with_siblings(first: Path) -> list[Path]:
    return [first, *sorted(path for path in first.parent.rglob("*.rs") if path != first)]


def entries() -> list[Entry]:
    games = sorted(ROOT.glob("games/*/src/lib.rs"))
    found = [Entry(path.parents[1].name, "games", with_siblings(path)) for path in games]
    manifest = tomllib.loads((ROOT / "examples/Cargo.toml").read_text(encoding="utf-8"))
    for program in manifest["bin"]:
        path = ROOT / "examples" / program["path"]
        sources = with_siblings(path) if path.name == "main.rs" else [path]
        found.append(Entry(program["name"], program["path"].split("/")[0], sources))
    return sorted(found, key=lambda entry: list(SUBJECTS).index(entry.subject))


def page(title: str, body: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{html.escape(title)}</title><link rel="icon" href="data:,">'
        f"<style>{STYLE}</style>{body}</html>\n"
    )


def entry_page(entry: Entry) -> str:
    name = html.escape(entry.name)
    listings = "".join(
        f"<details{' open' if path == entry.sources[0] else ''}>"
        f"<summary>{html.escape(path.relative_to(ROOT).as_posix())}</summary>"
        f"<pre>{html.escape(path.read_text(encoding='utf-8'))}</pre></details>"
        for path in entry.sources
    )
    return page(
        f"{entry.name} · kineo",
        f'<div class="entry"><div><a href="index.html">All games and examples</a><h1>{name}</h1>'
        f'<iframe src="{name}/index.html" title="{name}" allow="fullscreen; gamepad; autoplay"></iframe>'
        f"<p>{html.escape(entry.description())}</p>"
        f'<a href="{name}/index.html">Play it in the whole window</a></div>'
        f'<div class="source">{listings}</div></div>',
    )


def index_page(all_entries: list[Entry]) -> str:
    sections = ""
    for subject, members in groupby(all_entries, lambda entry: entry.subject):
        cards = "".join(
            f'<a href="{html.escape(entry.name)}.html">{html.escape(entry.name)}'
            f"<span>{html.escape(entry.description())}</span></a>"
            for entry in members
        )
        sections += f'<h2>{SUBJECTS[subject]}</h2><div class="cards">{cards}</div>'
    lead = "<h1>kineo</h1><p>Each of these plays in a browser with WebGPU, beside its source.</p>"
    return page("kineo", f'<div class="index">{lead}{sections}</div>')


def main(site: Path) -> None:
    all_entries = entries()
    for entry in all_entries:
        (site / f"{entry.name}.html").write_text(entry_page(entry), encoding="utf-8")
    (site / "index.html").write_text(index_page(all_entries), encoding="utf-8")
    print(site / "index.html")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
