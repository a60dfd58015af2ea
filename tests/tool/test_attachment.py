"""Directives reach their declarations in the places where libclang's comment API loses them."""

import pytest

from header import NEXT_LINE, STORE, TOUCH, method

ATOMIC = "//testkit:atomic\n"
OTHER = "int store_other(Store *self);\n"


@pytest.mark.parametrize("text", [
    f"int store_touch(Store *self); {ATOMIC}{OTHER}",
    f"int store_touch(\n  Store *self\n); {ATOMIC}{OTHER}",
    f"{OTHER}{ATOMIC}#if 1\n{TOUCH}#endif\n",
    f"{ATOMIC}#if 0\nlong store_touch(Store *self);\n#else\n{TOUCH}#endif\n{OTHER}",
    f"{ATOMIC}#if 0\nint a;\n#elif 0\nint b;\n#else\n{TOUCH}#endif\n{OTHER}",
    f"{ATOMIC}#if 1\n{TOUCH}#else\nlong store_touch(Store *self);\n#endif\n{OTHER}",
    f"{ATOMIC}{TOUCH}#if 0\n{ATOMIC}//testkit:atomik\n#endif\n{OTHER}",
    f"#define API(type) extern type\n{OTHER}{ATOMIC}API(int) store_touch(Store *self);\n",
    f"#define API\n{OTHER}{ATOMIC}API {TOUCH}",
    f"#define API\n{OTHER}{ATOMIC}API\n{TOUCH}",
    f"#define DECLARE(name) int store_##name(Store *self);\n{ATOMIC}DECLARE(touch)\nDECLARE(other)\n",
    f"#define DECLARE(name) int store_##name(Store *self);\nDECLARE(touch) {ATOMIC}DECLARE(other)\n",
    f"{OTHER}{ATOMIC}__attribute__((nonnull))\n{TOUCH}",
    f"{ATOMIC}static inline int store_touch(Store *self) {{ return !self; }}\n{OTHER}",
    f"static inline int store_touch(Store *self) {{ return !self; }} {ATOMIC}{OTHER}",
    f"{TOUCH}{OTHER}{ATOMIC}{TOUCH}",
    f"#if 0\nit's prose /*\n#endif\n{ATOMIC}{TOUCH}{OTHER}",
    f"int store_touch(Store *self, char a['\"' / 2], char b['\\'']); {ATOMIC}{OTHER}",
    f"int store_touch(Store *self, char a[1'0]); {ATOMIC}{OTHER}",
    f'{ATOMIC}{TOUCH}#define TEXT "\\"\\\n//testkit:atomik"\n{OTHER}',
    f"/*/ a */{ATOMIC}{TOUCH}// \\\n/*\n{OTHER}",
    f'{ATOMIC}{TOUCH}static const char text[] = "//testkit:atomik /* testkit:atomic */";\n{OTHER}',
])
def test_reaches_its_prototype_and_no_other(folder, text):
    explanation = folder.explain(STORE + text, "-std=gnu23")
    assert "atomic" in method(explanation, "store_touch")
    assert "atomic" not in method(explanation, "store_other")


def test_does_not_jump_over_a_declaration_that_is_off(folder):
    assert "is switched off" in folder.mistakes(f"{STORE}{ATOMIC}#if 0\n{TOUCH}#endif\n{OTHER}")


@pytest.mark.parametrize("text", [f"{ATOMIC}#define FULL 1\n", f"#define FULL 1 {ATOMIC}",
                                  f"#define FULL \\\n  1 {ATOMIC}"])
def test_on_a_macro(folder, text):
    assert "stands on the macro 'FULL'" in folder.mistakes(STORE + text + TOUCH)


def test_does_not_leave_a_struct_or_a_body(folder):
    for text in (f"struct s {{ int a;\n{ATOMIC}}};\n", f"static inline void f(void) {{\n{ATOMIC}}}\n"):
        assert "attached to nothing" in folder.mistakes(STORE + text + TOUCH)


def test_macro_wrapped_members(folder):
    explanation = folder.explain(
        "#define METHOD(name) int (*name)(struct Lamp *self)\n//testkit:interface Lamp\nstruct Lamp {\n"
        f"{ATOMIC}METHOD(on);\nMETHOD(dim);\nMETHOD(off); {ATOMIC}}};\n")
    assert ["atomic" in method(explanation, name) for name in ("on", "dim", "off")] == [True, False, True]


def test_system_header(folder):
    folder.write("system/inner.h", STORE + ATOMIC + TOUCH)
    assert "atomic" in method(folder.explain("#include <inner.h>\n", "-isystem", "system"), "store_touch")


@pytest.mark.parametrize("guard", ["#pragma once\n{}", "#ifndef GUARD\n#define GUARD\n{}#endif\n"])
def test_header_included_twice_and_cyclically(folder, guard):
    folder.write("other.h", '#include "store.h"\n#include "store.h"\n')
    text = guard.format(f'#include "other.h"\n{STORE}{ATOMIC}{TOUCH}')
    assert "atomic" in method(folder.explain(text), "store_touch")


def test_unguarded_header_included_twice(folder):
    folder.write("inner.h", STORE + ATOMIC + TOUCH)
    assert "atomic" in method(folder.explain('#include "inner.h"\n' * 2), "store_touch")


def test_endless_inclusion(folder):
    assert "nested too deeply" in folder.mistakes('#include "store.h"\n')


def test_mistake_in_an_included_header_is_placed_there(folder):
    folder.write("inner.h", STORE + "//testkit:atomik\n" + TOUCH)
    assert folder.mistakes('#include "inner.h"\n').startswith(f"inner.h:{NEXT_LINE}:11: error")
