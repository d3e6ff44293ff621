"""Seeded damage to well-formed input, for the tests of parsers."""

import io
import zipfile

PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#%&',-./019:;<=>?@[\\]{|}\xff"),
    *(
        text.encode()
        for text in ("é", "İ", "²", "٣", "\u2028", "\ufeff", "\x85", "😀", "%2e", "..")
    ),
    *(b"9" * 30, b"9" * 5000, b"-1", b"1e999", b"null", b"[]", b"{}", b"\\ud800", b"\\u0000"),
    *(b"http://", b"s:http|", b"h:", b"www.", b"xn--", b"\r\n\r\n", b" (TAGS)"),
]


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 4))):
        start = chance.randint(0, len(data))
        end = start + chance.choice((0, 0, 1, 1, 2, 5, 20, 200))
        elsewhere = chance.randint(0, len(data))
        copied = data[elsewhere : elsewhere + chance.randint(1, 40)]
        piece = chance.choice(PIECES)
        data[start:end] = chance.choice((b"", piece, piece, copied, chance.randbytes(end - start)))
    return bytes(data)


def mutated_inside(packed, chance):
    """A whole zip with one damaged member, which no checksum gives away."""
    with zipfile.ZipFile(io.BytesIO(packed)) as source:
        members = {name: source.read(name) for name in source.namelist()}
    name = chance.choice(list(members))
    members[name] = mutated(members[name], chance)
    return zip_of(members)


def zip_of(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(
                zipfile.ZipInfo(name, (2020, 1, 2, 3, 4, 6)), data, zipfile.ZIP_DEFLATED, 1
            )
    return file.getvalue()
