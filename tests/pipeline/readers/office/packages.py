"""Office files, written part by part."""

import zipfile

from pagelift.pipeline.readers.office.markup import NAMESPACES

XMLNS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())


def relationships(*entries):
    """Each is an id, a kind and a target. An address is external."""
    listed = "".join(
        f'<Relationship Id="{id}" Type="{NAMESPACES["r"]}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if ":" in target else "/>")
        for id, kind, target in entries
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{listed}</Relationships>'


def write_package(path, main, parts):
    """`parts` has each one's content by its name, and `main` is among them."""
    own = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": relationships(("a", "officeDocument", main), ("b", "core-properties", "core.xml")),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (own | parts).items():
            archive.writestr(name, content)
    return path
