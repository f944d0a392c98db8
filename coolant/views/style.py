"""The colours of the course."""

# After Okabe and Ito's palette for colour blindness, and strong enough on white and on black.
# The first three are only for the training, the validation and the test set.
TRAIN = "#0b7bc1"
VALIDATION = "#e08a00"
TEST = "#009e73"
PURPLE = "#b4559f"
RED = "#d1432b"
SKY = "#56b4e9"
GREY = "#858585"
POSITIVE = RED
NEGATIVE = SKY
INK = "currentColor"  # in SVG only: the colour of the text around it, in either theme

# Colour scales, from low to high. In matplotlib, use "viridis" and "RdBu_r".
SEQUENTIAL = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")
DIVERGING = ("#1c5f9e", "#7db8dc", "#f5f3f0", "#ee9a78", "#b0202c")
