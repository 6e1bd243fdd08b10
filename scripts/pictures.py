"""Makes the README's and the manual's pictures in docs/images again, with the programs in build/bin.

Arguments, such as `recipes`, name the groups to make. Without any it makes them all.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs/images"
PLOT_STYLE = "figure.figsize: 7.2, 4.2\nfigure.constrained_layout.use: True\nfont.size: 11\nlegend.frameon: False\n"


def galaxy(folder: Path, *arguments: str | Path, script: str = "", sample: str = "galaxy") -> None:
    command = [ROOT / "build/bin/hubble", "--sample", sample, *arguments]
    subprocess.run(command, cwd=folder, input=script, text=True, stdout=subprocess.DEVNULL, check=True)


def save_row(pictures: list[Path], width: int, name: str) -> None:
    tiles = [Image.open(path) for path in pictures]
    row = Image.new("RGB", (sum(tile.width for tile in tiles), tiles[0].height))
    for index, tile in enumerate(tiles):
        row.paste(tile, (index * tile.width, 0))
    row.thumbnail((width, width), Image.Resampling.LANCZOS)
    row.save(IMAGES / name, quality=85, subsampling=0, optimize=True)


def tutorial(folder: Path) -> None:
    day = "".join(re.findall(r"```text\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL))
    galaxy(folder, "--script", "-", script=day)
    for step in ("zoom", "families", "gas", "marks"):
        save_row(sorted(folder.glob(f"{step}-?.png")), 1380, f"tutorial-{step}.jpg")
    save_row([folder / "figure.png"], 800, "tutorial-figure.jpg")


def lenses(folder: Path) -> None:
    lines = ["save lens-0.png"]
    for index, lens in enumerate(
        re.findall(r"`(lens [^`]*focus=[-\d][^`]*)`", (ROOT / "docs/plugins.md").read_text()), 1
    ):
        lines += ["no-plugin", f"plugin {lens}", f"save lens-{index}.png"]
    view = "--particles 6e6 --family gas,star --range 2e6,4e9 --width 36 --size 600x600 --bare"
    galaxy(folder, *shlex.split(view), "--script", "-", script="\n".join(lines))
    save_row(sorted(folder.glob("lens-?.png")), 1380, "lens.jpg")


def readme(folder: Path) -> None:
    (folder / "data").symlink_to(ROOT / "data")
    for command in re.findall(
        r"^hubble --sample spiral (.*)", (ROOT / "README.md").read_text().replace("\\\n", ""), re.MULTILINE
    ):
        galaxy(folder, *shlex.split(command), sample="spiral")
    save_row([folder / "spiral.png"], 1400, "spiral.jpg")
    # A README plays WebP by itself, and not MP4.
    convert = ["ffmpeg", "-v", "error", "-y", "-i", "spiral.mp4", "-c:v", "libwebp", "-loop", "0", "-quality", "65"]
    subprocess.run([*convert, str(IMAGES / "spiral.webp")], cwd=folder, check=True)


def figure(folder: Path) -> None:
    for sample, command in re.findall(r"hubble --sample (\w+) (.*)", (ROOT / "docs/pictures.md").read_text()):
        galaxy(folder, *shlex.split(command), sample=sample)
    save_row([folder / "tilted.png", folder / "magnitudes.png"], 1600, "starlight.jpg")
    save_row([folder / "shade.png"], 800, "shade.jpg")
    save_row([folder / "figure.png"], 1000, "figure.jpg")
    save_row([folder / "quantities.png"], 1380, "quantities.jpg")
    save_row([folder / "contours.png", folder / "arrows.png"], 1400, "overlays.jpg")


def zoom(folder: Path) -> None:
    hubble = ROOT / "build/bin/hubble"
    box = "--sample box --particles 2e7 --keep none --write box.hdf5"
    subprocess.run([hubble, *shlex.split(box)], cwd=folder, check=True)
    lines = ["center shrink", "rotate y,25", "rotate x,20"]
    for index, width in enumerate((0.9, 0.2, 0.05, 0.012)):
        lines += [f"width {width}", f"save flight-{index}.png"]
    view = shlex.split("box.hdf5 --mode project --detail 4e6 --memory 1GB --size 520x520 --bare --script -")
    script = "\n".join(lines)
    subprocess.run([hubble, *view], cwd=folder, input=script, text=True, stdout=subprocess.DEVNULL, check=True)
    save_row(sorted(folder.glob("flight-?.png")), 1380, "zoom.jpg")


def recipes(folder: Path) -> None:
    page = (ROOT / "docs/recipes.md").read_text()
    (folder / "matplotlibrc").write_text(PLOT_STYLE)
    environment = os.environ | {"PATH": f"{ROOT / 'build/bin'}:{os.environ['PATH']}"}
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL):
        subprocess.run(
            [sys.executable if language == "python" else "sh", "-c", code], cwd=folder, env=environment, check=True
        )
    for name, suffix in re.findall(r"\(images/recipes/(\w+)\.(\w+)\)", page):
        if suffix == "jpg":
            save_row([folder / f"{name}.png"], 1000, f"recipes/{name}.jpg")
        else:
            Image.open(folder / f"{name}.png").convert("RGB").quantize().save(
                IMAGES / f"recipes/{name}.png", optimize=True
            )


def colormaps(_folder: Path) -> None:
    tables = re.findall(r"^(\w+):\n((?: .*\n)+)", (ROOT / "src/image/tables/colormaps.txt").read_text(), re.MULTILINE)
    rows = (len(tables) + 2) // 3
    sheet = Image.new("RGB", (900, 30 * rows + 6), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 14)
    for index, (name, colors) in enumerate(tables):
        left, top = 300 * (index // rows), 30 * (index % rows) + 6
        stops = Image.frombytes("RGB", (len(colors.split()), 1), bytes.fromhex(colors))
        middles = (0.5, 0, stops.width - 0.5, 1)
        sheet.paste(stops.resize((200, 24), Image.Resampling.BILINEAR, middles), (left + 92, top))
        ImageDraw.Draw(sheet).text((left + 84, top + 12), name, "black", font, anchor="rm")
    sheet.save(IMAGES / "colormaps.png", optimize=True)


if __name__ == "__main__":
    groups = {group.__name__: group for group in (tutorial, lenses, readme, figure, recipes, zoom, colormaps)}
    for name in sys.argv[1:] or groups:
        with tempfile.TemporaryDirectory() as scratch:
            groups[name](Path(scratch))
