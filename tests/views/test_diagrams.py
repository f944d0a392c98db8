from xml.etree import ElementTree

import pytest

from coolant.views import logbook_picture, wiring


def test_the_network_has_a_line_for_each_weight():
    drawing = ElementTree.fromstring(wiring(6).svg)
    assert len(drawing.findall(".//{*}line")) == 3 * 6 + 6
    with pytest.raises(ValueError, match="hidden"):
        wiring(10)


def test_the_graph_describes_each_edge():
    picture = logbook_picture([[], [], [(0, 3), (1, -2)]], ["a", "<b>", "c"])
    assert "0 to 2 has the derivative 3. The edge from 1 to 2 has the derivative -2" in picture.alt
    assert "<b>" in "".join(ElementTree.fromstring(picture.svg).itertext())
