import pytest

from courselight.cli.address import check_address
from courselight.errors import InputError
from courselight.settings import Settings


@pytest.mark.parametrize("public_url", [None, "http://courselight.example"])
def test_a_host_that_others_can_reach_needs_an_https_address(public_url):
    with pytest.raises(InputError, match="COURSELIGHT_PUBLIC_URL"):
        check_address(Settings(host="0.0.0.0", public_url=public_url))


def test_a_host_that_is_no_address_is_named():
    with pytest.raises(InputError, match="COURSELIGHT_HOST must be an IP address"):
        check_address(Settings(host="courselight.example"))
