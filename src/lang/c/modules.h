/* modules.h: how C and C++ files find each other. */
#pragma once

#include "lang/moves.h"
#include "lang/project.h"

#define C_HEADER_EXTENSIONS ".h .hh .hpp .hxx .h++ .ipp .inl .tcc .tpp .def .inc"

/* The specifier is a path as written, with its angle brackets but without its quotes. "::" is the
 * global namespace. */
module_ref c_resolve_include(project *p, file_id from, slice specifier);

const char *c_space_of(arena *pool, slice path, const facts *file);
int c_linkage_rank(slice from_path, slice definition_path);
bool c_is_header_path(slice path);
bool c_is_test_path(slice path);

/* moves.c */
void c_mend_includes(move_scope *s);
