/* expand.h: the macros of C and C++, expanded where that shows something; see preprocessor.h. */
#pragma once

#include "lang/macros.h"

macro_expander c_expand_macros, cpp_expand_macros;
