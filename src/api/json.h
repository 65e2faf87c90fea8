/* json.h: the JSON helpers of the methods and their clients, which are those of the codecs. */
#pragma once

#include "assist/codec.h"
