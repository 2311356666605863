"""Names that nobody could take for a real student's."""

_COLOURS = (
    "Amber Azure Bronze Cedar Cobalt Copper Coral Crimson Ebony Flint Hazel Indigo Ivory Jade "
    "Lilac Maple Mauve Ochre Olive Pearl Russet Saffron Sage Scarlet Sienna Silver Teal Umber "
    "Violet"
)
_ANIMALS = (
    "Alpaca Badger Beaver Bison Curlew Dormouse Egret Ferret Gecko Heron Ibex Jackdaw Kestrel "
    "Lemur Lynx Marmot Narwhal Newt Ocelot Otter Pelican Puffin Quokka Stoat Tapir Toucan Vole "
    "Walrus Wombat Yak Zebra"
)
COLOURS, ANIMALS = _COLOURS.split(), _ANIMALS.split()


def fictional_name(number: int) -> str:
    """Different for every number: the two lists' lengths share no factor."""
    lap = number // (len(COLOURS) * len(ANIMALS))
    name = f"{COLOURS[number * 12 % len(COLOURS)]} {ANIMALS[number * 7 % len(ANIMALS)]}"
    return f"{name} {lap + 1} (fictional)" if lap else f"{name} (fictional)"
