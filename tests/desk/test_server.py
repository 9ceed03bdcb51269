import http.client
from contextlib import closing
from urllib.parse import urlsplit

import psutil


def test_only_its_own_page_with_its_token_is_answered(server):
    page = urlsplit(server.address).path

    def status(path, method="POST", body="{}", **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
            return connection.getresponse().status

    assert (
        status(page, "GET", None) == status(f"{page}names", Origin=f"http://127.0.0.1:{server.port}") == 200
    )
    for path in ("/", "/ex3_1/", f"/{'0' * 48}/ex3_1/", f"/{'0' * 48}/ex3_1/names", "/%C3%A9/ex3_1/"):
        assert status(path) == status(path, "GET", None) == 403
    assert status(f"{page}names", Host="other.example") == 403
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        assert status(f"{page}names", Origin=origin) == 403
    assert status(f"{page}names", Sec_Fetch_Site="cross-site") == 403
    assert status(f"{page}names", "GET", None) == 405
    assert status(f"{page}_look_again") == status(f"{page}nothing") == status(f"{page}../course.toml") == 404
    assert status(f"{page}save", body="[") == status(f"{page}save", body='{"changes": 1}') == 400
    assert status(f"{page}notebook", body='{"code": "../s4001"}') == 409

    listening = [each.laddr for each in psutil.Process().net_connections() if each.status == "LISTEN"]
    assert [address.ip for address in listening if address.port == server.port] == ["127.0.0.1"]
