"""The validator `proto-sync`, against the real protoc-c."""

import pytest

from folder import Folder

PROTO = """syntax = "proto3";
package shop;
import "shop/unit.proto";
message Order {
  int32 id = 1;
  Unit unit = 2;
  enum State { NEW = 0; PAID = 1; LOST = -1; }
}
"""


@pytest.fixture
def shop(kit, tmp_path):
    folder = Folder(kit, tmp_path, {"proto/shop/order.proto": PROTO,
                                    "proto/shop/unit.proto": 'syntax = "proto3"; package shop; message Unit {}'})
    folder.release()
    return folder


def test_committed_output_must_match(kit, shop):
    kit.must("protoc-c", "-Iproto", "--c_out=.", "shop/order.proto", cwd=shop.root)
    header = shop.root / "shop/order.pb-c.h"
    header.write_text(header.read_text().replace("#elif 1", "#elif 91"), newline="\r\n")
    assert "passed (4 protobuf files)" in shop.passes("proto-sync")
    assert "package protobuf-c-compiler" in shop.fails("proto-sync", env={"PATH": "/nowhere"})
    shop.write({"proto/shop/order.proto": PROTO.replace("int32 id", "int64 id")})
    assert shop.fails("proto-sync").count("is not what protoc-c makes of shop/order.proto") == 2
    shop.write({"proto/shop/order.proto": None})
    assert "order.pb-c.c:1: error: this was generated from shop/order.proto, which" in shop.fails("proto-sync")


def test_numbers_stay_or_are_reserved(shop):
    for old, new in (("int32 id = 1;", "reserved 1;"), ("id = 1", "key = 1"), ("LOST = -1;", "reserved -1;")):
        shop.write({"proto/shop/order.proto": PROTO.replace(old, new)})
        shop.passes("proto-sync")
    for old, new, finding in (
            ("id = 1", "id = 3", "order.proto:5: error: shop.Order.id is number 3, but was 1 at v1"),
            ("Unit unit = 2;", "", "order.proto:4: error: shop.Order.unit was removed since v1; add 'reserved 2;'"),
            ("int32 id = 1;\n  Unit unit = 2;", "reserved 1;", "add 'reserved 2;'"),
            ("LOST = -1;", "", "order.proto:7: error: shop.Order.State.LOST was removed since v1; add 'reserved -1;'"),
            ("Unit unit", "Barrel unit", "order.proto:6: error: protoc-c refuses this")):
        shop.write({"proto/shop/order.proto": PROTO.replace(old, new)})
        assert finding in shop.fails("proto-sync")
