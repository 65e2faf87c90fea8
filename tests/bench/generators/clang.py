#!/usr/bin/env python3
"""Call-resolution ground truth for C and C++, from libclang (Debian's python3-clang).

Usage: clang.py CORPUS OUT.tsv --build REGEX FLAGS [--build REGEX FLAGS ...]

Each --build parses, from inside CORPUS and with FLAGS, the .c, .cc and .cpp files whose relative
path matches REGEX. A site that several builds see is decided by the first. Every build adds to the
bodies known for an external-linkage function. $GEN holds the headers that configure would write.

  libgit2: COMMON="-Isrc -Iinclude -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
             -DSHA1DC_NO_STANDARD_INCLUDES
             -DSHA1DC_CUSTOM_INCLUDE_SHA1_C='\\"common.h\\"'
             -DSHA1DC_CUSTOM_INCLUDE_UBC_CHECK_C='\\"common.h\\"'
             -I$GEN -DGIT_THREADS -DGIT_TRACE -DGIT_ARCH_64 -DGIT_REGEX_REGCOMP -DGIT_HTTPS"
           UNIX="$COMMON -DGIT_USE_NSEC -DGIT_USE_STAT_MTIM -DGIT_USE_FUTIMENS -DGIT_SSH
             -DGIT_SSH_MEMORY_CREDENTIALS -DGIT_OPENSSL"     ($GEN/git2/sys/features.h is empty)
           --build '^(?!.*(win32/|sha1/(common_crypto|generic|mbedtls|openssl|win32)))'
                   "$UNIX -DGIT_SHA1_COLLISIONDETECT"
           --build sha1/generic "$UNIX" --build sha1/openssl "$UNIX -DGIT_SHA1_OPENSSL"
           --build 'win32[/.]|winhttp' "$COMMON --target=x86_64-w64-mingw32
             -resource-dir $(clang -print-resource-dir) -idirafter $MINGW_W64_COMMON_INCLUDE
             -DWIN32 -D_WIN32_WINNT=0x0600 -DGIT_WINHTTP -DGIT_SHA1_WIN32"
  leveldb: FLAGS="-I. -Iinclude -DOS_LINUX -DLEVELDB_PLATFORM_POSIX -DLEVELDB_ATOMIC_PRESENT
             -DLEVELDB_PLATFORM_POSIX_SSE -msse4.2"
           --build '\\.cc$' "-std=c++11 $FLAGS" --build '\\.c$' "$FLAGS"
  libsass: --build '^src/.*\\.cpp$' "-std=c++11 -Iinclude" --build '\\.c$' "-std=c99 -Iinclude"

Writes a fixed-seed sample of "path line column name form targets" rows. Compiler errors and the
count of sites left out, by reason, go to stderr.
"""

import argparse
import os
import random
import re
import shlex
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

# This file's own name would shadow the bindings.
sys.path = [entry for entry in sys.path if Path(entry).resolve() != Path(__file__).resolve().parent]

from ctypes import byref, c_uint  # noqa: E402

from clang import cindex  # noqa: E402
from clang.cindex import Cursor, CursorKind, Diagnostic, LinkageKind, TranslationUnit  # noqa: E402

SAMPLE_SIZE = 3000
SEED = 1
SUFFIXES = (".c", ".cc", ".cpp")
CONTINUE, RECURSE = 1, 2  # CXChildVisitResult
IDENTIFIER = re.compile(rb"[A-Za-z_]\w*")
QUALIFIER = re.compile(rb"(\.|->|::)\s*(template\s+)?\Z")
BUILTIN = re.compile(r"__(builtin|sync|atomic)_")


def ids(*kinds: CursorKind) -> frozenset[int]:
    """Kinds are compared as numbers, because the bindings raise on those that they do not list."""
    return frozenset(kind.value for kind in kinds)


FUNCTIONS = ids(CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.FUNCTION_TEMPLATE)
CONSTRUCTORS = ids(CursorKind.CONSTRUCTOR)
VARIABLES = ids(CursorKind.VAR_DECL, CursorKind.PARM_DECL, CursorKind.FIELD_DECL)
NAMES = ids(CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR)
TYPE_NAMES = ids(CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF)
CALLS = ids(CursorKind.CALL_EXPR)
NEWS = ids(CursorKind.CXX_NEW_EXPR)
CASTS = ids(CursorKind.CXX_FUNCTIONAL_CAST_EXPR)
IMPLICIT = ids(CursorKind.UNEXPOSED_EXPR)
MACRO_USES = ids(CursorKind.MACRO_INSTANTIATION)
lib = cindex.conf.lib


class Place(NamedTuple):
    path: str  # relative to the corpus
    line: int
    offset: int  # in bytes

    def target(self) -> str:
        return f"{self.path}:{self.line}"


class Callee(NamedTuple):
    """What one translation unit knows of a function. With no targets and no usr it is external."""

    targets: tuple[str, ...] = ()
    usr: str = ""  # set when the body has to come from another translation unit
    fallback: str = ""  # the target if no unit has a body


class Row(NamedTuple):
    path: str
    line: int
    column: int
    name: str
    form: str
    targets: str


@cache
def source(path: str) -> bytes:
    return Path(path).read_bytes()


@cache
def corpus_path(file_name: str) -> str | None:
    path = os.path.relpath(os.path.realpath(file_name))
    return None if path.startswith("..") else path


def place_of(cursor: Cursor) -> Place | None:
    """Where the cursor is written (inside a macro's argument, too), or None outside the corpus."""
    file, line, offset = cindex.c_object_p(), c_uint(), c_uint()
    lib.clang_getFileLocation(cursor.location, byref(file), byref(line), None, byref(offset))
    path = corpus_path(cindex.File(file).name) if file else None
    return Place(path, line.value, offset.value) if path else None


def name_at(place: Place) -> str:
    match = IDENTIFIER.match(source(place.path), place.offset)
    return match.group().decode() if match else ""


def follower(place: Place) -> tuple[bytes, int]:
    """The byte that follows the name and its template arguments, and its offset."""
    text, depth = source(place.path), 0
    for offset in range(place.offset + len(name_at(place)), len(text)):
        byte = text[offset : offset + 1]
        if byte == b"<" or (byte == b">" and depth):
            depth += 1 if byte == b"<" else -1
        elif not depth and not byte.isspace():
            return byte, offset
    return b"", len(text)


def type_name(children: list[Cursor]) -> Place | None:
    """The `C` of a written type `A<B>::C<D>`."""
    resume = 0
    for child in children:
        place = place_of(child) if child._kind_id in TYPE_NAMES else None
        if place and place.offset >= resume:
            byte, resume = follower(place)
            if byte != b":":
                return place
    return None


def unwrap(cursor: Cursor) -> Cursor:
    while cursor._kind_id in IMPLICIT and (child := next(cursor.get_children(), None)) is not None:
        cursor = child
    return cursor


def pattern(cursor: Cursor) -> Cursor:
    """The template or member of a template that the cursor is instantiated from, else itself."""
    template = lib.clang_getSpecializedCursorTemplate(cursor)
    if template is None:
        return cursor
    definition = cursor.get_definition()
    if definition is not None and template.get_definition() is not None:
        if definition.location not in (template.location, template.get_definition().location):
            return cursor  # an explicit specialization
    return pattern(template)


def describe(function: Cursor) -> Callee:
    function = pattern(function)
    definition = function.get_definition()
    if definition is not None:
        place = place_of(definition)
        return Callee((place.target(),) if place else ())
    place = place_of(function)
    if place is None:
        return Callee()
    bodiless = function.is_pure_virtual_method() or function.is_default_method()
    return Callee(usr=function.get_usr(), fallback=place.target() if bodiless else "")


class Oracle:
    def __init__(self) -> None:
        self.index = cindex.Index.create()
        self.bodies: defaultdict[str, set[str]] = defaultdict(set)
        # Per site: its form and callee, or the reason to leave it out.
        self.sites: dict[Place, tuple[str, Callee] | str] = {}
        self.macro_uses: set[Place] = set()
        self.error_lines: set[tuple[str | None, int]] = set()

    def parse(self, path: str, flags: list[str]) -> None:
        unit = self.index.parse(
            path,
            ["-w", "-ferror-limit=0", *flags],
            options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
        )
        self.macro_uses, self.error_lines = set(), set()
        for error in unit.diagnostics:
            if error.severity >= Diagnostic.Error:
                print(error, file=sys.stderr)
                if error.location.file:
                    self.error_lines.add(
                        (corpus_path(error.location.file.name), error.location.line)
                    )
        failures: list[Exception] = []

        def callback(cursor: Cursor, _parent: Cursor, _data: None) -> int:
            cursor._tu = unit
            try:
                return self.visit(cursor)
            except Exception as failure:  # ctypes would swallow it
                failures.append(failure)
                return 0

        lib.clang_visitChildren(unit.cursor, cindex.callbacks["cursor_visit"](callback), None)
        if failures:
            raise failures[0]

    def visit(self, cursor: Cursor) -> int:
        kind = cursor._kind_id
        if kind in CALLS | NEWS | CASTS:
            self.visit_expression(cursor)
        elif kind in MACRO_USES or kind < CursorKind.OBJC_SUPER_CLASS_REF.value:  # or a declaration
            place = (
                None if lib.clang_Location_isInSystemHeader(cursor.location) else place_of(cursor)
            )
            if place is None:
                return CONTINUE
            if kind in MACRO_USES:
                self.macro_uses.add(place)
            elif kind in FUNCTIONS | CONSTRUCTORS and cursor.is_definition():
                if cursor.linkage == LinkageKind.EXTERNAL:
                    self.bodies[cursor.get_usr()].add(place.target())
        return RECURSE

    def visit_expression(self, cursor: Cursor) -> None:
        children = list(cursor.get_children())
        if not children:
            return
        if cursor._kind_id not in CALLS:
            self.add_construction(children, unwrap(children[-1]), is_new=cursor._kind_id in NEWS)
        elif children[0]._kind_id in TYPE_NAMES | ids(CursorKind.NAMESPACE_REF):
            self.add_construction(children, cursor, is_new=False)
        elif (name := unwrap(children[0]))._kind_id in NAMES:
            self.add_call(name)

    def add_call(self, name: Cursor) -> None:
        place = place_of(name)
        if place is None or place in self.sites or not name_at(place) or follower(place)[0] != b"(":
            return
        function = name.referenced
        if place in self.macro_uses:
            self.sites[place] = "macro"
        elif (place.path, place.line) in self.error_lines:
            self.sites[place] = "compile error"
        elif function is not None and function._kind_id in VARIABLES:
            self.sites[place] = "pointer or closure"
        elif function is None or function._kind_id not in FUNCTIONS:
            self.sites[place] = "unresolved"
        elif function.spelling != name_at(place):
            return  # an implicit conversion or operator
        elif BUILTIN.match(function.spelling):
            self.sites[place] = "builtin"
        else:
            before = source(place.path)[max(place.offset - 200, 0) : place.offset]
            qualified = QUALIFIER.search(re.sub(rb"//.*\n", b"\n", before))
            self.sites[place] = "member" if qualified else "plain", describe(function)

    def add_construction(self, children: list[Cursor], call: Cursor, is_new: bool) -> None:
        place = type_name(children)
        if place is None or place in self.sites or place in self.macro_uses:
            return
        constructor = call.referenced if call._kind_id in CALLS else None
        if constructor is None or constructor._kind_id not in CONSTRUCTORS:
            return
        byte = follower(place)[0]
        if byte == b"[" or not (is_new or byte in (b"(", b"{")):
            return
        record = place_of(
            pattern(constructor.semantic_parent).get_definition() or constructor.semantic_parent
        )
        if record is None:
            callee = Callee()
        elif (
            constructor.location == constructor.semantic_parent.location
        ):  # an implicit constructor
            callee = Callee((record.target(),))
        else:
            callee = describe(constructor)
            callee = callee._replace(targets=(record.target(), *callee.targets))
        self.sites[place] = "new", callee

    def rows(self, left_out: Counter[str]) -> list[Row]:
        rows = []
        for place, site in self.sites.items():
            if isinstance(site, str):
                left_out[site] += 1
                continue
            form, callee = site
            bodies = sorted(self.bodies.get(callee.usr, ())) or filter(None, [callee.fallback])
            targets = ";".join(dict.fromkeys([*callee.targets, *bodies]))
            if callee.usr and not targets:
                left_out["body not analysed"] += 1
                continue
            text = source(place.path)
            prefix = text[text.rfind(b"\n", 0, place.offset) + 1 : place.offset]
            column = len(prefix.decode(errors="replace")) + 1
            rows.append(Row(place.path, place.line, column, name_at(place), form, targets or "-"))
        return sorted(rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument(
        "--build", nargs=2, action="append", required=True, metavar=("REGEX", "FLAGS")
    )
    options = parser.parse_args()

    # Functions that the bindings do not declare.
    lib.clang_getFileLocation.argtypes = lib.clang_getInstantiationLocation.argtypes
    lib.clang_Location_isInSystemHeader.argtypes = [cindex.SourceLocation]

    output = options.output.resolve()
    os.chdir(options.corpus)
    paths = sorted(str(path) for path in Path().rglob("*") if path.suffix in SUFFIXES)
    oracle = Oracle()
    for regex, flags in options.build:
        for path in filter(re.compile(regex).search, paths):
            oracle.parse(path, shlex.split(flags))

    left_out: Counter[str] = Counter()
    rows = oracle.rows(left_out)
    print(f"kept {len(rows)}, left out {dict(left_out)}", file=sys.stderr)
    sample = sorted(random.Random(SEED).sample(rows, min(SAMPLE_SIZE, len(rows))))
    output.write_text("".join("\t".join(map(str, row)) + "\n" for row in sample), encoding="utf-8")


if __name__ == "__main__":
    main()
