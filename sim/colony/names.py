"""Colonists' names, derived from the seed and their number so that none needs storing."""

_GIVEN = (
    "Ilse Teo Mara Oren Suvi Kade Nia Pavel Runa Idris Lio Yara Bram Esme Joss Anouk "
    "Dario Fen Gita Hale Imre Juno Kiri Lasse Mina Noor Otis Pia Quill Rafa Sana Tove "
    "Ugo Vera Wim Xia Yusuf Zola Arlo Bea Cato Dana Eli Freya Goran Hana Ivo Jara "
    "Kofi Lena Milo Nell Omar Petra Remy Sol Tariq Uma Vik Willa Yuki Zev Asha Bodhi"
)
_FAMILY = (
    "Varo Marsh Okafor Lind Reyes Tanaka Holt Adeyemi Brandt Costa Dunne Eklund Farrow Gale "
    "Haddad Ito Jarvi Kessel Lowe Moreau Novak Orr Pike Quade Rook Sato Thorne Ulloa Voss Wray "
    "Yilmaz Zane Amari Birch Crane Dale Ember Frost Greer Hart Isaksen Joshi Kane Lund Mbeki "
    "Nash Oakes Patel Quist Rao Silva Toll Umber Vance Weiss Young Zhou Ash Bell Cruz Diaz "
    "Engel Flint Grey"
)
_GIVEN_NAMES, _FAMILY_NAMES = _GIVEN.split(), _FAMILY.split()
_PAIRS = len(_GIVEN_NAMES) * len(_FAMILY_NAMES)
_STRIDE = 2539  # shares no factor with _PAIRS, so every pair comes up once


def name_of(number: int, seed: int) -> str:
    """Unique within a colony: once the pairs run out, a middle initial tells them apart."""
    family, given = divmod((number * _STRIDE + seed * 977) % _PAIRS, len(_GIVEN_NAMES))
    lap = number // _PAIRS
    initial = f" {chr(ord('A') + lap - 1)}." if lap else ""
    return f"{_GIVEN_NAMES[given]}{initial} {_FAMILY_NAMES[family]}"
