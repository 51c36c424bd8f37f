"""Latin letters for a name in Cyrillic, from which a short name can then be made."""

_PAIRS = """
    а:a б:b в:v г:g ґ:g д:d ђ:dj ѓ:gj е:e ё:yo є:ye ж:zh з:z ѕ:dz и:i і:i ї:yi й:y ј:j к:k ќ:kj л:l љ:lj м:m н:n њ:nj
    о:o п:p р:r с:s т:t ћ:c у:u ў:w ф:f х:kh ц:ts ч:ch џ:dz ш:sh щ:shch ъ: ы:y ь: э:e ю:yu я:ya
"""
_LATIN = {ord(pair[0]): pair[2:] for pair in _PAIRS.split()}


def in_latin_letters(name: str) -> str:
    return name.lower().translate(_LATIN)
