"""Names for the competition. They are drawn, never typed, so none can name or insult anyone."""

from random import Random

_LOOKS = (
    "Agile Bold Brave Breezy Bright Calm Cosmic Curious Daring Eager Gentle Jolly Keen Lively "
    "Lucky Lunar Mellow Merry Misty Nimble Patient Plucky Polar Quiet Snowy Steady Swift Witty"
)
_ANIMALS = (
    "Alpaca Badger Bison Dolphin Falcon Gazelle Gecko Heron Ibex Kestrel Koala Lynx Marmot Meerkat "
    "Narwhal Ocelot Octopus Orca Otter Owl Pelican Penguin Puffin Quokka Tapir Toucan Wombat Zebra"
)


def draw_nickname(random: Random) -> str:
    look, animal = random.choice(_LOOKS.split()), random.choice(_ANIMALS.split())
    return f"{look} {animal} {random.randrange(20, 66)}"
