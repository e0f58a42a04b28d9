"""bundle_libraries.py WHEEL FFMPEG_LIBRARIES OUT: copies into a wheel the libraries and the font that it needs.

auditwheel would leave GLib, zlib and X11 to the system, and a bare one has none of them.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EVERY_SYSTEM_HAS = re.compile(r"(libc|libm|libdl|libpthread|librt|libresolv|libgcc_s|libstdc\+\+)\.so|ld-linux")
FONTS = Path("/usr/share/fonts/truetype/liberation2")
FFMPEG_SOURCE = Path(__file__).resolve().parents[1] / "build/deps/ffmpeg"


def output_of(*command: str | Path, **environment: str) -> str:
    return subprocess.check_output(command, text=True, env=os.environ | environment)


def foreign_libraries(binaries: list[Path], package: Path, ffmpeg: Path) -> dict[str, Path]:
    found = re.findall(r"(\S+) => (/\S+)", output_of("ldd", *binaries, LD_LIBRARY_PATH=str(ffmpeg)))
    return {
        name: Path(path).resolve()
        for name, path in found
        if not EVERY_SYSTEM_HAS.match(name) and not Path(path).resolve().is_relative_to(package)
    }


def private_name(name: str) -> str:
    """So that it cannot be taken for the system's by another package in the same process."""
    return name.replace(".so", "-earscore.so", 1)


def copy_licence(file: Path, folder: Path) -> None:
    """Of a file that Debian installed, under the package's name and version, by which its source can be found."""
    package = output_of("dpkg-query", "--search", f"*/{file.name}").split(":")[0]
    version = output_of("dpkg-query", "--show", "--showformat=${source:Version}", package)
    shutil.copy(f"/usr/share/doc/{package}/copyright", folder / f"{package}_{version.split(':')[-1]}.txt")


def bundle(package: Path, ffmpeg: Path) -> None:
    libraries, licences = package / "lib/earscore", package / "share/doc/earscore/licenses/bundled"
    binaries = [package / "bin/earscore", *package.glob("*.so"), *libraries.glob("*.so")]
    foreign = foreign_libraries(binaries, package, ffmpeg)
    shutil.copytree("/usr/share/common-licenses", licences / "common-licenses")
    for name, source in foreign.items():
        copy = Path(shutil.copy(source, libraries / private_name(name)))
        output_of("patchelf", "--set-soname", copy.name, copy)
        output_of("patchelf", "--set-rpath", "$ORIGIN", copy)
        binaries.append(copy)
        copy_licence(source, licences)
    shutil.copy(FFMPEG_SOURCE / "LICENSE.md", licences / "ffmpeg.md")
    for binary in binaries:
        for name in foreign.keys() & output_of("patchelf", "--print-needed", binary).split():
            output_of("patchelf", "--replace-needed", name, private_name(name), binary)
    (fonts := package / "share/earscore/fonts").mkdir()
    for font in FONTS.glob("LiberationSerif-*.ttf"):
        shutil.copy(font, fonts)
    shutil.copy("/usr/share/doc/fonts-liberation2/copyright", licences / "liberation.txt")


def main() -> None:
    wheel, ffmpeg, out = (Path(word).resolve() for word in sys.argv[1:])
    tag = f"manylinux_{platform.libc_ver()[1].replace('.', '_')}_{platform.machine()}"
    with tempfile.TemporaryDirectory() as work:
        output_of("wheel", "unpack", "--dest", work, wheel)
        (tree,) = Path(work).resolve().iterdir()
        bundle(tree / "earscore", ffmpeg)
        output_of("wheel", "pack", "--dest-dir", out, tree)
    output_of("wheel", "tags", "--remove", "--platform-tag", tag, out / wheel.name)


if __name__ == "__main__":
    main()
